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

/** The growing list of what the content security policy has refused. */
function watchPolicy(context: BrowserContext) {
  const refused: string[] = [];
  context.on("console", (line) => /Content Security Policy/.test(line.text()) && refused.push(line.text()));
  return refused;
}

/** A test fails if its page asks another host for anything, breaks its policy, or lets an exception go uncaught. */
export const test = base.extend<{ triesThePolicy: boolean }>({
  triesThePolicy: [false, { option: true }],
  context: async ({ context, triesThePolicy }, use) => {
    const [tried, refused] = [await blockOtherHosts(context), watchPolicy(context)];
    const uncaught: string[] = [];
    context.on("weberror", (event) => uncaught.push(String(event.error())));
    await use(context);
    expect(tried, "requests to other hosts").toEqual([]);
    expect(uncaught, "uncaught exceptions").toEqual([]);
    if (!triesThePolicy) expect(refused, "refusals by the content security policy").toEqual([]);
  },
});

export { expect };
