import { exerciseIn } from "./exercise";
import { expect, test } from "./fixtures";
import { held, pretendGpu, release, useScriptedEngine } from "./scripted/engine";

const RULES = [
  { when: "first", write: "one" },
  { when: "second after one", write: "two" },
];
const TWO_CALLS = `print("before")
a = call_model("first")
print("between")
print([a, call_model(f"second after {a}")])`;

/** As in a browser without JavaScript Promise Integration. */
const forbidPausing = (context) =>
  context.route(/learner\.worker/, async (route) => {
    const response = await route.fetch();
    const body = `delete WebAssembly.Suspending; delete WebAssembly.promising;${await response.text()}`;
    await route.fulfill({ response, body });
  });

for (const canPause of [true, false]) {
  test(`call_model is a plain function where Python ${canPause ? "can" : "cannot"} be paused`, async ({
    page,
    context,
  }) => {
    await useScriptedEngine(context, { rules: RULES });
    if (!canPause) await forbidPausing(context);
    const { output, press, start, run } = exerciseIn(page);
    await page.goto("#/course/scaffolding");

    await start(TWO_CALLS);
    await press("Download model");
    await expect(output.locator("pre")).toHaveText(["before", "one", "between", "two", "['one', 'two']"]);
    await expect(output.getByText("Live reply from the model")).toHaveCount(2);

    await start("print('looping')\nwhile True: pass");
    await expect(output).toContainText("looping");
    await press("Stop");
    expect(await run(TWO_CALLS), "the model is still loaded").toContain("['one', 'two']");
    const pausing = "from pyodide.ffi import can_run_sync\nprint(can_run_sync())";
    expect(await run(pausing)).toBe(canPause ? "True\n" : "False\n");
  });
}

test("waiting for the model is not an endless loop, and can be stopped", async ({ page, context }) => {
  await useScriptedEngine(context, { rules: RULES, holdOn: "first" });
  await page.clock.install();
  const { output, press, start, run } = exerciseIn(page);
  await page.goto("#/course/scaffolding");

  await start(TWO_CALLS);
  await press("Download model");
  await held(page);
  await page.clock.fastForward("05:00");
  await press("Stop");
  await expect(output.getByRole("alert")).toHaveText("Stopped. Your code is still in the editor.");
  await release(page);
  expect(await run(TWO_CALLS)).toContain("['one', 'two']");
});

test("with no WebGPU a labelled sample stands in, and Check never asks", async ({ page, context }) => {
  await pretendGpu(context, null);
  const { output, results, press, start } = exerciseIn(page);
  await page.goto("#/course/forced-output");

  await start("print(call_model('a').upper(), call_model('b').upper())");
  await expect(output).toContainText("no WebGPU");
  await press("Use a sample reply");
  await expect(output).toContainText("<VERDICT>INCORRECT</VERDICT>");
  await expect(output.getByText("Sample reply: no model saw your prompt")).toHaveCount(2);

  await press("Check");
  await expect(results).toContainText("does not define build_verdict_prompt");
});
