import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { CasesCard } from "./CasesCard";
import { JudgeCard } from "./JudgeCard";
import { Results } from "./Results";
import { RubricCard } from "./RubricCard";
import { openFiles, runs, shownRun } from "./state";
import "./file.css";

/** The whole window takes a drop, since a browser leaves the page for a file that misses its target. */
function useFileDrop(): boolean {
  const dragging = useSignal(false);
  useEffect(() => {
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      dragging.value = event.type === "dragover";
      if (event.type === "drop") void openFiles([...event.dataTransfer.files]);
    }
    const shown = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { signal: shown.signal });
    }
    return () => shown.abort();
  }, [dragging]);
  return dragging.value;
}

export function FileView() {
  const dragging = useFileDrop();
  const run = shownRun.value;
  return (
    <div class="stack loose">
      <div class="stack tight">
        <h1>Grade a file</h1>
        <p class="muted">Every row is graded in this tab. Nothing is uploaded.</p>
      </div>
      <div class="columns">
        <CasesCard dragging={dragging} />
        <RubricCard />
      </div>
      <JudgeCard />
      {run && <Results key={runs.value.indexOf(run)} run={run} />}
    </div>
  );
}
