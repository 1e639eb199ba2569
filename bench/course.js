// Times Run and Check in the built site, from the click to the result in the page: node bench/course.js

import { readdirSync, readFileSync } from "node:fs";
import { cpuClock, inBrowser, median, serve, site } from "./browser.js";

const REPEATS = 7;
const TARGETS_MS = { Run: 200, Check: 1000 };

/** Runs in the page, so that the driver's own delays are not counted. */
async function timePress(name) {
  const done = name === "Run" ? '[aria-label="Output"][aria-busy="false"]' : '[aria-label="Check results"]';
  const started = performance.now();
  [...document.querySelectorAll("button")].find((button) => button.textContent === name).click();
  do await new Promise((resolve) => setTimeout(resolve));
  while (!document.querySelector(done));
  return performance.now() - started;
}

const url = await serve(site);
await inBrowser({ serviceWorkers: "block" }, async (context) => {
  const [page, cpu] = [await context.newPage(), await cpuClock(context)];
  const [before, opened] = [await cpu(), performance.now()];
  await page.goto(`${url}#/course`);
  await page.waitForFunction(() => document.body.textContent.includes("Python is ready"), null, {
    polling: 25,
  });
  const [startMs, cpuMs] = [performance.now() - opened, (await cpu()) - before].map(Math.round);
  // The spare worker starts now, and would take the CPU from the first presses.
  await page.waitForTimeout(startMs);

  const rows = [];
  for (const folder of readdirSync("course").filter((name) => /^\d/.test(name))) {
    await page.goto(`${url}#/course/${folder.replace(/^[\d-]+/, "")}`);
    await page.getByRole("textbox", { name: "Your code" }).press("ControlOrMeta+a");
    await page.keyboard.insertText(readFileSync(`course/${folder}/solution.py`, "utf8"));
    for (const [button, target] of Object.entries(TARGETS_MS)) {
      const times = [];
      for (let i = 0; i < REPEATS; i++) times.push(Math.round(await page.evaluate(timePress, button)));
      rows.push({ folder, button, "median ms": median(times), "worst ms": Math.max(...times), target });
      if (median(times) >= target) process.exitCode = 1;
    }
  }
  console.log(`Starting Python with pytest took ${startMs} ms, and ${cpuMs} ms of CPU.`);
  console.table(rows);
});
