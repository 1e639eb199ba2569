import { ensureModel, ModelError } from "../llm";

/** Whether the chosen model is now loaded. If not, `<ModelPicker>` is already saying why. */
export async function modelLoaded(signal: AbortSignal): Promise<boolean> {
  try {
    await ensureModel(signal);
    return true;
  } catch (error) {
    if (error instanceof ModelError) return false;
    throw error;
  }
}
