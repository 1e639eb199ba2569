import { expose, proxy, type Remote, wrap } from "comlink";
import type { OutboundWorker } from "./outbound.worker";
import { until } from "./until";

/** A way to other hosts, for one download of a model or one request that names a server. */
export class Outbound {
  readonly #life = new AbortController();
  #remote: Remote<OutboundWorker> | undefined;

  async download(url: string, onBytes: (count: number) => void) {
    const { signal } = this.#life;
    const count = proxy((bytes: number) => void (signal.aborted || onBytes(bytes)));
    return until<ArrayBuffer | number>(signal, this.#started().download(url, count));
  }

  /** A port to transfer to Python's worker, where it is the `fetch` of py/pocketjudge/browser/host.py. */
  connect(): MessagePort {
    const { port1, port2 } = new MessageChannel();
    expose((request: string) => until(this.#life.signal, this.#started().exchange(request)), port1);
    return port2;
  }

  /** Ends every connection that is open. Their calls fail with `reason`. */
  close(reason?: unknown): void {
    this.#life.abort(reason);
  }

  #started() {
    this.#life.signal.throwIfAborted();
    if (!this.#remote) {
      const worker = new Worker(new URL("./outbound.worker.ts", import.meta.url), {
        type: "module",
        name: "outbound",
      });
      worker.onerror = () => this.close(new Error("Part of the page did not load. Reload it."));
      this.#life.signal.addEventListener("abort", () => worker.terminate());
      this.#remote = wrap(worker);
    }
    return this.#remote;
  }
}
