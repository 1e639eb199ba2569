import { useState } from "preact/hooks";
import { request } from "../python/client";
import type { RowView } from "../python/grading";
import { NONE, percent } from "../ui/format";
import { Notice } from "../ui/Notice";
import { useAnswer } from "../ui/useAnswer";
import type { Run } from "./Run";

interface Props {
  run: Run;
  row: RowView;
}

export function ResultRow({ run, row }: Props) {
  const [open, setOpen] = useState(false);
  const { input, output, output_a, output_b } = row.texts;
  return (
    <tr>
      <th scope="row">
        <button type="button" class="disclosure" aria-expanded={open} onClick={() => setOpen(!open)}>
          {row.id || row.position + 1}
        </button>
      </th>
      <td>
        <span class={`badge ${row.status}`}>{row.status}</span>
      </td>
      <td class="case">
        {open ? (
          <WholeCase run={run} row={row} />
        ) : (
          <>
            {input && <p class="muted">{input}</p>}
            {output !== undefined && <p>{output}</p>}
            {output_a !== undefined && <p>a: {output_a}</p>}
            {output_b !== undefined && <p>b: {output_b}</p>}
          </>
        )}
        {row.broken.map((rule) => (
          <p key={rule} class="failed">
            Broke the rule: {rule}
          </p>
        ))}
        {row.error && <p class="warned">Not graded: {row.error}</p>}
        {row.flags.map((flag) => (
          <p key={flag} class="warned">
            Flagged: {flag}
          </p>
        ))}
      </td>
      {row.scores.map(({ criterion, text, passed, probabilities }) => (
        <td key={criterion}>
          <span class={passed === false ? "failed" : undefined}>{text ?? NONE}</span>
          {passed === false && (
            <span class="failed" role="img" aria-label="fails">
              {" ✗"}
            </span>
          )}
          {open &&
            Object.entries(probabilities).map(([label, share]) => (
              <p key={label} class="muted probability">
                {label}: {percent(share)}
              </p>
            ))}
        </td>
      ))}
    </tr>
  );
}

function WholeCase({ run, row }: Props) {
  const { position } = row;
  const whole = useAnswer(
    async () => request("runs.row", { path: await run.file.path(), position }),
    [position],
  );
  if (whole.error) return <Notice kind="error">{whole.error}</Notice>;
  return (
    <dl class="stack tight">
      {Object.entries((whole.value ?? row).texts).map(([field, text]) => (
        <div key={field}>
          <dt class="muted">{field}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}
