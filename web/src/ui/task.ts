import { signal } from "@preact/signals";

/** Work that a person starts and may stop, one at a time, with the message of its last failure. */
export class Task {
  readonly busy = signal(false);
  readonly error = signal<string | undefined>(undefined);
  #stop = new AbortController();

  async start(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    if (this.busy.peek()) return;
    this.#stop = new AbortController();
    this.busy.value = true;
    this.error.value = undefined;
    try {
      await work(this.#stop.signal);
    } catch (error) {
      if (!this.#stop.signal.aborted) this.error.value = messageOf(error);
    } finally {
      this.busy.value = false;
    }
  }

  readonly stop = () => this.#stop.abort();
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
