import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Editor } from "./Editor";
import type { Exercise } from "./exercises";
import { Markdown } from "./Markdown";
import { progressOf, saveProgress } from "./progress";

export function Help({ exercise: { id, hints, solution } }: { exercise: Exercise }) {
  const shown = progressOf(id).value.hintsShown;
  const showsSolution = useSignal(false);
  const left = Math.max(0, hints.length - shown);
  // The pane scrolls by itself, so what a press reveals may be below its edge.
  const section = useRef<HTMLElement>(null);
  const revealed = useRef("");
  useEffect(() => {
    if (revealed.current)
      section.current?.querySelector(revealed.current)?.scrollIntoView({ block: "nearest" });
    revealed.current = "";
  }, [shown, showsSolution.value]);
  return (
    <section ref={section} aria-label="Help" class="stack tight">
      <div class="row">
        <button
          type="button"
          class="small"
          aria-disabled={left === 0}
          onClick={() => {
            if (!left) return;
            revealed.current = ".hints > :last-child";
            saveProgress(id, { hintsShown: shown + 1 });
          }}
        >
          {left ? `Show a hint (${left} left)` : "No more hints"}
        </button>
        <button
          type="button"
          class="small"
          aria-expanded={showsSolution.value}
          onClick={() => {
            revealed.current = ".editor";
            showsSolution.value = !showsSolution.value;
          }}
        >
          {showsSolution.value ? "Hide the solution" : "Show the solution"}
        </button>
      </div>
      <ol class="hints" aria-label="Hints" aria-live="polite">
        {hints.slice(0, shown).map((hint) => (
          <li key={hint}>
            <Markdown text={hint} />
          </li>
        ))}
      </ol>
      {showsSolution.value && <Editor label="Solution" code={solution} />}
    </section>
  );
}
