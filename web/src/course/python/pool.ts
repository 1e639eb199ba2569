// The learner's Python, with a spare started in advance so that Stop is followed by no wait.

import { signal } from "@preact/signals";
import { until } from "../../workers/until";
import { LearnerPython, type Listeners } from "./LearnerPython";
import type { Job, Outcome } from "./protocol";

export const learnerPythonState = signal<"starting" | "ready" | "failed">("starting");

let current: LearnerPython | undefined;
let spare: LearnerPython | undefined;

export function startLearnerPython(): LearnerPython {
  if (current && !current.ended) return current;
  const python = spare && !spare.ended ? spare : new LearnerPython();
  current = python;
  spare = undefined;
  learnerPythonState.value = "starting";
  python.ready.then(
    () => {
      learnerPythonState.value = "ready";
      spare ??= new LearnerPython();
    },
    () => {
      learnerPythonState.value = "failed";
    },
  );
  return python;
}

/** Rejects with the signal's reason, or with an error written for the learner. */
export async function perform(job: Job, listeners: Listeners, stop: AbortSignal): Promise<Outcome> {
  const python = startLearnerPython();
  await until(stop, python.ready);
  const end = () => python.end(stop.reason);
  stop.addEventListener("abort", end);
  try {
    return await python.perform(job, listeners);
  } finally {
    stop.removeEventListener("abort", end);
    startLearnerPython();
  }
}
