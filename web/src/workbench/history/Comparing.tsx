import { useMemo, useState } from "preact/hooks";
import { request } from "../../python/client";
import type { CaseChange, Changes, Comparison, CriterionAgreement } from "../../python/trusting";
import { Dialog } from "../../ui/Dialog";
import { NONE, percent, whole } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Notes, Problem, Table } from "../../ui/parts";
import { Task } from "../../ui/task";
import { Status } from "../CaseView";
import { RowDetail } from "../results/RowDetail";
import type { RunCard } from "../store/database";
import type { Run } from "../store/Run";
import { openRun } from "../store/runs";

interface Compared {
  baseline: Run;
  run: Run;
  found: Comparison;
}

export function Comparing({ cards }: { cards: RunCard[] }) {
  const task = useMemo(() => new Task(), []);
  const [chosen, setChosen] = useState<{ baseline?: string; run?: string }>({});
  const [compared, setCompared] = useState<Compared>();
  const idOf = (role: keyof typeof chosen, otherwise: number) =>
    (cards.find(({ id }) => id === chosen[role]) ?? cards[otherwise])?.id ?? "";
  // A calibrated run against an uncalibrated one would show mostly the calibration.
  const alike = cards.findIndex((card, at) => at > 0 && card.calibrated === cards[0]?.calibrated);
  const ids = { baseline: idOf("baseline", Math.max(alike, 1)), run: idOf("run", 0) };

  const compare = () =>
    task.start(async () => {
      setCompared(undefined);
      const [baseline, run] = [await openRun(ids.baseline), await openRun(ids.run)];
      await Promise.all([baseline.catchUp(), run.catchUp()]);
      const found = await request("trusting.compare", { baseline: await baseline.at(), run: await run.at() });
      setCompared({ baseline, run, found });
    });
  const choice = (role: keyof typeof ids, label: string) => (
    <label class="row hint">
      {label}
      <select
        value={ids[role]}
        onChange={(event) => setChosen({ ...ids, [role]: event.currentTarget.value })}
      >
        {cards.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <section class="card stack" aria-label="Comparison">
      <h2>Compare two runs</h2>
      <div class="row">
        {choice("baseline", "Baseline")}
        {choice("run", "New run")}
        <button type="button" class="primary" aria-disabled={task.busy.value} onClick={compare}>
          {task.busy.value ? "Comparing…" : "Compare"}
        </button>
      </div>
      <Problem text={task.error.value} />
      {compared?.baseline.id === ids.baseline && compared.run.id === ids.run && <Findings {...compared} />}
    </section>
  );
}

const agreed = (one?: CriterionAgreement) =>
  one?.labelled ? `${percent(one.accuracy)} of ${whole(one.labelled)}` : NONE;

function Findings({ baseline, run, found }: Compared) {
  const [opened, setOpened] = useState<CaseChange>();
  const criteria = Object.entries(found.criteria);
  return (
    <>
      <Notice kind={found.regression ? "error" : "info"}>{found.finding}</Notice>
      {found.differences.length > 0 && (
        <Notice kind="warning">
          These runs were graded differently, so a change need not mean better or worse outputs. What differs:{" "}
          {found.differences.join("; ")}.
        </Notice>
      )}
      {criteria.length > 0 && (
        <Table
          label="Criteria"
          heads={["Criterion", "Pass rate", "Now failing", "Now passing", "Errors", "Agrees with labels"]}
        >
          {criteria.map(([name, each]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>
                {percent(each.before)} → {percent(each.after)}
              </td>
              <td>{whole(each.now_failing)}</td>
              <td>{whole(each.now_passing)}</td>
              <td>{whole(each.errors)}</td>
              <td>{found.agreement.map((side) => agreed(side[name])).join(" → ")}</td>
            </tr>
          ))}
        </Table>
      )}
      <Notes notes={found.notes} />
      <Changed label="Worse" changes={found.worse} open={setOpened} />
      <Changed label="Better" changes={found.better} open={setOpened} />
      {opened && (
        <Dialog title={`Case ${opened.id}`} onClose={() => setOpened(undefined)}>
          <div class="columns">
            <div class="stack">
              <h3>Baseline: {baseline.name}</h3>
              <RowDetail run={baseline} position={opened.baseline_position} />
            </div>
            <div class="stack">
              <h3>New run: {run.name}</h3>
              <RowDetail run={run} position={opened.position} />
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}

function Changed({
  label,
  changes,
  open,
}: {
  label: string;
  changes: Changes;
  open(change: CaseChange): void;
}) {
  const { total, shown } = changes;
  if (total === 0) return <p class="hint">No case is {label.toLowerCase()}.</p>;
  return (
    <details class="changed" open={label === "Worse"}>
      <summary>
        {label}: {whole(total)}
        {total > shown.length && `, of which the ${whole(shown.length)} largest are listed`}
      </summary>
      <Table label={label} heads={["Id", "Outcome", "Output", "Scores"]}>
        {shown.map((change) => (
          <tr key={change.position}>
            <th scope="row">
              <button type="button" class="link" aria-haspopup="dialog" onClick={() => open(change)}>
                {change.id || change.position + 1}
              </button>
            </th>
            <td>
              <Status status={change.before} /> → <Status status={change.after} />
            </td>
            <td class="wide">{change.output}</td>
            <td>
              {change.scores.map(([name, before, after]) => (
                <p key={name}>
                  {name}: {before ?? NONE} → {after ?? NONE}
                </p>
              ))}
            </td>
          </tr>
        ))}
      </Table>
    </details>
  );
}
