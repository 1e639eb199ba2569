import { expect, test } from "./fixtures";
import { download, grade, openFile, results } from "./grading";
import { savedFiles } from "./saved-files";

test("every reader gives the same cases in Pyodide as in CPython", async ({ page }) => {
  await page.goto("./#/grade");
  for (const { name, content, cases } of savedFiles()) {
    await openFile(page, name, content);
    await grade(page, "[[rules]]\nmax_words = 100");
    await expect(results(page)).toContainText(new RegExp(`${name.split(".")[0]}.*Finished`));
    const lines = (await download(page, "run file")).split("\n");
    expect(
      lines.filter((line) => line.startsWith('{"type":"case"')),
      name,
    ).toEqual(cases);
  }
});
