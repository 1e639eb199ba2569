// The page's side of the Python worker.

import { signal } from "@preact/signals";
import { type Remote, transfer, wrap } from "comlink";
import { loadedEngine } from "../llm/state";
import { confinedWorker } from "../workers/confined";
import { Outbound } from "../workers/Outbound";
import { type Kind, type Payload, type Progress, PythonError, type Response, type Result } from "./protocol";
import snapshotScript from "./snapshot.worker?worker&url";
import type { PythonWorker } from "./worker";
import script from "./worker?worker&url";

export const pythonState = signal<"off" | "starting" | "ready" | "crashed">("off");

// Python hears a stop only between steps, and one step can be endless, as a bad pattern is.
const STOP_PATIENCE_MS = 10_000;

const progressListeners = new Map<number, (event: string) => void>();
let nextId = 0;
let current: Connection | undefined;

class Connection {
  private readonly worker = confinedWorker(script, "python");
  private readonly remote = wrap<PythonWorker>(this.worker);
  private readonly waiting = new Set<(error: PythonError) => void>();
  private cause?: PythonError;

  constructor() {
    pythonState.value = "starting";
    this.worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.crash(event.message ?? "its script did not load");
    });
    this.worker.addEventListener("message", ({ data }) =>
      progressListeners.get(data.progressOf)?.(data.event),
    );
    this.remote.ready().then(
      () => {
        pythonState.value = "ready";
      },
      (error) => this.crash(error.message),
    );
  }

  /** Python answers its own errors in the protocol, so a call that throws means that it is beyond use. */
  call<T>(action: (remote: Remote<PythonWorker>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.cause) throw this.cause;
      this.waiting.add(reject);
      action(this.remote)
        .then(resolve, (error) => this.crash(error.message))
        .finally(() => this.waiting.delete(reject));
    });
  }

  async stop(id: number) {
    const giveUp = () => pythonState.value === "ready" && this.crash("it did not answer Stop");
    const timer = setTimeout(giveUp, STOP_PATIENCE_MS);
    // A crash is reported once, by the request itself.
    await this.call((remote) => remote.stop(id)).catch(() => {});
    clearTimeout(timer);
  }

  private crash(cause: string) {
    if (this.cause) return;
    this.worker.terminate();
    current = undefined;
    pythonState.value = "crashed";
    const reason = cause.trim().split("\n").at(-1);
    this.cause = new PythonError("crashed", `Python stopped (${reason}). Try again to restart it.`);
    for (const reject of this.waiting) reject(this.cause);
  }
}

/** The running worker, which is started if there is none. */
export function connectPython(): Connection {
  current ??= new Connection();
  return current;
}

/** Makes later starts quicker, in the background. */
export const keepSnapshot = () => void confinedWorker(snapshotScript, "snapshot");

interface RequestOptions<K extends Kind> {
  onProgress?: (event: Progress<K>) => void;
  /** Aborting cancels the request's task in Python, and the request fails with the code "stopped". */
  signal?: AbortSignal;
}

export async function request<K extends Kind>(
  kind: K,
  payload: Payload<K>,
  { onProgress, signal }: RequestOptions<K> = {},
): Promise<Result<K>> {
  if (signal?.aborted) throw new PythonError("stopped", "Stopped.");
  const python = connectPython();
  const id = nextId++;
  const stop = () => python.stop(id);
  signal?.addEventListener("abort", stop);
  progressListeners.set(id, (event) => onProgress?.(JSON.parse(event)));
  // Python has no way to another host but this, so a request that names no server can send nothing.
  const outbound = (payload as { server?: unknown } | null)?.server ? new Outbound() : undefined;
  const ended = new AbortController();
  try {
    // A request keeps the model that it began with, so that a run never changes judge midway.
    const ports = { engine: loadedEngine()?.connect(ended.signal), server: outbound?.connect() };
    const given = transfer(
      ports,
      Object.values(ports).filter((port) => port !== undefined),
    );
    const text = await python.call((remote) => remote.request(id, kind, JSON.stringify(payload), given));
    const response: Response<K> = JSON.parse(text);
    if ("error" in response) throw new PythonError(response.error.code, response.error.message);
    return response.result;
  } finally {
    // If Python died, this is what stops the work that it had asked for.
    ended.abort();
    outbound?.close();
    progressListeners.delete(id);
    signal?.removeEventListener("abort", stop);
  }
}
