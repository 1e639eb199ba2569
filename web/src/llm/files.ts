/** A model's files in the browser's cache, under the names where WebLLM 0.2.86 looks for them. */

import type { ModelRecord } from "@mlc-ai/web-llm";

export interface ModelFile {
  cache: "webllm/config" | "webllm/wasm" | "webllm/model";
  url: string;
  /** Known for weights only. */
  bytes?: number;
}

interface WeightIndex {
  records: { dataPath: string; nbytes: number }[];
}

export function modelFiles(record: ModelRecord) {
  const base = record.model.replace(/\/?$/, "/");
  const folder = /.+\/resolve\/.+\//.test(base) ? base : `${base}resolve/main/`;
  const inFolder = (name: string): ModelFile => ({ cache: "webllm/model", url: new URL(name, folder).href });
  const configuration = (name: string): ModelFile => ({ ...inFolder(name), cache: "webllm/config" });
  return {
    folder: new URL(folder).href,
    inFolder,
    config: configuration("mlc-chat-config.json"),
    library: { cache: "webllm/wasm", url: record.model_lib } as ModelFile,
    index: inFolder("tensor-cache.json"),
    weights: (index: WeightIndex): ModelFile[] =>
      index.records.map(({ dataPath, nbytes }) => ({ ...inFolder(dataPath), bytes: nbytes })),
  };
}

export const totalBytes = (files: ModelFile[]) => files.reduce((sum, file) => sum + (file.bytes ?? 0), 0);

export async function cachedFile(file: ModelFile): Promise<Blob | undefined> {
  return (await caches.match(file.url, { cacheName: file.cache }))?.blob();
}

export type Stored = "none" | "part" | "all";

export async function storedState(record: ModelRecord): Promise<Stored> {
  const files = modelFiles(record);
  const index = await cachedFile(files.index);
  if (!index) return "none";
  const held = new Set((await (await caches.open(files.index.cache)).keys()).map((request) => request.url));
  // An index that does not parse is replaced by the next download.
  const weights = await new Response(index).json().then(files.weights, () => []);
  const found = weights.filter((file) => held.has(file.url)).length;
  if (found === 0) return "none";
  return found === weights.length ? "all" : "part";
}

/** Works offline and on half a download, unlike WebLLM's own, which fetches the index to delete it. */
export async function deleteFiles(record: ModelRecord): Promise<void> {
  const files = modelFiles(record);
  for (const name of [files.config.cache, files.index.cache]) {
    const cache = await caches.open(name);
    const own = (await cache.keys()).filter((request) => request.url.startsWith(files.folder));
    await Promise.all(own.map((request) => cache.delete(request)));
  }
  await (await caches.open(files.library.cache)).delete(files.library.url);
}
