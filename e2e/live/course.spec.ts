import { exerciseIn } from "../exercise";
import { expect, test } from "./fixtures";

test("call_model hands a real model's reply to the learner's code", async ({ live: { page, visit } }) => {
  await visit("#/course/scaffolding");
  const { output, start } = exerciseIn(page);
  await start(`reply = call_model("What is the capital of France?", max_tokens=8)
print("Names Paris:", "paris" in reply.lower())`);

  // An earlier test may have left the model loaded.
  const load = output.getByRole("button", { name: /^(Download|Load) model$/ });
  const reply = output.getByText("Live reply from the model");
  await expect(load.or(reply)).toBeVisible();
  if (await load.isVisible()) await load.click();

  await expect(output).toContainText("Names Paris:");
  expect(await output.textContent()).toContain("Names Paris: True");
  await expect(reply).toBeVisible();
});
