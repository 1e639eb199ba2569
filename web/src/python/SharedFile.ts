import { transfer } from "comlink";
import { connectPython } from "./client";

let nextFolder = 0;

/**
 * A file on Python's file system, of which the page keeps a copy.
 * So if Python dies, the next one is given the file as it last was.
 */
export class SharedFile {
  readonly #path: string;
  readonly #parts: Blob[];
  #size: number;
  #sent?: { to: object; done: Promise<void> };
  #pulls: Promise<unknown> = Promise.resolve();

  constructor(
    readonly name: string,
    content = new Blob(),
  ) {
    this.#path = `/files/${nextFolder++}/${name.replaceAll("/", "_")}`;
    this.#parts = [content];
    this.#size = content.size;
  }

  blob(type?: string): Blob {
    return new Blob(this.#parts, { type });
  }

  get size(): number {
    return this.#size;
  }

  /** The path to name in a request, once the running Python has the file. */
  async path(): Promise<string> {
    const python = connectPython();
    if (this.#sent?.to !== python) {
      const done = this.blob()
        .arrayBuffer()
        .then((bytes) => python.call((remote) => remote.writeFile(this.#path, transfer(bytes, [bytes]))));
      this.#sent = { to: python, done };
    }
    await this.#sent.done;
    return this.#path;
  }

  /** Brings the copy up to date. Python only appends, or cuts off the file's end. */
  pull(): Promise<void> {
    const pull = this.#pulls.then(async () => {
      const path = await this.path();
      const { size, tail } = await connectPython().call((remote) => remote.readFile(path, this.#size));
      if (size < this.#size) this.#parts.splice(0, this.#parts.length, this.blob().slice(0, size));
      else if (tail.size) this.#parts.push(tail);
      this.#size = size;
    });
    this.#pulls = pull.catch(() => {});
    return pull;
  }

  /** Frees Python's memory. The file is sent again if it is named again. */
  async release(): Promise<void> {
    const python = connectPython();
    const held = this.#sent?.to === python;
    this.#sent = undefined;
    if (held) await python.call((remote) => remote.deleteFile(this.#path));
  }
}
