// Lays out Pyodide and the wheels in build/public/, which Vite copies into the site.

import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { digest, python, root, run } from "./setup.js";

const PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"];

const pyodidePackage = join(root, "node_modules", "pyodide");
const published = join(root, "build", "public");

/** A folder is named for its contents, so that no cache can mix the files of two releases. */
function publish(kind, files) {
  const folder = `${kind}/${digest(...files.map((file) => readFileSync(file)))}/`;
  for (const file of files) {
    // Some static hosts do not know that .mjs is JavaScript.
    cpSync(file, join(published, folder, basename(file).replace(/\.mjs$/, ".js")));
  }
  return folder;
}

/** Only the same Python can write its bytecode, so Pyodide itself compiles it, once for each version. */
async function compiledStandardLibrary() {
  const script = readFileSync(join(root, "scripts", "compile_stdlib.py"), "utf8");
  const version = digest(script, readFileSync(join(pyodidePackage, "package.json")));
  const path = join(root, "build", "stdlib", version, "python_stdlib.zip");
  if (!existsSync(path)) {
    console.log("Compiling Python's standard library");
    const { loadPyodide } = await import("pyodide");
    const pyodide = await loadPyodide();
    pyodide.runPython(script);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, pyodide.FS.readFile("/tmp/compiled.zip"));
  }
  return path;
}

export async function layOutRuntime() {
  rmSync(published, { recursive: true, force: true });
  mkdirSync(published, { recursive: true });
  cpSync(join(root, "web", "public"), published, { recursive: true });

  const pyodide = publish("pyodide", [
    ...PYODIDE_FILES.map((name) => join(pyodidePackage, name)),
    await compiledStandardLibrary(),
  ]);
  const groups = JSON.parse(run(python, ["scripts/wheels.py"], { stdio: ["ignore", "pipe", "inherit"] }));
  const wheels = Object.fromEntries(
    Object.entries(groups).map(([group, files]) => [
      group,
      files.map((file) => publish("wheels", [file]) + basename(file)),
    ]),
  );
  writeFileSync(join(root, "build", "runtime.json"), JSON.stringify({ pyodide, wheels }, null, 2));
}
