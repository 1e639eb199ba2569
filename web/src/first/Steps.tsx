import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Notice } from "../ui/Notice";
import { liveTask, liveVerdict, outcome } from "./state";

interface StepProps {
  title: string;
  call: string;
  /** What the step does, shown until it has a result. */
  about: string;
  children: ComponentChildren;
}

function Step({ title, call, about, children }: StepProps) {
  return (
    <section class="stack tight" aria-label={title}>
      <div class="row spread">
        <h2 class="numbered">{title}</h2>
        <code class="muted">{call}</code>
      </div>
      {children || <p class="hint">{about}</p>}
    </section>
  );
}

export function Steps() {
  const { source, steps } = outcome.value ?? {};
  const live = liveVerdict.value;

  // On a phone the steps are below the fold, where a press would seem to have done nothing.
  const card = useRef<HTMLDivElement>(null);
  const shown = steps ?? live !== undefined;
  useEffect(() => {
    if (shown) card.current?.scrollIntoView({ block: "nearest" });
  }, [shown]);

  return (
    <div ref={card} class="card stack loose steps" aria-live="polite">
      <Step
        title="Prompt"
        call="build_judge_prompt"
        about="Python puts your two texts into a prompt for the judge."
      >
        {steps && <pre>{steps.prompt}</pre>}
      </Step>
      {live !== undefined && (
        <section class="stack tight" aria-label="Live verdict" aria-busy={liveTask.busy.value}>
          <h2>Live verdict</h2>
          {live ? (
            <pre>{live}</pre>
          ) : (
            <p class="hint">
              {liveTask.busy.value ? "The model is reading the prompt…" : "Nothing was written."}
            </p>
          )}
        </section>
      )}
      <Step
        title="Scores"
        call="parse_judge_scores"
        about="It finds each score in the verdict: the sample, which needs no model, or one written live."
      >
        {steps && (
          <>
            <div class="row">
              <code class="figure">[{steps.scores.join(", ")}]</code>
              <span class="badge">{source === "live" ? "from the model" : "from the sample"}</span>
            </div>
            {steps.warning && <Notice kind="warning">{steps.warning}</Notice>}
          </>
        )}
      </Step>
      <Step title="Figures" call="aggregate" about="It averages the scores, and counts the share that pass.">
        {steps && (
          <dl class="figures">
            {Object.entries(steps.figures).map(([name, value]) => (
              <div key={name}>
                <dt>
                  <code>{name}</code>
                </dt>{" "}
                <dd class="figure">{Number.isInteger(value) ? value.toFixed(1) : value}</dd>{" "}
              </div>
            ))}
          </dl>
        )}
      </Step>
    </div>
  );
}
