import type { Page } from "@playwright/test";

/** The oldest of the page's workers that has this name. */
export async function workerNamed(page: Page, name: string) {
  for (const worker of page.workers()) if ((await worker.evaluate(() => self.name)) === name) return worker;
  throw new Error(`The page has no worker named ${name}.`);
}

/** Python dies inside its WebAssembly, as when memory runs out, the next time that it reads the clock. */
export async function doomPython(page: Page) {
  await (await workerNamed(page, "python")).evaluate(() => {
    performance.now = () => {
      throw new WebAssembly.RuntimeError("memory access out of bounds");
    };
  });
}
