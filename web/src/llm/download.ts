/**
 * Fill the cache before WebLLM looks in it. WebLLM's own download keeps whatever comes with status 200,
 * such as a Wi-Fi sign-in page, and reports progress only between files.
 */

import type { ModelRecord } from "@mlc-ai/web-llm";
import { Outbound } from "../workers/Outbound";
import { freeStorage } from "./device";
import { MAKE_ROOM, ModelError } from "./errors";
import { cachedFile, type ModelFile, modelFiles, totalBytes } from "./files";

const PARALLEL_DOWNLOADS = 4;

type OnProgress = (bytes: number, total: number) => void;

export function formatBytes(bytes: number): string {
  const [amount, unit] = bytes < 1e9 ? [bytes / 1e6, "MB"] : [bytes / 1e9, "GB"];
  return `${Number(amount.toFixed(unit === "GB" ? 2 : amount < 10 ? 1 : 0))} ${unit}`;
}

/** Returns a digest of the model's configuration and list of weights. Finished files survive a failure. */
export async function download(
  record: ModelRecord,
  signal: AbortSignal,
  onProgress: OnProgress,
): Promise<string> {
  signal.throwIfAborted();
  const outbound = new Outbound();
  signal.addEventListener("abort", () => outbound.close(signal.reason));
  try {
    return await fillCache(record, outbound, onProgress);
  } finally {
    outbound.close();
  }
}

async function fillCache(record: ModelRecord, outbound: Outbound, onProgress: OnProgress) {
  const files = modelFiles(record);
  const config = await (await obtain(files.config, outbound)).text();
  const index = await (await obtain(files.index, outbound)).text();
  const weights = files.weights(JSON.parse(index));
  const total = totalBytes(weights);
  const missing: ModelFile[] = [];
  for (const file of weights) if (!(await soundCopy(file))) missing.push(file);

  let done = total - totalBytes(missing);
  const free = await freeStorage();
  if (free !== null && total - done > free) throw noRoom(total, free + done);
  // Otherwise the browser may clear the model to make room, which is found out only when offline.
  if (missing.length > 0) void navigator.storage.persist?.();

  const tokenizers: string[] = JSON.parse(config).tokenizer_files;
  const tokenizer = files.inFolder(
    tokenizers.includes("tokenizer.json") ? "tokenizer.json" : "tokenizer.model",
  );
  const queue = [files.library, tokenizer, ...missing];
  let kept = done;
  const failure = new AbortController();
  failure.signal.onabort = () => outbound.close();
  const work = async () => {
    for (let file = queue.shift(); file; file = queue.shift()) {
      const counted = file.bytes !== undefined;
      await obtain(file, outbound, (bytes) => {
        if (counted) done += bytes;
        onProgress(done, total);
      });
      kept += file.bytes ?? 0;
    }
  };
  await Promise.all(
    Array.from({ length: PARALLEL_DOWNLOADS }, () => work().catch((error) => failure.abort(error))),
  );
  if (failure.signal.aborted) {
    // The browser's estimate has just proved wrong, so report what really fitted.
    throw failure.signal.reason?.name === "QuotaExceededError" ? noRoom(total, kept) : failure.signal.reason;
  }
  return digest(config + index);
}

function noRoom(needed: number, room: number): ModelError {
  return new ModelError(
    "storage",
    `This model needs ${formatBytes(needed)} of storage, and the browser has room for ${formatBytes(room)}. ` +
      MAKE_ROOM,
  );
}

async function obtain(file: ModelFile, outbound: Outbound, onBytes = (_count: number) => {}): Promise<Blob> {
  const copy = await soundCopy(file);
  if (copy) return copy;
  const failed = (why: string) => new ModelError("download", `Could not download ${file.url}: ${why}`);
  const content = await outbound.download(file.url, onBytes).catch((error) => {
    if (error instanceof ModelError) throw error;
    throw failed("the connection failed. Check it and try again; finished files are kept.");
  });
  if (typeof content === "number") throw failed(`the server answered ${content}.`);
  const blob = new Blob([content]);
  if (!(await isSound(file, blob))) {
    throw failed("something else came in its place, such as a network's sign-in page. Try again.");
  }
  const cache = await caches.open(file.cache);
  // One at a time: files that are stored at once are each checked against the same free space.
  await navigator.locks.request("pocketjudge-model-files", () => cache.put(file.url, new Response(blob)));
  return blob;
}

/** The cached copy, unless it is bad, in which case it is evicted. */
async function soundCopy(file: ModelFile): Promise<Blob | undefined> {
  const copy = await cachedFile(file);
  if (!copy || (await isSound(file, copy))) return copy;
  await (await caches.open(file.cache)).delete(file.url);
  return undefined;
}

async function isSound(file: ModelFile, blob: Blob): Promise<boolean> {
  if (file.bytes !== undefined) return blob.size === file.bytes;
  const start = (await blob.slice(0, 256).text()).trimStart();
  if (file.cache === "webllm/wasm") return start.startsWith("\0asm");
  return file.url.endsWith(".json") ? start.startsWith("{") : start !== "" && !start.startsWith("<");
}

async function digest(text: string): Promise<string> {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)), 0, 8);
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
