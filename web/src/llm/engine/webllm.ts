/** The real engine. */

import { MLCEngine, type ModelRecord } from "@mlc-ai/web-llm";
import { cachedFile, modelFiles } from "../files";
import type { ChatRequest, Engine, Message, Written } from "../protocol";
import { Pipeline, watchDevices } from "./internals";

export class WebLLMEngine implements Engine {
  #engine!: MLCEngine;
  #pipeline!: Pipeline;

  async load(record: ModelRecord, onLost: () => void) {
    watchDevices(onLost);
    const files = modelFiles(record);
    // WebLLM would fetch a library on localhost afresh each time, which fails offline.
    const library = await cachedFile(files.library);
    const model_lib = library ? URL.createObjectURL(library) : record.model_lib;
    this.#engine = new MLCEngine({
      appConfig: { model_list: [{ ...record, model_lib }] },
      logLevel: "ERROR",
    });
    await this.#engine.reload(record.model_id);
    this.#pipeline = new Pipeline(this.#engine, record.model_id);
    const { context_window_size, sliding_window_size } = this.#pipeline.config;
    return {
      // Text that has slid out of a window is as good as cut, so a sliding window is a limit too.
      window: Math.max(context_window_size, sliding_window_size),
      controlTokens: await controlTokens(await cachedFile(files.inFolder("tokenizer.json"))),
      canRollBack: this.#pipeline.canRollBack,
    };
  }

  render = (messages: Message[]) => this.#pipeline.render(messages);
  encode = (pieces: string[]) => this.#pipeline.encode(pieces);
  truncate = (length: number) => this.#pipeline.truncate(length);
  forward = (ids: number[]) => this.#pipeline.forward(ids);

  async chat({ messages, maxTokens, grammar }: ChatRequest, onText: (text: string) => boolean) {
    const opening = this.#pipeline.replyOpening;
    const chunks = await this.#engine.chat.completions.create({
      messages: this.#pipeline.literal(messages),
      stream: true,
      stream_options: { include_usage: true },
      // WebLLM counts the opening as part of the reply.
      max_tokens: maxTokens + this.#pipeline.countTokens(opening),
      temperature: 0,
      // A model's own penalties would push each score away from the one before it.
      repetition_penalty: 1,
      frequency_penalty: 0,
      presence_penalty: 0,
      ...(grammar && { response_format: { type: "grammar", grammar } }),
      ...(opening && { extra_body: { enable_thinking: false } }),
    });
    const written: Written = { text: "", cutShort: true, promptTokens: 0, completionTokens: 0 };
    let reply = "";
    for await (const { choices, usage } of chunks) {
      reply += choices[0]?.delta.content ?? "";
      written.text = reply.startsWith(opening) ? reply.slice(opening.length) : reply;
      if (choices[0]?.finish_reason === "stop") written.cutShort = false;
      written.promptTokens = usage?.prompt_tokens ?? 0;
      written.completionTokens = usage?.completion_tokens ?? 0;
      // Leaving the loop ends the reply. `interruptGenerate` leaves a flag set that can empty later replies.
      if (!onText(written.text)) break;
    }
    return written;
  }
}

/** A model with only a SentencePiece file has none that text can spell. */
async function controlTokens(tokenizer: Blob | undefined): Promise<string[]> {
  if (!tokenizer) return [];
  const added: { content: string; special: boolean }[] =
    JSON.parse(await tokenizer.text()).added_tokens ?? [];
  return added.filter((token) => token.special).map((token) => token.content);
}
