import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { downloadModel } from "../../scripts/download-model.js";

const PUBLISHED = "SmolLM2-135M-Instruct-q0f32-MLC";

/** POCKETJUDGE_TEST_MODEL, else WebLLM's published SmolLM2-135M, which is downloaded once. */
export async function testModel() {
  const given = process.env.POCKETJUDGE_TEST_MODEL;
  const folder = resolve(given || "build/test-model");
  if (!given) {
    const { prebuiltAppConfig } = await import("@mlc-ai/web-llm");
    const record = prebuiltAppConfig.model_list.find(({ model_id }) => model_id === PUBLISHED);
    // Done here, so that the browser needs no other host.
    await downloadModel(record, folder);
  }
  const library = existsSync(folder) && readdirSync(folder).find((name) => name.endsWith(".wasm"));
  if (!library || !existsSync(join(folder, "resolve/main/mlc-chat-config.json"))) {
    throw new Error(`${folder} must hold a model library (.wasm), and the model's files in resolve/main/.`);
  }
  return { folder, library };
}
