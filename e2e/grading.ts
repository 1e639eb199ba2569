// The workbench, as a person uses it.

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });

export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

export const results = (page: Page) => page.getByRole("region", { name: "Results" });

export const rows = (page: Page) =>
  page.getByRole("region", { name: "Rows", exact: true }).locator("tbody tr");

export const step = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Steps" }).getByRole("link", { name }).click();

export const rubricBox = (page: Page) => page.getByRole("textbox", { name: "Rubric", exact: true });

export async function openFile(page: Page, name: string, content: string | Buffer) {
  await step(page, "Set up");
  await button(page, "Use the sample").click({ trial: true });
  const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
  await page.getByLabel("Choose a file").setInputFiles(file);
}

export async function grade(page: Page, rubric: string) {
  await step(page, "Set up");
  await rubricBox(page).fill(rubric);
  await button(page, /^Grade \d/).click();
}

export async function download(page: Page, label: string) {
  const started = page.waitForEvent("download");
  await button(page, `Download ${label}`).click();
  return readFileSync(await (await started).path(), "utf8");
}
