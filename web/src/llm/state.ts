// What the page knows of models. store.ts changes it.

import { signal } from "@preact/signals";
import type { Model } from "./catalogue";
import type { ModelError } from "./errors";
import type { Stored } from "./files";
import type { EngineHandle } from "./handle";

export interface ListedModel extends Model {
  stored: Stored;
  /** Why this device cannot run it. */
  obstacle: string | null;
}

type ModelStatus =
  | { phase: "checking" }
  | { phase: "unsupported"; error: ModelError }
  | { phase: "idle" }
  | { phase: "asking"; agree(): void }
  | { phase: "downloading"; bytes: number; total: number }
  | { phase: "starting" }
  | { phase: "ready"; engine: EngineHandle }
  | { phase: "failed"; error: ModelError };

export const modelStatus = signal<ModelStatus>({ phase: "checking" });
export const models = signal<ListedModel[]>([]);
export const selectedId = signal<string | null>(null);
/** What is wrong with the host's models.json. */
export const hostMistake = signal<string | null>(null);

export function loadedEngine(): EngineHandle | undefined {
  const status = modelStatus.peek();
  return status.phase === "ready" ? status.engine : undefined;
}
