/**
 * A model in its worker. Requests from every Python worker pass through one queue here, on the page,
 * so each of them gets an answer even when the model's worker is ended under it.
 */

import type { ModelRecord } from "@mlc-ai/web-llm";
import { expose, proxy, wrap } from "comlink";
import { confinedWorker } from "../workers/confined";
import { until } from "../workers/until";
import type { EngineServer } from "./engine/serve";
import script from "./engine/webllm.worker?worker&url";
import { classify, deviceLost, ModelError } from "./errors";
import type { Call, Description, OnText, Request } from "./protocol";

export class EngineHandle {
  readonly #worker = confinedWorker(script, "webllm");
  readonly #server = wrap<EngineServer>(this.#worker);
  readonly #life = new AbortController();
  readonly #record: ModelRecord;
  #description: Description | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(record: ModelRecord) {
    this.#record = record;
    this.#worker.onerror = (event) => this.close(classify(event.message ?? "its worker did not start."));
  }

  get modelId(): string {
    return this.#record.model_id;
  }

  get isBusy(): boolean {
    return this.#waiting > 0;
  }

  /** Aborts, with a ModelError as its reason, when this handle can no longer be used. */
  get closed(): AbortSignal {
    return this.#life.signal;
  }

  async load(fingerprint: string): Promise<void> {
    const onLost = proxy(() => this.close(deviceLost()));
    const loaded = await this.#guard(this.#server.load(this.#record, onLost));
    this.#description = { ...loaded, id: this.modelId, loadId: crypto.randomUUID(), fingerprint };
  }

  /** A new port to transfer to a Python worker, where `engineCall` (port.ts) turns it into a `Call`. */
  connect(ended: AbortSignal): MessagePort {
    const { port1, port2 } = new MessageChannel();
    expose(this.caller(ended), port1);
    return port2;
  }

  /** A `Call` for use on the page itself. Whatever it has asked for is dropped when `ended` aborts. */
  caller(ended: AbortSignal): Call {
    let own = new AbortController();
    ended.addEventListener("abort", () => own.abort(stopped()));
    return async (json, onText) => {
      try {
        const request: Request | { kind: "interrupt" } = JSON.parse(json);
        if (request.kind !== "interrupt") {
          return JSON.stringify({ result: await this.#enqueue(request, onText, own.signal) });
        }
        own.abort(stopped());
        own = new AbortController();
        return JSON.stringify({ result: null });
      } catch (error) {
        const { code, message } = classify(error);
        return JSON.stringify({ error: { code, message } });
      }
    };
  }

  /** Free the GPU. Requests, waiting or still to come, fail with `reason`. */
  close(reason: ModelError): void {
    this.#worker.terminate();
    this.#life.abort(reason);
  }

  #enqueue(request: Request, onText: OnText | undefined, interrupted: AbortSignal): Promise<unknown> {
    // These leave the cache alone, so the next case is prepared while the GPU works.
    if (request.kind !== "read" && request.kind !== "chat") return this.#guard(this.#send(request));
    const stop = AbortSignal.any([this.closed, interrupted]);
    this.#waiting++;
    const turn = this.#queue.then(() => {
      stop.throwIfAborted();
      const interrupt = () => void this.#server.interrupt();
      stop.addEventListener("abort", interrupt);
      return this.#guard(this.#send(request, onText)).finally(() =>
        stop.removeEventListener("abort", interrupt),
      );
    });
    // The caller hears of a stop at once, while the next request waits for the engine's step to end.
    this.#queue = turn.catch(() => undefined).then(() => this.#waiting--);
    return until(stop, turn);
  }

  async #send(request: Request, onText?: OnText): Promise<unknown> {
    switch (request.kind) {
      case "describe":
        return this.#description;
      case "render":
        return this.#server.render(request.messages);
      case "encode":
        return this.#server.encode(request.pieces);
      case "read":
        return this.#server.read(request);
      case "chat":
        return this.#server.chat(request, onText && proxy((text: string) => onText(text)));
    }
  }

  /** After any failure but a refused prompt the engine's cache is in doubt, so it is not used again. */
  async #guard<T>(work: Promise<T>): Promise<T> {
    try {
      return await until(this.closed, work);
    } catch (thrown) {
      const error = classify(thrown);
      if (error.code !== "prompt") this.close(error);
      throw error;
    }
  }
}

const stopped = () => new ModelError("cancelled", "Stopped.");
