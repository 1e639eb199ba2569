import { expect, test } from "./fixtures";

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
