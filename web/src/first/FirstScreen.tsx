import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { connectPython, request } from "../python/client";
import type { LessonSteps } from "../python/protocol";
import { TextBox } from "../ui/TextBox";

const answer = signal("Paris.");
const rubric = signal("Is it factually correct?\nIs it concise?");
const verdict = signal("score: 5/5\nscore: 4/5");
const steps = signal<LessonSteps | undefined>(undefined);

async function run() {
  steps.value = await request("lesson.run", {
    answer: answer.value,
    rubric: rubric.value,
    verdict: verdict.value,
  });
}

export function FirstScreen() {
  useEffect(() => void connectPython(), []);
  return (
    <div class="card stack">
      <TextBox label="Answer" hint="The text to grade." text={answer} rows={3} />
      <TextBox label="Rubric" hint="One criterion a line." text={rubric} rows={3} />
      <TextBox label="Sample verdict" hint="A sample: no model wrote it." text={verdict} rows={3} code />
      <button type="button" class="primary" onClick={run}>
        Run
      </button>
      {steps.value && (
        <>
          <section aria-label="Prompt">
            <pre>{steps.value.prompt}</pre>
          </section>
          <section aria-label="Scores">[{steps.value.scores.join(", ")}]</section>
          <section aria-label="Figures">
            mean {steps.value.figures.mean} pass_rate {steps.value.figures.pass_rate}
          </section>
        </>
      )}
    </div>
  );
}
