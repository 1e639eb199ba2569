// A returning visit, from opening the page to Run's result, against a plain page on stock Pyodide.
// After `npm run build`: node bench/page_start.js

import { readdirSync } from "node:fs";
import sirv from "sirv";
import { cpuClock, inBrowser, median, serve, site } from "./browser.js";

const ROUNDS = 7;

const wheel = (name) => `/${readdirSync("build/wheels").find((file) => file.startsWith(`${name}-`))}`;
const PLAIN_PAGE = `<!doctype html><body><script type="module">
import { loadPyodide } from "/pyodide.mjs";
const pyodide = await loadPyodide({ packages: [location.origin + "${wheel("micropip")}"] });
const wheels = ["${wheel("msgspec")}", "${wheel("pocketjudge")}"].map((path) => location.origin + path);
await pyodide.pyimport("micropip").install.callKwargs(pyodide.toPy(wheels), { deps: false });
document.body.textContent = pyodide.runPython(\`
from pocketjudge import aggregate, build_judge_prompt, parse_judge_scores
build_judge_prompt("Paris.", ["Is it correct?", "Is it concise?"])
scores = parse_judge_scores("score: 5/5 score: 2/5")
f"{scores} {aggregate(scores)}"\`);
</script>`;

// Its files may be cached for ever, so that it too comes back with no download.
const [runtime, wheels] = ["node_modules/pyodide", "build/wheels"].map((folder) =>
  sirv(folder, { maxAge: 31_536_000, immutable: true }),
);
const pages = {
  ours: await serve(site),
  plain: await serve((request, response) => {
    if (request.url === "/") return response.setHeader("content-type", "text/html").end(PLAIN_PAGE);
    runtime(request, response, () => wheels(request, response));
  }),
};

/** Runs in the page, so that the driver's own delays are not counted. Run is pressed as soon as it is there. */
function timeVisit() {
  let pressed = false;
  globalThis.answered = new Promise((resolve) => {
    new MutationObserver(() => {
      const run = document.querySelector("button[type=submit]");
      if (run && !pressed) run.click();
      pressed ||= Boolean(run);
      if (document.body?.textContent.includes("[5, 2]")) resolve(performance.now());
    }).observe(document, { childList: true, subtree: true });
  });
}

/** Runs in the page. The snapshot is the last thing that a first visit saves. */
async function snapshotKept() {
  for (;;) {
    const name = (await caches.keys()).find((name) => name.startsWith("pocketjudge-snapshot"));
    if (name && (await (await caches.open(name)).keys()).length) return;
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
}

await inBrowser({}, async (context) => {
  const cpu = await cpuClock(context);
  await context.addInitScript(timeVisit);
  const visits = { ours: [], plain: [] };
  // The first two visits fill the caches, of files and then of compiled code.
  for (let round = -2; round < ROUNDS; round++) {
    for (const [name, url] of Object.entries(pages)) {
      const page = await context.newPage();
      const before = await cpu();
      await page.goto(url, { waitUntil: "commit" });
      const result = await page.evaluate(() => globalThis.answered);
      const used = (await cpu()) - before;
      const paint = await page.evaluate(
        () => performance.getEntriesByName("first-contentful-paint")[0]?.startTime,
      );
      if (name === "ours") await page.evaluate(snapshotKept);
      if (round >= 0) visits[name].push({ result, used, paint });
      await page.close();
    }
  }
  const middle = (name, figure) => Math.round(median(visits[name].map((visit) => visit[figure])));
  for (const [figure, label] of Object.entries({ result: "To Run's result", used: "CPU" })) {
    const [ours, plain] = [middle("ours", figure), middle("plain", figure)];
    console.log(`${label}: ${ours} ms against ${plain} ms, ${(plain / ours).toFixed(2)}x`);
  }
  console.log(`First paint: ${middle("ours", "paint")} ms. Medians of ${ROUNDS}; the target is 2x.`);
});
