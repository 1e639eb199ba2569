// Presses "Measure this device" with real WebLLM, on a software adapter if there is no GPU.
// After `npm run build`: node bench/webllm.js MODEL_FOLDER, which holds a .wasm and the files in resolve/main/

import { readdirSync } from "node:fs";
import { basename, resolve } from "node:path";
import sirv from "sirv";
import { inBrowser, serve, site } from "./browser.js";

const folder = resolve(process.argv[2] ?? "build/test-model");
const library = readdirSync(folder).find((name) => name.endsWith(".wasm"));
const record = { model_id: basename(library, ".wasm"), model: ".", model_lib: library };
const model = sirv(folder, { dev: true });
const url = await serve((request, response) => {
  if (request.url === "/models.json") return response.end(JSON.stringify({ model_list: [record] }));
  model(request, response, () => site(request, response));
});

const args = ["--enable-unsafe-webgpu", "--disable-gpu-watchdog"];
await inBrowser({ args, serviceWorkers: "block" }, async (context) => {
  const page = await context.newPage();
  async function outcome(wanted) {
    const failure = page.getByRole("alert");
    await wanted.or(failure).first().waitFor();
    if (!(await wanted.isVisible())) throw new Error(await failure.first().textContent());
  }
  await page.goto(url);
  await page.getByRole("button", { name: "Download model" }).click();
  const measure = page.getByRole("button", { name: "Measure this device" });
  await outcome(measure);
  await measure.click();
  await outcome(page.getByRole("table"));
  console.log((await page.getByRole("dialog").innerText()).replace(/\n+/g, "\n"));
  console.log("Targets, against chat with the same prompt: 3 times the steps, 2 times the tokens.");
});
