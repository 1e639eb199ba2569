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

const compilerSource = readFileSync(join(root, "scripts", "compile_archive.py"), "utf8");
let compiler;

/** Only the same Python can write its bytecode, so Pyodide itself compiles each archive, once. */
async function compiled(archive) {
  const content = readFileSync(archive);
  const compilerVersion = digest(compilerSource, readFileSync(join(pyodidePackage, "package.json")));
  const folder = join(root, "build", "bytecode", basename(archive));
  const path = join(folder, digest(compilerVersion, content), basename(archive));
  if (!existsSync(path)) {
    console.log(`Compiling ${basename(archive)}`);
    compiler ??= await (await import("pyodide")).loadPyodide();
    compiler.FS.writeFile("/tmp/original.zip", content);
    compiler.runPython(`${compilerSource}\ncompile_archive("/tmp/original.zip", "/tmp/compiled.zip")`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, compiler.FS.readFile("/tmp/compiled.zip"));
  }
  return path;
}

export async function layOutRuntime() {
  rmSync(published, { recursive: true, force: true });
  mkdirSync(published, { recursive: true });
  cpSync(join(root, "web", "public"), published, { recursive: true });

  const pyodide = publish("pyodide", [
    ...PYODIDE_FILES.map((name) => join(pyodidePackage, name)),
    await compiled(join(pyodidePackage, "python_stdlib.zip")),
  ]);
  const groups = JSON.parse(run(python, ["scripts/wheels.py"], { stdio: ["ignore", "pipe", "inherit"] }));
  const wheels = {};
  for (const [group, files] of Object.entries(groups)) {
    wheels[group] = [];
    for (const file of files) wheels[group].push(publish("wheels", [await compiled(file)]) + basename(file));
  }
  writeFileSync(join(root, "build", "runtime.json"), JSON.stringify({ pyodide, wheels }, null, 2));
}
