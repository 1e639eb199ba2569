import { Empty } from "../../ui/parts";
import { RunHeading } from "../results/Results";
import { addressOf } from "../steps";
import type { Run } from "../store/Run";
import { AgreementView } from "./AgreementView";
import { Calibrating } from "./Calibrating";
import { Labeller } from "./Labeller";
import { Round } from "./Round";

// A round outlives the view, so a look at the results loses neither its place nor its undo.
const rounds = new WeakMap<Run, Round>();

export function SpotCheck({ run }: { run: Run }) {
  const round = rounds.get(run) ?? new Round(run);
  rounds.set(run, round);
  const unfinished = run.summary.value.pending > 0 || run.phase.value !== "idle";
  return (
    <div class="stack">
      <RunHeading run={run} />
      {!run.info.judge ? (
        <Empty title="There is no judge to check">
          <p class="muted">Code alone graded this run.</p>
        </Empty>
      ) : unfinished ? (
        <Empty title="Finish the run first">
          <p class="muted">
            A fair draw needs every case graded. <a href={addressOf("results", run.id)}>Go to its results</a>.
          </p>
        </Empty>
      ) : (
        <div class="columns">
          <Labeller round={round} />
          <div class="stack loose">
            <AgreementView run={run} />
            <Calibrating run={run} />
          </div>
        </div>
      )}
    </div>
  );
}
