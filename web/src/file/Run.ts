import { type Signal, signal } from "@preact/signals";
import { request } from "../python/client";
import type { Format, RunInfo, Summary } from "../python/grading";
import { SharedFile } from "../python/SharedFile";
import { save } from "../ui/save";

/** A run that is open in this tab. Its rows stay in Python, and are fetched a page at a time. */
export class Run {
  readonly summary: Signal<Summary>;
  readonly grading = signal(false);
  /** Whether it has results that no download holds. */
  unsaved = false;

  private constructor(
    readonly file: SharedFile,
    readonly info: RunInfo,
  ) {
    this.summary = signal(info.summary);
  }

  static async open(file: SharedFile): Promise<Run> {
    const info = await request("runs.describe", { path: await file.path() });
    await file.pull();
    return new Run(file, info);
  }

  get name(): string {
    return this.file.name.replace(/(\.run)?\.\w+$/, "");
  }

  async grade(signal: AbortSignal) {
    const onProgress = (summary: Summary) => {
      this.unsaved = true;
      // A row is shown only once the page has its own copy. A failure is reported by the request itself.
      this.file.pull().then(
        () => {
          this.summary.value = summary;
        },
        () => {},
      );
    };
    this.grading.value = true;
    try {
      await request("runs.grade", { path: await this.file.path() }, { signal, onProgress });
    } finally {
      await this.#refresh().finally(() => {
        this.grading.value = false;
      });
    }
  }

  async #refresh() {
    this.unsaved = true;
    await this.file.pull();
    this.summary.value = (await request("runs.describe", { path: await this.file.path() })).summary;
  }

  async export({ name, extension, media_type }: Format) {
    const file = new SharedFile(`${this.name}.results${extension}`);
    await request("runs.export", { path: await this.file.path(), format: name, to: await file.path() });
    await file.pull();
    save(file.name, file.blob(media_type));
    // The reports leave out rows or fields.
    if (name === "csv" || name === "jsonl") this.unsaved = false;
    await file.release();
  }

  async saveRunFile() {
    // The page's copy is worth saving even when Python is beyond reach.
    await this.file.pull().catch(() => {});
    save(this.file.name, this.file.blob("application/jsonl"));
    this.unsaved = false;
  }
}
