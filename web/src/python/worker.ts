import { expose } from "comlink";
import { engineCall } from "../llm/port";
import { bootPython } from "./boot";
import { fetchUntil } from "./fetch";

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
    const ended = new AbortController();
    const response = await dispatch.respond(id, kind, payload, {
      install,
      progress: (event: string) => self.postMessage({ progressOf: id, event }),
      call_engine: engineCall(engine),
      fetch: fetchUntil(ended.signal),
    });
    engine?.close();
    ended.abort();
    return response;
  },

  async stop(id: number) {
    (await started).dispatch.stop(id);
  },

  async writeFile(path: string, content: ArrayBuffer) {
    const { FS } = (await started).pyodide;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, new Uint8Array(content));
  },

  /** The file's size, and what it holds from `start` on. */
  async readFile(path: string, start: number) {
    const { FS } = (await started).pyodide;
    const size: number = FS.stat(path).size;
    const tail = new Uint8Array(Math.max(0, size - start));
    const stream = FS.open(path, "r");
    FS.read(stream, tail, 0, tail.length, start);
    FS.close(stream);
    return { size, tail: new Blob([tail]) };
  },

  async deleteFile(path: string) {
    (await started).pyodide.FS.unlink(path);
  },
};

export type PythonWorker = typeof api;
expose(api);
