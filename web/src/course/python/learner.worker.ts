import { bootPython } from "../../python/boot";
import { confine } from "./confine";
import { saveMemory } from "./memory";
import type { FromWorker, Job, ModelReply, Outcome, ToWorker } from "./protocol";

const send: (message: FromWorker) => void = self.postMessage.bind(self);
const crash = (error: unknown) => send({ kind: "crashed", cause: String(error) });
const canPause = "Suspending" in WebAssembly;

let onReply: ((reply: ModelReply) => void) | undefined;

const show = (text: string) => send({ kind: "printed", text });

function ask(call: string): Promise<string> {
  send({ kind: "ask", call: JSON.parse(call) });
  return new Promise((resolve) => {
    onReply = (reply) => resolve(JSON.stringify(reply));
  });
}

async function start() {
  const { pyodide, install } = await bootPython();
  await install("pytest");
  // From here on only strings cross: a proxy made later would not survive the memory being put back.
  const handle = pyodide.pyimport("pocketjudge.course.worker").start(show, canPause ? ask : undefined);
  pyodide.setStdin({ stdin: () => null });
  confine();
  const memory = saveMemory(pyodide);

  async function work(job: Job) {
    memory.restore();
    const request = JSON.stringify(job);
    const outcome: Outcome = JSON.parse(canPause ? await handle.callPromising(request) : handle(request));
    outcome.leftTraces ||= memory.isBloated();
    send({ kind: "done", outcome });
  }

  addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
    if (data.kind === "job") work(data.job).catch(crash);
    else onReply?.(data.reply);
  });
  send({ kind: "ready" });
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  crash(event.reason);
});
start().catch(crash);
