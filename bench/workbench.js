// Times every feature of the workbench, from the press to the result in the page, on few cases and on many.
// After `npm run build`: node bench/workbench.js [CASES ...]

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { python } from "../scripts/setup.js";
import { cpuClock, inBrowser, median, serve, site } from "./browser.js";

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100, 10_000];
// Code grades as fast as rows can come, which is the hardest run for the page.
const BY_CODE = '[[criteria]]\nname = "overlap"\nmetric = "token_f1"\n[[rules]]\nforbid = "word13 "';
// The judge sees only this many different prompts, so that the time is the page's and not the network's.
const PROMPTS = 100;
const BY_JUDGE =
  'scale = "binary"\nignores = ["input"]\n[[criteria]]\nname = "right"\nquestion = "Is it right?"';

// The same cases in every format. The first 60 have a label.
const WRITE_CASES = `import csv, json, sys, openpyxl
count, stem = int(sys.argv[1]), sys.argv[2]
words = lambda seed, size: " ".join(f"word{(seed * 31 + at * (1 + seed % 7)) % 97}" for at in range(size))
heads = ["id", "input", "reference", "output", "human.right"]
rows = [
    [f"case-{at}", f"{at}: {words(at + 5, 10)}", words(at % ${PROMPTS}, 8),
     words(at % ${PROMPTS}, 8 + at % ${PROMPTS} % 30) + " wrong" * (at % 2),
     ("yes", "no")[at % 2] if at < 60 else None]
    for at in range(count)
]
records = [dict(zip(heads[:4], row), human={"right": row[4]} if row[4] else {}) for row in rows]
open(stem + ".json", "w").write(json.dumps(records))
open(stem + ".jsonl", "w").write("\\n".join(map(json.dumps, records)))
for suffix, delimiter in ((".csv", ","), (".tsv", "\\t")):
    with open(stem + suffix, "w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([heads, *rows])
book = openpyxl.Workbook()
for row in [heads, *rows]:
    book.active.append(row)
book.save(stem + ".xlsx")`;

const url = await serve(site);
// An instant judge, which holds its answers back once it has given `judge.limit` of them.
const judge = { answered: 0, limit: 0 };
const judgeUrl = await serve(async (request, response) => {
  response.setHeader("access-control-allow-origin", "*").setHeader("access-control-allow-headers", "*");
  response.setHeader("access-control-max-age", "600");
  if (request.method !== "POST") return response.end(JSON.stringify({ data: [{ id: "instant" }] }));
  const turn = JSON.parse(await text(request)).messages.at(-1).content;
  if (turn.includes("word") && judge.answered++ >= judge.limit) return;
  const yes = turn.includes("wrong") ? 0.7 : 0.95;
  const top_logprobs = Object.entries({ Yes: yes, No: 1 - yes }).map(([token, share]) => ({
    token,
    logprob: Math.log(share),
  }));
  const logprobs = { content: [{ ...top_logprobs[0], top_logprobs }] };
  response.end(
    JSON.stringify({ choices: [{ message: { content: "Yes" }, logprobs, finish_reason: "stop" }] }),
  );
});

/** Runs in the page: from an event to the frame after the table has changed. */
async function tableChange([selector, value]) {
  const control = document.querySelector(selector);
  const changed = new Promise((resolve) =>
    new MutationObserver(resolve).observe(document.querySelector(".rows tbody"), {
      subtree: true,
      childList: true,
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

const table = {};

async function timeFeatures(context, size, stem) {
  const [page, cpu] = [await context.newPage(), await cpuClock(context)];
  const all = size.toLocaleString("en");
  const shows = (words) =>
    page.waitForFunction((words) => document.body.textContent.includes(words), words, { polling: 100 });
  const press = (name) => page.getByRole("button", { name, exact: true }).dispatchEvent("click");
  const step = (name) => page.getByRole("link", { name, exact: true }).dispatchEvent("click");
  const note = (name, figures) => {
    table[name] ??= {};
    for (const [unit, ms] of Object.entries(figures)) table[name][`${all}: ${unit}`] = Math.round(ms);
  };
  async function timed(name, action, words) {
    const [before, start] = [await cpu(), performance.now()];
    await action();
    if (words) await shows(words);
    note(name, { ms: performance.now() - start, "CPU ms": (await cpu()) - before });
    console.error(name, JSON.stringify(table[name]));
  }
  async function changes(name, selector, values) {
    const times = [];
    for (const value of values) {
      await page.waitForTimeout(200);
      times.push(await page.evaluate(tableChange, [selector, value]));
    }
    note(name, { ms: median(times) });
  }
  const rubric = page.getByRole("textbox", { name: "Rubric", exact: true });
  const grade = () => press(`Grade ${all} cases`);

  await timed(
    "Open the workbench",
    async () => {
      await page.goto(`${url}#/grade`);
      await rubric.fill(BY_CODE);
    },
    "Code alone grades this",
  );
  for (const format of ["jsonl", "json", "tsv", "xlsx", "csv"]) {
    const choose = () => page.getByLabel("Choose a file").setInputFiles(`${stem}.${format}`);
    await timed(`Read ${format}`, choose, `cases.${format}: ${all} cases`);
  }

  await page.evaluate(() => {
    globalThis.longest = 0;
    new PerformanceObserver((tasks) => {
      longest = Math.max(longest, ...tasks.getEntries().map(({ duration }) => duration));
    }).observe({ type: "longtask" });
  });
  await timed("Grade by a rule and a metric", grade, `Finished: ${all}`);
  note("Its longest task (0 if under 50 ms)", { ms: await page.evaluate(() => longest) });
  await shows(`1 to 25 of ${all}`);
  await changes("Filter", "[aria-label=Show]", ["1", "3", "1", "3", "1", "3", "0"]);
  await changes("Search", "[type=search]", ["case-77", "word13", "case-9", "word50", "case-12", "word8", ""]);
  await changes("Sort", '[aria-label="Sort by overlap"]', Array(6).fill(undefined));
  for (const label of ["JSONL", "CSV", "JUnit", "Markdown", "HTML report", "run file"]) {
    await timed(`Export ${label}`, () =>
      Promise.all([page.waitForEvent("download"), press(`Download ${label}`)]),
    );
  }
  await timed("Reload into the run", () => page.reload(), `1 to 25 of ${all}`);

  await step("Set up");
  await rubric.fill(BY_JUDGE);
  await page.getByRole("radio", { name: "On a server" }).check();
  await page.getByLabel("Server address").fill(`${judgeUrl}v1`);
  await shows(`Grade ${all} cases`);
  Object.assign(judge, { answered: 0, limit: PROMPTS / 2 });
  await timed(`Judge ${PROMPTS / 2} on a server`, grade, `${PROMPTS / 2} of ${all} done`);
  await timed("Stop", () => press("Stop"), "Stopped:");
  judge.limit = Infinity;
  await timed("Resume: as many again, then the cache", () => press("Resume"), `Finished: ${all}`);
  await step("Set up");
  await timed("Judge again, from the cache", grade, `Finished: ${all}`);

  await timed("Agree (waits 400 ms; loads numpy)", () => step("Spot check"), "60 labelled");
  await timed("Calibrate", () => press("Calibrate"), "Open the calibrated run");
  await timed("Draw a round", () => press(/^Label 20/), " of 20");
  const labelTimes = [];
  const heading = () => page.getByText(/Case \d+ of 20/).textContent();
  for (let labels = 0; labels < 5; labels++) {
    // The worst moment for a key is just after the page has begun to count agreement.
    await page.waitForTimeout(450);
    const [before, start] = [await heading(), performance.now()];
    await page.keyboard.press("y");
    await page.waitForFunction((words) => !document.body.textContent.includes(words), before, {
      polling: 10,
    });
    labelTimes.push(performance.now() - start);
  }
  note("Label a case", { ms: median(labelTimes) });
  await timed("Trend of four runs", () => step("History"), "Oldest first");
  await timed("Compare", () => press("Compare"), "Now failing");
}

for (const size of SIZES) {
  const folder = mkdtempSync(join(tmpdir(), "pocketjudge-cases-"));
  const stem = join(folder, "cases");
  execFileSync(python, ["-c", WRITE_CASES, String(size), stem]);
  await inBrowser({ serviceWorkers: "block" }, (context) => timeFeatures(context, size, stem));
  rmSync(folder, { recursive: true });
}
console.table(table);
