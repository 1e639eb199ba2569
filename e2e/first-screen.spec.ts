import { expect, test } from "./fixtures";
import { grade, openFile, rows } from "./grading";
import { pretendGpu, release, useScriptedEngine } from "./scripted/engine";

test("Run shows the prompt, the scores and the figures that Python made of the boxes", async ({ page }) => {
  await page.goto("./");
  await page.getByLabel("Answer").fill("Paris.");
  await page.getByLabel("Rubric").fill("Is it factually correct?\n\nIs it concise?\n");
  await page.getByLabel("Sample verdict").fill("Score: 5/5\nscore: 2/5");
  await page.getByRole("button", { name: "Run" }).click();

  await expect(page.getByRole("region", { name: "Prompt" })).toContainText(
    "RUBRIC:\n1. Is it factually correct?\n2. Is it concise?\n\nANSWER:\nParis.",
  );
  await expect(page.getByRole("region", { name: "Scores" })).toContainText("[5, 2]");
  await expect(page.getByRole("region", { name: "Figures" })).toContainText(/mean\s*3\.5\s*pass_rate\s*0\.5/);
});

test("Judge live streams a verdict, which the same Python parses", async ({ page, context }) => {
  await useScriptedEngine(context, { reply: "score: 5/5\nscore: 3/5", holdOn: "Lyon." });
  await page.goto("./");
  await page.getByLabel("Answer").fill("Lyon.");
  await page.getByRole("button", { name: "Judge live" }).click();

  const live = page.getByRole("region", { name: "Live verdict" });
  await expect(live).toHaveText(/score:$/);
  await release(page);
  await expect(live).toContainText("score: 5/5\nscore: 3/5");
  await expect(page.getByRole("region", { name: "Scores" })).toContainText("[5, 3]from the model");
  await expect(page.getByRole("region", { name: "Figures" })).toContainText(/mean\s*4\.0\s*pass_rate\s*1\.0/);
});

test("with no WebGPU the page says so, and all that needs no model works", async ({ page, context }) => {
  const scripts: string[] = [];
  context.on("request", (request) => scripts.push(request.url()));
  await pretendGpu(context, null);
  await page.goto("./");
  await page.getByRole("button", { name: "Judge live" }).click();
  await expect(page.getByRole("region", { name: "Judge model" })).toContainText("WebGPU");
  await page.getByRole("button", { name: "Run" }).click();
  await expect(page.getByRole("region", { name: "Scores" })).toContainText("from the sample");

  await page.getByRole("link", { name: "Grade a file" }).click();
  await openFile(page, "answers.csv", "output,reference\nParis,Paris\nLyon,Paris\n");
  await grade(page, '[[criteria]]\nmetric = "exact_match"');
  await expect(rows(page)).toHaveText([/pass/, /fail/]);
  expect(scripts.filter((url) => url.includes("webllm"))).toEqual([]);
});

test("the first screen does not wait for Python, which gets another try if it fails to load", async ({
  page,
  context,
}) => {
  await context.route("**/pyodide.asm.wasm", (route) => route.fulfill({ status: 503 }));
  await page.goto("./");
  await page.getByRole("button", { name: "Run" }).click();
  await expect(page.getByRole("alert").first()).toContainText("Python stopped");

  await context.unroute("**/pyodide.asm.wasm");
  await page.getByRole("button", { name: "Run" }).click();
  await expect(page.getByRole("region", { name: "Scores" })).toContainText("[5, 2]");
});
