/** A Python worker's end of `EngineHandle.connect()`. */

import { proxy, wrap } from "comlink";
import type { Call } from "./protocol";

/** The `call` that `WebLLMJudge` takes. */
export function engineCall(port: MessagePort | undefined): Call {
  if (!port) return async () => JSON.stringify({ error: { code: "engine", message: "No model is loaded." } });
  const remote = wrap<Call>(port);
  return async (request, onText) => {
    // Pyodide frees a Python callback when the call ends, and text may still be on its way then.
    let listening = true;
    try {
      return await remote(request, onText && proxy((text: string) => void (listening && onText(text))));
    } finally {
      listening = false;
    }
  };
}
