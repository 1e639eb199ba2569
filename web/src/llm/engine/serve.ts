/** The worker's side of the bridge: an engine, and the record of which tokens its cache holds. */

import type { ModelRecord } from "@mlc-ai/web-llm";
import { expose } from "comlink";
import type { ChatRequest, Engine, Message, OnText, Read, ReadRequest } from "../protocol";

export class EngineServer {
  readonly #engine: Engine;
  #cached: number[] = [];
  #interrupted = false;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  load(record: ModelRecord, onLost: () => void) {
    return this.#engine.load(record, () => onLost());
  }

  render(messages: Message[]) {
    return this.#engine.render(messages);
  }

  encode(pieces: string[]) {
    return this.#engine.encode(pieces);
  }

  /** End the running `read` or `chat` after its current step. */
  interrupt() {
    this.#interrupted = true;
  }

  async read({ passes, restart }: ReadRequest): Promise<Read> {
    this.#interrupted = false;
    if (restart) this.#truncate(0);
    const read: Read = { logProbabilities: [], promptTokens: 0 };
    for (const { ids, keep, candidates } of passes) {
      const start = ids.slice(0, keep);
      if (start.every((id, position) => this.#cached[position] === id)) {
        this.#truncate(keep);
      } else {
        this.#truncate(0);
        await this.#forward(start, read);
      }
      if (this.#interrupted) break;
      read.logProbabilities.push(logSoftmax(await this.#forward(ids.slice(keep), read), candidates));
    }
    return read;
  }

  chat(request: ChatRequest, onText?: OnText) {
    this.#interrupted = false;
    this.#truncate(0);
    return this.#engine.chat(request, (text) => {
      onText?.(text);
      return !this.#interrupted;
    });
  }

  #truncate(length: number) {
    this.#engine.truncate(length);
    this.#cached.length = length;
  }

  async #forward(ids: number[], read: Read) {
    const logits = await this.#engine.forward(ids);
    this.#cached = this.#cached.concat(ids);
    read.promptTokens += ids.length;
    return logits;
  }
}

/** Done here so that a handful of numbers cross to Python, and not the whole vocabulary. */
function logSoftmax(logits: Float32Array, candidates: number[]): number[] {
  const top = logits.reduce((one, other) => Math.max(one, other));
  const logTotal = top + Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit - top), 0));
  if (!Number.isFinite(logTotal))
    throw new Error("its numbers overflowed on this GPU. Choose another model.");
  // JSON has no minus infinity.
  return candidates.map((id) => Math.max((logits[id] ?? -Infinity) - logTotal, -Number.MAX_VALUE));
}

export const serve = (engine: Engine) => expose(new EngineServer(engine));
