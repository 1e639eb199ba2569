// What the rest of the page uses. A Python worker imports ./port instead.

export { ModelError } from "./errors";
export type { EngineHandle } from "./handle";
export { ModelPicker } from "./ModelPicker";
export { loadedEngine, modelStatus } from "./state";
export { ensureModel } from "./store";
