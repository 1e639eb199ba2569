import { type BrowserContext, test as base, expect } from "@playwright/test";

/** Refuses every request to another host, and returns the growing list of those that were tried. */
export async function blockOtherHosts(context: BrowserContext) {
  const tried: string[] = [];
  await context.route(/^https?:\/\/(?!127\.0\.0\.1[:/])/, (route) => {
    tried.push(route.request().url());
    return route.abort();
  });
  return tried;
}

/** A test fails if its page asks another host for anything, or lets an exception go uncaught. */
export const test = base.extend({
  context: async ({ context }, use) => {
    const tried = await blockOtherHosts(context);
    const uncaught: string[] = [];
    context.on("weberror", (event) => uncaught.push(String(event.error())));
    await use(context);
    expect(tried, "requests to other hosts").toEqual([]);
    expect(uncaught, "uncaught exceptions").toEqual([]);
  },
});

export { expect };
