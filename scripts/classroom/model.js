// Finds the model that a teacher chose, and checks it while there is still time to fetch what it lacks.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { downloadModel } from "../download-model.js";
import { root } from "../setup.js";

/** `choice` is a folder, or a `model_id` in WebLLM's catalogue. */
export async function findModel(choice, from) {
  const given = resolve(from, choice);
  if (existsSync(given)) {
    const model = readModelFolder(given);
    const precision = model.config.quantization ?? "";
    const name = basename(given);
    // The page tells from the id whether a model needs half precision.
    const id = name.includes(precision) ? name : `${name}-${precision}`;
    return { ...model, record: { model_id: id.replace(/[^\w.-]/g, "-") } };
  }
  const { prebuiltAppConfig } = await import("@mlc-ai/web-llm");
  const record = prebuiltAppConfig.model_list.find(({ model_id }) => model_id === choice);
  if (!record) {
    throw new Error(
      `"${choice}" is neither a folder nor the id of a WebLLM model, such as Qwen3-1.7B-q4f32_1-MLC.`,
    );
  }
  const folder = join(root, "build", "models", choice);
  await downloadModel(record, folder);
  return { ...readModelFolder(folder), record };
}

function readModelFolder(folder) {
  const libraries = readdirSync(folder).filter((name) => name.endsWith(".wasm"));
  if (libraries.length !== 1) {
    throw new Error(`${folder} must hold one model library (.wasm), but it holds ${libraries.length}.`);
  }
  const files = existsSync(join(folder, "resolve/main")) ? join(folder, "resolve/main") : folder;
  function existing(name) {
    if (!existsSync(join(files, name))) throw new Error(`${files} lacks ${name}.`);
    return join(files, name);
  }
  const json = (name) => JSON.parse(readFileSync(existing(name), "utf8"));

  const config = json("mlc-chat-config.json");
  const tokenizer = config.tokenizer_files.includes("tokenizer.json") ? "tokenizer.json" : "tokenizer.model";
  const weights = json("tensor-cache.json").records;
  for (const { dataPath, nbytes } of weights) {
    const { size } = statSync(existing(dataPath));
    if (size !== nbytes)
      throw new Error(`${join(files, dataPath)} has ${size} bytes, but should have ${nbytes}.`);
  }
  const names = ["mlc-chat-config.json", "tensor-cache.json", tokenizer, ...weights.map((w) => w.dataPath)];
  return { config, library: join(folder, libraries[0]), files: names.map(existing) };
}
