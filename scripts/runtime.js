// Lays out Pyodide and the wheels in build/public/, which Vite copies into the site.

import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { digest, python, root, run } from "./setup.js";

const PYODIDE_FILES = [
  "pyodide.mjs",
  "pyodide.asm.mjs",
  "pyodide.asm.wasm",
  "pyodide-lock.json",
  "python_stdlib.zip",
];

const published = join(root, "build", "public");

/** A folder is named for its contents, so that no cache can mix the files of two releases. */
function publish(kind, files) {
  const folder = `${kind}/${digest(...files.map((file) => readFileSync(file)))}/`;
  for (const file of files) cpSync(file, join(published, folder, basename(file)));
  return folder;
}

export function layOutRuntime() {
  rmSync(published, { recursive: true, force: true });
  mkdirSync(published, { recursive: true });
  cpSync(join(root, "web", "public"), published, { recursive: true });

  const pyodide = publish(
    "pyodide",
    PYODIDE_FILES.map((name) => join(root, "node_modules", "pyodide", name)),
  );
  const groups = JSON.parse(run(python, ["scripts/wheels.py"], { stdio: ["ignore", "pipe", "inherit"] }));
  const wheels = Object.fromEntries(
    Object.entries(groups).map(([group, files]) => [
      group,
      files.map((file) => publish("wheels", [file]) + basename(file)),
    ]),
  );
  writeFileSync(join(root, "build", "runtime.json"), JSON.stringify({ pyodide, wheels }, null, 2));
}
