// Times Run and Check in the built site, from the click to the result in the page: node bench/course.js

import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { chromium } from "@playwright/test";
import sirv from "sirv";
import { chromiumOnPath } from "../scripts/setup.js";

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

const server = createServer(sirv(process.env.POCKETJUDGE_DIST ?? "dist"));
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const site = `http://127.0.0.1:${server.address().port}/`;
const browser = await chromium.launch({
  executablePath: chromiumOnPath(),
  args: ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
const page = await browser.newPage({ serviceWorkers: "block" });
page.setDefaultTimeout(120_000);

const opened = performance.now();
await page.goto(`${site}#/course`);
await page.getByText("Python is ready").waitFor();
const startMs = performance.now() - opened;

const rows = [];
for (const folder of readdirSync("course").filter((name) => /^\d/.test(name))) {
  await page.goto(`${site}#/course/${folder.replace(/^[\d-]+/, "")}`);
  await page.getByRole("textbox", { name: "Your code" }).press("ControlOrMeta+a");
  await page.keyboard.insertText(readFileSync(`course/${folder}/solution.py`, "utf8"));
  for (const [button, target] of Object.entries(TARGETS_MS)) {
    const times = [];
    for (let i = 0; i < REPEATS; i++) times.push(Math.round(await page.evaluate(timePress, button)));
    times.sort((a, b) => a - b);
    const median = times[REPEATS >> 1];
    const ratio = `1/${Math.round(startMs / median)}`;
    rows.push({ folder, button, "median ms": median, "worst ms": times.at(-1), target, "of a start": ratio });
    if (median >= target) process.exitCode = 1;
  }
}
console.log(`Starting Python with pytest took ${Math.round(startMs)} ms.`);
console.table(rows);
await browser.close();
server.close();
