// Listens to the messages between the page and the model's worker, and can ask the worker for more.

import type { BrowserContext, Page } from "@playwright/test";

export function spyOnEngine(context: BrowserContext) {
  return context.addInitScript(() => {
    globalThis.engineCalls = [];
    globalThis.Worker = new Proxy(Worker, {
      construct(Real, [url, options]) {
        const worker = new Real(url, options);
        if (options?.name !== "webllm") return worker;
        const post = worker.postMessage.bind(worker);
        worker.postMessage = (message, transfers) => {
          const call = {
            id: message.id,
            method: message.path?.[0],
            request: message.argumentList?.[0]?.value,
          };
          globalThis.engineCalls.push(call);
          post(message, transfers);
        };
        worker.addEventListener("message", ({ data }) => {
          const call = globalThis.engineCalls.findLast(({ id }) => id === data.id);
          if (call) call.result = data.value;
        });
        globalThis.askEngine = (method, value) =>
          new Promise((resolve) => {
            const id = crypto.randomUUID();
            worker.addEventListener("message", ({ data }) => data.id === id && resolve(data.value));
            post({ id, type: "APPLY", path: [method], argumentList: [{ type: "RAW", value }] });
          });
        return worker;
      },
    });
  });
}

/** Each call of this method since the page loaded, as `{request, result}`. */
export const engineCalls = (page: Page, method: string) =>
  page.evaluate((method) => globalThis.engineCalls.filter((call) => call.method === method), method);

/** This skips the page's queue, so the model must be idle. */
export const askEngine = (page: Page, method: string, request: unknown) =>
  page.evaluate(([method, request]) => globalThis.askEngine(method, request), [method, request]);
