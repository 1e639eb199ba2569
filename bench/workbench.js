// The workbench with 10,000 cases: loading, filtering, sorting, labelling, and the longest task during a run.
// After `npm run build`: node bench/workbench.js

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import sirv from "sirv";
import { chromiumOnPath, python } from "../scripts/setup.js";

const CASES = 10_000;
// Code grades as fast as rows can come, which is the hardest run for the page.
const RUBRIC = '[[criteria]]\nname = "overlap"\nmetric = "token_f1"\n[[rules]]\nforbid = "word13 "';

// A spot check takes a run with a judge, and any verdicts will do.
const JUDGED_RUN = `import json, sys, pocketjudge
rubric = {"scale": "binary", "criteria": [{"question": "Is it right?"}]}
judge = lambda prompt: f"<verdict>{'in' * (len(prompt) % 2)}correct</verdict>"
pocketjudge.grade(list(map(json.loads, sys.stdin)), rubric, judge=judge, out=sys.argv[1])`;

const words = (seed, count) =>
  Array.from({ length: count }, (_, at) => `word${(seed * 31 + at * (1 + (seed % 7))) % 97}`).join(" ");
const record = (at) => ({
  id: `case-${at}`,
  input: words(at + 5, 10),
  reference: words(at, 8),
  output: words(at, 8 + (at % 30)),
});
const buffer = Buffer.from(Array.from({ length: CASES }, (_, at) => JSON.stringify(record(at))).join("\n"));

const server = createServer(sirv(process.env.POCKETJUDGE_DIST ?? "dist", { dev: true }));
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const args = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
const browser = await chromium.launch({ executablePath: chromiumOnPath(), args });
const page = await browser.newPage({ serviceWorkers: "block" });
page.setDefaultTimeout(120_000);

const shows = (text) =>
  page.waitForFunction((text) => document.body.textContent.includes(text), text, { polling: 25 });

async function timed(name, target, action, done) {
  const start = performance.now();
  await action();
  await shows(done);
  report(name, performance.now() - start, target);
}

function report(name, ms, target) {
  const ratio = target ? `, ${(ms / target).toFixed(2)} of the target of ${target} ms` : "";
  console.log(`${name}: ${Math.round(ms)} ms${ratio}`);
}

/** Runs in the page: from an event to the frame after the table has changed. */
async function tableChange([selector, value]) {
  const control = document.querySelector(selector);
  const changed = new Promise((resolve) =>
    new MutationObserver(resolve).observe(document.querySelector(".rows tbody"), {
      subtree: true,
      characterData: true,
    }),
  );
  const start = performance.now();
  if (value === undefined) control.click();
  else {
    control.value = value;
    control.dispatchEvent(new Event(control.localName === "select" ? "change" : "input"));
  }
  await changed;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}

async function changes(name, selector, values) {
  const times = [];
  for (const value of values) {
    await page.waitForTimeout(200);
    times.push(await page.evaluate(tableChange, [selector, value]));
  }
  reportMedian(name, times);
}

function reportMedian(name, times) {
  times.sort((a, b) => a - b);
  report(
    `${name} (median of ${times.length}; slowest ${Math.round(times.at(-1))} ms)`,
    times[times.length >> 1],
    100,
  );
}

await page.goto(`http://127.0.0.1:${server.address().port}/#/grade`);
await page.getByRole("textbox", { name: "Rubric", exact: true }).fill(RUBRIC);
await shows("Code alone grades this");
const file = { name: "cases.jsonl", mimeType: "application/jsonl", buffer };
await timed(
  "Load the cases",
  3000,
  () => page.getByLabel("Choose a file").setInputFiles(file),
  "Grade 10,000 cases",
);

await page.evaluate(() => {
  globalThis.longest = 0;
  new PerformanceObserver((tasks) => {
    longest = Math.max(longest, ...tasks.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
});
await timed(
  "Start the run",
  0,
  () => page.getByRole("button", { name: /^Grade \d/ }).click(),
  "of 10,000 done",
);
await timed("Grade", 0, () => {}, "Finished: 10,000");
report("Longest task during the run (0 if under 50 ms)", await page.evaluate(() => longest), 200);

await changes("Filter", "[aria-label=Show]", ["1", "3", "1", "3", "1", "3", "0"]);
await changes("Search", "[type=search]", ["case-77", "word13", "case-9", "word50", "case-12", "word8", ""]);
await changes("Sort", '[aria-label="Sort by overlap"]', Array(6).fill(undefined));

await timed("Reload into the run, with Python's start", 0, () => page.reload(), "1 to 25 of 10,000");

const folder = mkdtempSync(join(tmpdir(), "pocketjudge-bench-"));
const judged = join(folder, "judged.run.jsonl");
execFileSync(python, ["-c", JUDGED_RUN, judged], {
  input: buffer,
  env: { ...process.env, PYTHONPATH: "py" },
});
await page.getByRole("link", { name: "History" }).click();
await page.getByLabel("Import runs").setInputFiles(judged);
await shows("1 to 25 of 10,000");
await page.getByRole("link", { name: "Spot check" }).click();
await shows("from the first label on");
await timed("Draw a round", 0, () => page.getByRole("button", { name: /^Label 20/ }).click(), "Case 1 of 20");
const labelTimes = [];
for (let number = 2; number <= 16; number++) {
  // The worst moment for a key is just after the page has begun to count agreement.
  await page.waitForTimeout(450);
  const start = performance.now();
  await page.keyboard.press(number % 3 ? "y" : "n");
  await shows(`Case ${number} of 20`);
  labelTimes.push(performance.now() - start);
}
reportMedian("From a label's key to the next case", labelTimes);
rmSync(folder, { recursive: true });

console.log(`${(buffer.length / 1e6).toFixed(1)} MB of cases; load average ${loadavg()[0].toFixed(1)}`);
await browser.close();
server.close();
