// What a release has stored must open in every later one. Add a sample for each new version, and change none.

import { readFileSync } from "node:fs";
import { expect } from "./fixtures";
import { button, region, results, rows, rubricBox, step } from "./grading";
import { test, useServer } from "./server";

/** Runs in the page. Bytes are given as `{utf8}`. */
async function store(sample: string) {
  const { stores, localStorage: settings } = JSON.parse(sample, (_, value) =>
    value?.utf8 ? new TextEncoder().encode(value.utf8).buffer : value,
  );
  Object.assign(localStorage, settings);
  const opening = indexedDB.open("pocketjudge-workbench", 1);
  opening.onupgradeneeded = () => {
    for (const [name, { keyPath, records }] of Object.entries(stores)) {
      const made = opening.result.createObjectStore(name, { keyPath });
      for (const { key, value } of records) made.put(value, key);
    }
  };
  await new Promise((resolve) => opening.addEventListener("success", resolve));
  opening.result.close();
}

test("version 1 of the workbench's storage gives back its run, labels, cases and rubric", async ({
  page,
  server,
}) => {
  await page.goto("./icon.svg");
  await page.evaluate(store, readFileSync(new URL("stored/workbench-1.json", import.meta.url), "utf8"));
  const labelled = [/^frpass.*Paris.*label: yes/, /^itpass.*Milan.*≠ label: no/];

  await page.goto("./#/grade/history");
  await region(page, "Runs").getByRole("link", { name: "capitals" }).click();
  await expect(rows(page)).toHaveText(labelled);

  // The stored file has no labels, so a new run has only the stored ones.
  await step(page, "Set up");
  await expect(rubricBox(page)).toHaveValue(/Is it correct\?/);
  await expect(page.getByRole("radio", { name: /^Write/ })).toBeChecked();
  await useServer(page, server.url);
  await button(page, "Grade 2 cases").click();
  await expect(results(page)).toContainText(/capitals 2.*Finished/);
  await expect(rows(page)).toHaveText(labelled);
});
