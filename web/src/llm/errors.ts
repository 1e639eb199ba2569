/** Errors of the model, sorted by what the user can do about them. Each message is written for the user. */

type ModelErrorCode = "unsupported" | "cancelled" | "download" | "storage" | "device" | "prompt" | "engine";

export class ModelError extends Error {
  readonly code: ModelErrorCode;

  constructor(code: ModelErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export const MAKE_ROOM =
  "Delete a downloaded model, free some disk space, leave private browsing, or choose a smaller model.";

export const deviceLost = () =>
  new ModelError(
    "device",
    "The GPU stopped, most often because it ran out of memory. Choose a smaller model, " +
      "or close other tabs and load this one again. Finished rows are kept.",
  );

/** WebLLM's errors arrive from the worker as a name and a message only. */
export function classify(error: unknown): ModelError {
  if (error instanceof ModelError) return error;
  const { name, message } = error instanceof Error ? error : new Error(String(error));
  if (/DeviceLost|device (was |is )?lost|out of memory|allocation failed/i.test(`${name} ${message}`)) {
    return deviceLost();
  }
  if (name === "QuotaExceededError") {
    return new ModelError("storage", `This browser's storage is full. ${MAKE_ROOM}`);
  }
  if (name === "ContextWindowSizeExceededError") return new ModelError("prompt", message);
  return new ModelError("engine", `The model could not run: ${message}`);
}
