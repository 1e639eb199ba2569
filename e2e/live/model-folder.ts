import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";

const PUBLISHED = "SmolLM2-135M-Instruct-q0f32-MLC";

/** POCKETJUDGE_TEST_MODEL, else WebLLM's published SmolLM2-135M, which is downloaded once. */
export async function testModel() {
  const given = process.env.POCKETJUDGE_TEST_MODEL;
  const folder = resolve(given || "build/test-model");
  if (!given) {
    const { prebuiltAppConfig } = await import("@mlc-ai/web-llm");
    const record = prebuiltAppConfig.model_list.find(({ model_id }) => model_id === PUBLISHED);
    await downloadModel(record, folder);
  }
  const library = existsSync(folder) && readdirSync(folder).find((name) => name.endsWith(".wasm"));
  if (!library || !existsSync(join(folder, "resolve/main/mlc-chat-config.json"))) {
    throw new Error(`${folder} must hold a model library (.wasm), and the model's files in resolve/main/.`);
  }
  return { folder, library };
}

/** Done here, so that the browser needs no other host. */
export async function downloadModel(record, folder: string) {
  async function save(url: string, path: string) {
    if (existsSync(path)) return path;
    console.log(`Downloading ${url}`);
    const response = await fetch(url);
    if (!response.ok)
      throw new Error(`${url} answered ${response.status}. Set POCKETJUDGE_TEST_MODEL instead.`);
    mkdirSync(dirname(path), { recursive: true });
    await writeFile(`${path}.part`, response.body);
    renameSync(`${path}.part`, path);
    return path;
  }
  const file = (name: string) =>
    save(`${record.model}/resolve/main/${name}`, join(folder, "resolve/main", name));
  await save(record.model_lib, join(folder, "library.wasm"));
  await file("mlc-chat-config.json");
  await file("tokenizer.json");
  const { records } = JSON.parse(readFileSync(await file("tensor-cache.json"), "utf8"));
  for (const { dataPath } of records) await file(dataPath);
}
