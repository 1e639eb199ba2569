import { expose } from "comlink";
import { bootPython } from "./boot";

const started = bootPython().then(({ pyodide, install }) => ({
  pyodide,
  install,
  dispatch: pyodide.pyimport("pocketjudge.browser.dispatch"),
}));

/** Replaced when the page connects a model. */
const callEngine = async (_request: string): Promise<string> => {
  throw new Error("No model is connected.");
};

const api = {
  async ready() {
    await started;
  },

  async request(id: number, kind: string, payload: string): Promise<string> {
    const { dispatch, install } = await started;
    return dispatch.respond(id, kind, payload, {
      install,
      progress: (event: string) => self.postMessage({ progressOf: id, event }),
      call_engine: (request: string) => callEngine(request),
    });
  },

  async stop(id: number) {
    (await started).dispatch.stop(id);
  },
};

export type PythonWorker = typeof api;
expose(api);
