// What can be sent where.

import type { BrowserContext, Page, Worker } from "@playwright/test";

/** The growing list of the page's and its workers' requests, each as its method, address, headers and body. */
export function recordRequests(context: BrowserContext) {
  const sent: string[] = [];
  context.on("request", (request) => {
    const parts = [request.method(), request.url(), JSON.stringify(request.headers()), request.postData()];
    sent.push(parts.join(" "));
  });
  return sent;
}

/** Asks a server of the test's own for a file and for a script, as a faulty library might. */
export const tryToReach = (from: Page | Worker, url: string) =>
  from.evaluate(
    (url) => Promise.allSettled([globalThis.fetch?.(url, { mode: "no-cors" }), import(url)]).then(() => {}),
    url,
  );
