import { expose } from "comlink";
import { engineCall } from "../llm/port";
import { bootPython } from "./boot";

const started = bootPython().then(({ pyodide, install }) => ({
  pyodide,
  install,
  dispatch: pyodide.pyimport("pocketjudge.browser.dispatch"),
}));

const api = {
  async ready() {
    await started;
  },

  async request(id: number, kind: string, payload: string, engine?: MessagePort): Promise<string> {
    const { dispatch, install } = await started;
    const response = await dispatch.respond(id, kind, payload, {
      install,
      progress: (event: string) => self.postMessage({ progressOf: id, event }),
      call_engine: engineCall(engine),
    });
    engine?.close();
    return response;
  },

  async stop(id: number) {
    (await started).dispatch.stop(id);
  },
};

export type PythonWorker = typeof api;
expose(api);
