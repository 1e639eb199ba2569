import type { CriterionSummary, Interval, Summary } from "../python/grading";
import { counted, decimal, percent, whole } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Scroller } from "../ui/Scroller";

const range = (interval: Interval) => interval?.map(percent).join(" to ");

export function SummaryView({ summary }: { summary: Summary }) {
  const { cases, passed, failed, errors, flagged, interval, usage } = summary;
  const counts = { Passed: passed, Failed: failed, Errors: errors, ...(flagged > 0 && { Flagged: flagged }) };
  return (
    <section class="stack" aria-label="Summary">
      {summary.check === "failed" && (
        <Notice kind="error">
          {[
            "The judge failed its check on this rubric, so do not trust these figures.",
            ...summary.check_notes,
          ].join("\n")}
        </Notice>
      )}
      <dl class="figures">
        <div>
          <dt>Pass rate</dt>
          <dd class="figure">{percent(summary.pass_rate)}</dd>
          <dd class="hint">
            {whole(passed + failed)} of {whole(cases)} graded, {counted(errors, "error")}
          </dd>
          {interval && <dd class="hint">95% interval: {range(interval)}</dd>}
        </div>
        {Object.entries(counts).map(([name, count]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd class="figure">{whole(count)}</dd>
          </div>
        ))}
      </dl>
      <Criteria criteria={Object.entries(summary.criteria)} />
      {Object.entries(summary.broken).map(([rule, count]) => (
        <p key={rule} class="hint file-name">
          {counted(count, "case")} broke the rule: {rule}
        </p>
      ))}
      <p class="hint">
        {counted(usage.prompt_tokens, "prompt token")} processed and {whole(usage.completion_tokens)} written,
        in {decimal(summary.seconds)} s.
      </p>
    </section>
  );
}

function Criteria({ criteria }: { criteria: [string, CriterionSummary][] }) {
  if (criteria.length === 0) return null;
  return (
    <Scroller label="Criteria">
      <table class="criteria">
        <thead>
          <tr>
            {["Criterion", "Pass rate", "Mean", "Graded", "Errors", "Scores"].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {criteria.map(([name, each]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>
                {percent(each.pass_rate)}{" "}
                {each.interval && <span class="muted">({range(each.interval)})</span>}
              </td>
              <td>{decimal(each.mean)}</td>
              <td>{whole(each.graded)}</td>
              <td>{whole(each.errors)}</td>
              <td class="muted">
                {Object.entries(each.histogram)
                  .filter(([, count]) => count > 0)
                  .map(([score, count]) => `${score} × ${whole(count)}`)
                  .join(", ")}
                {each.win_rate !== null &&
                  `; b wins ${percent(each.win_rate)}; order changed ${percent(each.order_changed)}`}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
