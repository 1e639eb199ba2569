import { readFileSync } from "node:fs";
import { expect, type FrameLocator, type Page } from "@playwright/test";

export const courseFile = (path: string) =>
  readFileSync(new URL(`../course/${path}`, import.meta.url), "utf8");

/** An exercise's controls, on a page or in a frame. */
export function exerciseIn(place: Page | FrameLocator) {
  const editor = place.getByRole("textbox", { name: "Your code" });
  const output = place.getByRole("region", { name: "Output" });
  const press = (name: string) => place.getByRole("button", { name, exact: true }).click();
  async function write(code: string) {
    await editor.press("ControlOrMeta+a");
    await editor.page().keyboard.insertText(code);
  }
  async function start(code: string) {
    await write(code);
    await press("Run");
  }
  return {
    editor,
    output,
    results: place.getByRole("region", { name: "Check results" }),
    press,
    write,
    start,
    /** Returns all that the run showed. */
    async run(code: string) {
      await start(code);
      await expect(output).toHaveAttribute("aria-busy", "false");
      return (await output.locator("pre").allTextContents()).join("");
    },
  };
}
