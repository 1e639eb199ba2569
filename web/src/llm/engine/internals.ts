/** Every use of WebLLM's private objects. Written for 0.2.86: run the live tests when that changes. */

import type { ChatOptions, MLCEngine } from "@mlc-ai/web-llm";
import type { Message } from "../protocol";

type ChatConfig = Required<ChatOptions>;

interface Conversation {
  config: ChatConfig["conv_template"];
  override_system_message?: string;
  appendMessage(role: string, content: string): void;
  appendReplyHeader(role: string): void;
  appendEmptyThinkingReplyHeader(role: string, block: string): void;
  getPromptArray(config: ChatConfig): string[];
}

interface Tensor {
  toArray(): Float32Array;
  dispose(): void;
}

interface RawPipeline {
  config: ChatConfig;
  conversation: Conversation;
  tokenizer: { encode(text: string): Int32Array };
  tvm: {
    withNewScope<T>(action: () => T): T;
    getGlobalFunc(name: string): (...values: unknown[]) => unknown;
    scalar(value: number, type: string): unknown;
  };
  device: { sync(): Promise<void> };
  kvCache: unknown;
  kvStateKind: string;
  filledKVCacheLength: number;
  resetChat(): void;
  forwardKnownTokens(ids: number[], isPrefill: boolean): Promise<Tensor>;
  updateLogitsOnCPU(logits: Tensor): Tensor;
}

const EMPTY_THINKING = "<think>\n\n</think>\n\n";
const FUNCTION_PLACEHOLDER = "{function_string}";

export class Pipeline {
  readonly #raw: RawPipeline;
  /** What WebLLM puts at the start of a reply to keep a reasoning model from reasoning, if this is one. */
  readonly replyOpening: string;

  constructor(engine: MLCEngine, modelId: string) {
    const { loadedModelIdToPipeline } = engine as unknown as Record<string, Map<string, RawPipeline>>;
    const raw = loadedModelIdToPipeline?.get(modelId);
    if (!raw) throw new Error("WebLLM did not finish loading it.");
    this.#raw = raw;
    this.replyOpening = this.countTokens("<think>") === 1 ? EMPTY_THINKING : "";
  }

  get config(): ChatConfig {
    return this.#raw.config;
  }

  /** Recurrent state and sliding windows forget what a rollback would need. */
  get canRollBack(): boolean {
    return this.#raw.kvStateKind === "kv_cache" && this.config.sliding_window_size === -1;
  }

  countTokens(text: string): number {
    return this.#raw.tokenizer.encode(text).length;
  }

  /**
   * WebLLM fills its templates with String.replace, which would expand "$&" and halve "$$" in a
   * message, and then deletes one function placeholder. This offsets both.
   */
  literal(messages: Message[]): Message[] {
    const templates: Partial<Record<string, string>> = this.#raw.conversation.config.role_templates ?? {};
    return messages.map(({ role, content }) => {
      if (role !== "system" && templates[role] === undefined) return { role, content };
      const text = content.replaceAll("$", "$$$$");
      return { role, content: role === "system" ? text : text.replace(FUNCTION_PLACEHOLDER, "$&$&") };
    });
  }

  /** The pieces of text that a chat request with these messages would encode. */
  render(messages: Message[]): string[] {
    const current = this.#raw.conversation;
    const conversation = new (current.constructor as new (config: unknown) => Conversation)(current.config);
    for (const { role, content } of this.literal(messages)) {
      if (role === "system") conversation.override_system_message = content;
      else conversation.appendMessage(role, content);
    }
    if (this.replyOpening) conversation.appendEmptyThinkingReplyHeader("assistant", this.replyOpening);
    else conversation.appendReplyHeader("assistant");
    return conversation.getPromptArray(this.config);
  }

  encode(pieces: string[]): number[] {
    const prefix = this.#raw.conversation.config.system_prefix_token_ids ?? [];
    return prefix.concat(pieces.flatMap((piece) => Array.from(this.#raw.tokenizer.encode(piece))));
  }

  truncate(length: number): void {
    const { tvm, kvCache, filledKVCacheLength } = this.#raw;
    if (length === 0) {
      this.#raw.resetChat();
    } else if (length < filledKVCacheLength) {
      tvm.withNewScope(() => {
        const pop = tvm.getGlobalFunc("vm.builtin.kv_state_popn");
        pop(kvCache, tvm.scalar(0, "int64"), tvm.scalar(filledKVCacheLength - length, "int32"));
      });
      this.#raw.filledKVCacheLength = length;
    }
  }

  /** Unlike the public `forwardTokensAndSample`, this does not sort the vocabulary to sample from it. */
  async forward(ids: number[]): Promise<Float32Array> {
    const logits = await this.#raw.forwardKnownTokens(ids, true);
    const copy = this.#raw.tvm.withNewScope(() => this.#raw.updateLogitsOnCPU(logits));
    await this.#raw.device.sync();
    logits.dispose();
    return copy.toArray().subarray(0, this.config.vocab_size);
  }
}

/** WebLLM only logs the loss of its device, and a step in progress may then never end. */
export function watchDevices(onLost: () => void): void {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    void device.lost.then(onLost);
    return device;
  };
}
