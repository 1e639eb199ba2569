/**
 * Fill the cache before WebLLM looks in it. WebLLM's own download keeps whatever comes with status 200,
 * such as a Wi-Fi sign-in page, and reports progress only between files.
 */

import type { ModelRecord } from "@mlc-ai/web-llm";
import { freeStorage } from "./device";
import { ModelError } from "./errors";
import { cachedFile, type ModelFile, modelFiles, totalBytes } from "./files";

const PARALLEL_DOWNLOADS = 4;

export function formatBytes(bytes: number): string {
  const [amount, unit] = bytes < 1e9 ? [bytes / 1e6, "MB"] : [bytes / 1e9, "GB"];
  return `${Number(amount.toFixed(unit === "GB" ? 2 : amount < 10 ? 1 : 0))} ${unit}`;
}

/** Returns a digest of the model's configuration and list of weights. Finished files survive a failure. */
export async function download(
  record: ModelRecord,
  signal: AbortSignal,
  onProgress: (bytes: number, total: number) => void,
): Promise<string> {
  const files = modelFiles(record);
  const config = await (await obtain(files.config, signal)).text();
  const index = await (await obtain(files.index, signal)).text();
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
  const work = async () => {
    for (let file = queue.shift(); file; file = queue.shift()) {
      const counted = file.bytes !== undefined;
      await obtain(file, AbortSignal.any([signal, failure.signal]), (bytes) => {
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
      "Delete a downloaded model, free some disk space, leave private browsing, or choose a smaller model.",
  );
}

async function obtain(
  file: ModelFile,
  signal: AbortSignal,
  onBytes?: (bytes: number) => void,
): Promise<Blob> {
  const copy = await soundCopy(file);
  if (copy) return copy;
  const failed = (why: string) => new ModelError("download", `Could not download ${file.url}: ${why}`);
  const unreachable = (): never => {
    signal.throwIfAborted();
    throw failed("the connection failed. Check it and try again; finished files are kept.");
  };
  // The HTTP cache could hand a bad answer back on the retry, and would store the weights twice.
  const response = await fetch(file.url, { signal, cache: "no-store" }).catch(unreachable);
  if (!response.ok || !response.body) throw failed(`the server answered ${response.status}.`);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      onBytes?.(chunk.length);
      next.enqueue(chunk);
    },
  });
  const blob = new Blob([
    await new Response(response.body.pipeThrough(counter)).arrayBuffer().catch(unreachable),
  ]);
  if (!(await isSound(file, blob))) {
    throw failed("something else came in its place, such as a network's sign-in page. Try again.");
  }
  await (await caches.open(file.cache)).put(file.url, new Response(blob));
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
