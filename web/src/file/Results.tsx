import { useEffect, useRef } from "preact/hooks";
import { whole } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Downloads } from "./Downloads";
import { Rows } from "./Rows";
import type { Run } from "./Run";
import { SummaryView } from "./SummaryView";
import { grading, runs, shownRun } from "./state";

export function Results({ run }: { run: Run }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.scrollIntoView({ block: "center" }), []);

  const { judge, mode, model, rubrics } = run.info;
  const summary = run.summary.value;
  const done = summary.cases - summary.pending;
  const state = run.grading.value ? "Grading" : summary.pending ? "Stopped" : "Finished";
  return (
    <section class="card stack loose" aria-label="Results">
      <div class="stack tight">
        <div class="row spread">
          <h2 ref={heading}>Results</h2>
          <RunChoice />
        </div>
        <p class="hint file-name">
          {run.name} · rubric {rubrics.join(", ")} ·{" "}
          {judge ? `${judge}, ${mode} mode` : "graded by code alone"}
        </p>
        <progress aria-label="Cases done" value={done} max={summary.cases} />
        <p class="hint">
          <span role="status">{state}</span>: {whole(done)} of {whole(summary.cases)} done
        </p>
        {judge && !model && summary.pending + summary.errors > 0 && (
          <Notice>This page does not have the judge {judge}, so resume the run from the command line.</Notice>
        )}
      </div>
      <SummaryView summary={summary} />
      <Downloads run={run} />
      <Rows run={run} />
    </section>
  );
}

function RunChoice() {
  if (runs.value.length < 2) return null;
  return (
    <select
      aria-label="Run to show"
      disabled={grading.busy.value}
      onChange={({ currentTarget }) => {
        shownRun.value = runs.value[currentTarget.selectedIndex];
      }}
    >
      {runs.value.map((run, at) => (
        <option selected={run === shownRun.value}>
          {at + 1}. {run.name}
        </option>
      ))}
    </select>
  );
}
