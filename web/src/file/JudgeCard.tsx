import { ModelPicker } from "../llm";
import { counted } from "../ui/format";
import { Notice } from "../ui/Notice";
import type { Run } from "./Run";
import { cases, grading, opening, resume, rubricText, shownRun, startRun } from "./state";

function stillNeeded(): string | undefined {
  if (!cases.value) return "Open a file of cases first.";
  if (cases.value.inspection.count === null) return "The file cannot be read yet: see above.";
  if (!rubricText.value.trim()) return "Write a rubric, or pick a built-in.";
}

function canResume({ summary, info }: Run): boolean {
  const { pending, errors } = summary.value;
  return pending + errors > 0 && (info.judge === null || info.model !== null);
}

export function JudgeCard() {
  const busy = grading.busy.value;
  const needed = stillNeeded();
  const count = cases.value?.inspection.count;
  const run = shownRun.value;
  const resumable = run && canResume(run);
  const advice = resumable ? "Resume grades what is left, and tries errors again." : needed;
  return (
    <div class="card stack">
      <ModelPicker disabled={busy} />
      <div class="row">
        <button
          type="button"
          class={resumable ? undefined : "primary"}
          disabled={busy || opening.busy.value || needed !== undefined}
          onClick={startRun}
        >
          Grade{count ? ` ${counted(count, "case")}` : ""}
        </button>
        {/* One button for both, so that the keyboard's focus stays on it. */}
        {(busy || resumable) && (
          <button type="button" class="primary" onClick={() => (busy ? grading.stop() : run && resume(run))}>
            {busy ? "Stop" : "Resume"}
          </button>
        )}
        <p class="hint">{busy ? !run?.grading.value && "Getting ready…" : advice}</p>
      </div>
      {grading.error.value && <Notice kind="error">{grading.error.value}</Notice>}
    </div>
  );
}
