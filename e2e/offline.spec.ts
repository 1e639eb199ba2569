import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "./fixtures";
import { test } from "./host";

/** Changes the page and its entry in the service worker's list, as a new build would. */
function release(folder, name) {
  const edit = (file, from, to) => {
    const path = join(folder, file);
    writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
  };
  edit("index.html", /<html[^>]*>/, `<html lang="en" data-release="${name}">`);
  edit("sw.js", /(url:\s*"index\.html",\s*revision:\s*")[^"]*/, `$1${name}`);
}

const cachedPages = (page) =>
  page.evaluate(async () => {
    const lists = await Promise.all(
      (await caches.keys()).map(async (name) => (await caches.open(name)).keys()),
    );
    return lists.flat().filter(({ url }) => url.includes("index.html")).length;
  });

test("a new release replaces the cached one, but not under someone's work", async ({
  page,
  context,
  host,
}) => {
  await page.goto(host.url);
  await expect(page.getByText("ready offline")).toBeVisible();

  release(host.folder, "second");
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-release", "second");
  await expect.poll(() => cachedPages(page)).toBe(1);

  await page.getByLabel("Answer").fill("Work in progress");
  release(host.folder, "third");
  const other = await context.newPage();
  await other.goto(host.url);
  await other.getByRole("button", { name: "Reload for the new release" }).click();
  await expect(other.locator("html")).toHaveAttribute("data-release", "third");

  await expect(page.getByRole("button", { name: "Reload for the new release" })).toBeVisible();
  await expect(page.getByLabel("Answer")).toHaveValue("Work in progress");
});
