import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

/** Saves a WebLLM model record's files as a model folder. Files that are already there are kept. */
export async function downloadModel(record, folder) {
  async function save(url, path) {
    if (existsSync(path)) return path;
    console.log(`Downloading ${url}`);
    const response = await fetch(url).catch((error) => {
      throw new Error(`Could not reach ${url}: ${error.cause?.message ?? error.message}`);
    });
    if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
    mkdirSync(dirname(path), { recursive: true });
    await writeFile(`${path}.part`, response.body);
    renameSync(`${path}.part`, path);
    return path;
  }
  const file = (name) => save(`${record.model}/resolve/main/${name}`, join(folder, "resolve/main", name));
  const json = async (name) => JSON.parse(readFileSync(await file(name), "utf8"));

  await save(record.model_lib, join(folder, "library.wasm"));
  const { tokenizer_files } = await json("mlc-chat-config.json");
  await file(tokenizer_files.includes("tokenizer.json") ? "tokenizer.json" : "tokenizer.model");
  for (const { dataPath } of (await json("tensor-cache.json")).records) await file(dataPath);
}
