/** The models on offer: the host's own from models.json, then a short list from WebLLM's catalogue. */

import type { ModelRecord } from "@mlc-ai/web-llm";

export interface Model {
  id: string;
  name: string;
  record: ModelRecord;
  hosted: boolean;
  needsF16: boolean;
  downloadBytes: number | null;
  memoryBytes: number;
  /** The largest single tensor. */
  bufferBytes: number;
}

// Repeated here, and checked by a test, so that listing models does not load WebLLM's bundle.
const LIBRARIES =
  "https://raw.githubusercontent.com/mlc-ai/binary-mlc-llm-libs/main/web-llm-models/v0_2_86/base";

// Best first. `embedding` is vocabulary times width; `memory` is WebLLM's figure in MB at each precision.
const SHORT_LIST = [
  { name: "Qwen3 4B", stem: "Qwen3-4B", weights: 4.02e9, embedding: 151936 * 2560, memory: [3432, 4328] },
  {
    name: "Llama 3.2 3B",
    stem: "Llama-3.2-3B-Instruct",
    weights: 3.21e9,
    embedding: 128256 * 3072,
    memory: [2264, 2952],
  },
  { name: "Qwen3 1.7B", stem: "Qwen3-1.7B", weights: 1.72e9, embedding: 151936 * 2048, memory: [2037, 2635] },
  { name: "Qwen3 0.6B", stem: "Qwen3-0.6B", weights: 0.6e9, embedding: 151936 * 1024, memory: [1403, 1925] },
];

// Four bits a weight, and a 16-bit scale for every 32.
const BYTES_A_WEIGHT = 4.5 / 8;

export const CATALOGUE: Model[] = SHORT_LIST.flatMap(({ name, stem, weights, embedding, memory }) =>
  memory.map((megabytes, precision) => {
    const needsF16 = precision === 0;
    const build = `${stem}-${needsF16 ? "q4f16_1" : "q4f32_1"}`;
    const record = {
      model_id: `${build}-MLC`,
      model: `https://huggingface.co/mlc-ai/${build}-MLC`,
      model_lib: `${LIBRARIES}/${build}_cs1k-webgpu.wasm`,
      overrides: { context_window_size: 4096 },
    };
    return {
      id: record.model_id,
      name,
      record,
      hosted: false,
      needsF16,
      downloadBytes: weights * BYTES_A_WEIGHT,
      memoryBytes: megabytes * 2 ** 20,
      bufferBytes: embedding / 2,
    };
  }),
);
