import { ensureModel, ModelError } from "../llm";

const showPicker = () =>
  requestAnimationFrame(() => document.querySelector(".model-picker")?.scrollIntoView({ block: "nearest" }));

/** Whether the chosen model is now loaded. If not, `<ModelPicker>` is already saying why. */
export async function modelLoaded(signal: AbortSignal): Promise<boolean> {
  showPicker();
  try {
    await ensureModel(signal);
    return true;
  } catch (error) {
    showPicker();
    if (error instanceof ModelError) return false;
    throw error;
  }
}
