import { signal } from "@preact/signals";
import { request } from "../python/client";
import type { LessonSteps } from "../python/protocol";
import { modelLoaded } from "../ui/model";
import { Task } from "../ui/task";

export const answer = signal(
  "Paris is the capital of France. It lies on the Seine, and many people like it.",
);
export const rubric = signal("Is it factually correct?\nIs it concise?");
export const sampleVerdict = signal("score: 5/5\nscore: 2/5");

export const outcome = signal<{ source: "sample" | "live"; steps: LessonSteps } | undefined>(undefined);
/** The model's reply so far. */
export const liveVerdict = signal<string | undefined>(undefined);

export const sampleTask = new Task();
export const liveTask = new Task();

function clear() {
  outcome.value = undefined;
  sampleTask.error.value = undefined;
  liveTask.error.value = undefined;
}

export const run = () =>
  sampleTask.start(async () => {
    clear();
    if (!liveTask.busy.value) liveVerdict.value = undefined;
    const input = { answer: answer.value, rubric: rubric.value, verdict: sampleVerdict.value };
    outcome.value = { source: "sample", steps: await request("lesson.run", input) };
  });

export const judgeLive = () =>
  liveTask.start(async (signal) => {
    const input = { answer: answer.value, rubric: rubric.value };
    await request("lesson.check", input, { signal });
    if (!(await modelLoaded(signal))) return;
    clear();
    liveVerdict.value = "";
    const onProgress = (text: string) => {
      liveVerdict.value = text;
    };
    outcome.value = { source: "live", steps: await request("lesson.live", input, { signal, onProgress }) };
  });
