// How soon Run answers on a first visit, with Python's standard library as bytecode and as shipped.
// After `npm run build`: node bench/page_start.js

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import sirv from "sirv";
import { chromiumOnPath } from "../scripts/setup.js";

const MEGABITS_A_SECOND = 20;
const ROUNDS = 3;

const { pyodide } = JSON.parse(readFileSync("build/runtime.json", "utf8"));
const libraries = {
  bytecode: readFileSync(`dist/${pyodide}python_stdlib.zip`),
  shipped: readFileSync("node_modules/pyodide/python_stdlib.zip"),
};

let library;
const serve = sirv("dist", { dev: true });
const server = createServer(async (request, response) => {
  if (!request.url.endsWith("python_stdlib.zip")) return serve(request, response);
  // Only the file that differs is slowed, so its whole download counts against it.
  await sleep((library.length * 8) / (MEGABITS_A_SECOND * 1000));
  response.end(library);
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));

const browser = await chromium.launch({ executablePath: chromiumOnPath() });
const seconds = { bytecode: [], shipped: [] };
for (let round = 0; round < ROUNDS; round++) {
  for (const name of Object.keys(libraries)) {
    library = libraries[name];
    const page = await browser.newPage({ serviceWorkers: "block" });
    const start = performance.now();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await page.getByRole("button", { name: "Run" }).click();
    await page.getByText("from the sample").waitFor({ timeout: 120_000 });
    seconds[name].push((performance.now() - start) / 1000);
    await page.close();
  }
}
await browser.close();
server.close();

const median = (values) => values.toSorted((a, b) => a - b)[ROUNDS >> 1];
for (const [name, values] of Object.entries(seconds))
  console.log(name, values.map((s) => s.toFixed(1)).join(" "), "s");
console.log(`bytecode / shipped: ${(median(seconds.bytecode) / median(seconds.shipped)).toFixed(2)}`);
