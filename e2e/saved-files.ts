import { execFileSync } from "node:child_process";
import { python } from "../scripts/setup.js";

/** A file for each reader, and its cases as CPython stores them. */
export function savedFiles(): { name: string; content: Buffer; cases: string[] }[] {
  const files = JSON.parse(execFileSync(python, ["e2e/saved_files.py"], { encoding: "utf8" }));
  return files.map((file) => ({ ...file, content: Buffer.from(file.content, "base64") }));
}
