/** The models that this site's host lists in a models.json beside the page. */

import type { ModelRecord } from "@mlc-ai/web-llm";
import type { Model } from "./catalogue";
import { modelFiles, totalBytes } from "./files";

const CACHE = "pocketjudge-models-v1";
// A network that is connected but leads nowhere must not hold up a downloaded model.
const PATIENCE_MS = 5000;

/** Throws if the file is there but faulty. */
export async function hostedModels(): Promise<Model[]> {
  const address = new URL("models.json", document.baseURI);
  const text = await fetchOrRecall(address.href);
  if (text === undefined) return [];
  const records: unknown = JSON.parse(text)?.model_list;
  if (!Array.isArray(records)) throw new Error('it needs a list named "model_list"');
  return Promise.all(records.map((record) => toModel(record, address)));
}

async function toModel(listed: ModelRecord, address: URL): Promise<Model> {
  for (const field of ["model_id", "model", "model_lib"] as const) {
    if (typeof listed?.[field] !== "string") throw new Error(`a model has no "${field}"`);
  }
  const record = {
    ...listed,
    model: new URL(listed.model, address).href,
    model_lib: new URL(listed.model_lib, address).href,
  };
  return {
    id: record.model_id,
    name: record.model_id,
    record,
    hosted: true,
    // Most half-precision records say so only in their names.
    needsF16: /q\df16/.test(record.model_id) || (record.required_features ?? []).includes("shader-f16"),
    downloadBytes: await downloadBytes(record).catch(() => null),
    memoryBytes: (record.vram_required_MB ?? 0) * 2 ** 20,
    bufferBytes: record.buffer_size_required_bytes ?? 0,
  };
}

async function downloadBytes(record: ModelRecord): Promise<number | null> {
  const files = modelFiles(record);
  // Another host hears nothing until its model is chosen.
  if (new URL(files.index.url).origin !== location.origin) return null;
  const index = await fetchOrRecall(files.index.url);
  return index === undefined ? null : totalBytes(files.weights(JSON.parse(index)));
}

/** The host's copy, or the last one seen when the host cannot be reached. */
async function fetchOrRecall(url: string): Promise<string | undefined> {
  // Full storage may refuse even an empty cache.
  const cache = await caches.open(CACHE).catch(() => undefined);
  const recalled = await (await cache?.match(url))?.text();
  try {
    const signal = recalled === undefined ? null : AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(url, { cache: "no-cache", signal });
    const text = await response.text();
    if (response.status === 404) {
      await cache?.delete(url);
      return undefined;
    }
    // Some hosts answer with their home page for any file that they lack.
    if (!response.ok || text.trimStart().startsWith("<")) return recalled;
    await cache?.put(url, new Response(text)).catch(() => undefined);
    return text;
  } catch {
    return recalled;
  }
}
