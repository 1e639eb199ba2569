import { useState } from "preact/hooks";
import { request } from "../python/client";
import type { Status } from "../python/grading";
import { whole } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Scroller } from "../ui/Scroller";
import { useAnswer } from "../ui/useAnswer";
import { ResultRow } from "./ResultRow";
import type { Run } from "./Run";

const PAGE_SIZE = 50;
const FILTERS: Record<string, Status[]> = {
  Done: ["pass", "fail", "error"],
  Failed: ["fail"],
  Errors: ["error"],
  Passed: ["pass"],
  Waiting: ["pending"],
};

export function Rows({ run }: { run: Run }) {
  const [{ filter, start }, setPlace] = useState({ filter: "Done", start: 0 });
  const { value: page, error } = useAnswer(
    async () =>
      request("runs.page", {
        path: await run.file.path(),
        statuses: FILTERS[filter] ?? [],
        start,
        count: PAGE_SIZE,
      }),
    [run.summary.value, filter, start],
  );
  const { total = 0, rows = [] } = page ?? {};
  const turn = (pages: number) => setPlace({ filter, start: start + pages * PAGE_SIZE });

  return (
    <div class="stack tight">
      <div class="row spread">
        <label class="row hint">
          Show
          <select
            value={filter}
            onChange={(event) => setPlace({ filter: event.currentTarget.value, start: 0 })}
          >
            {Object.keys(FILTERS).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        {(total > PAGE_SIZE || start > 0) && (
          <div class="row">
            <span class="hint">
              {rows.length > 0 &&
                `${whole(start + 1)} to ${whole(Math.min(start + PAGE_SIZE, total))} of ${whole(total)}`}
            </span>
            <button type="button" class="small" disabled={start === 0} onClick={() => turn(-1)}>
              Previous
            </button>
            <button type="button" class="small" disabled={start + PAGE_SIZE >= total} onClick={() => turn(1)}>
              Next
            </button>
          </div>
        )}
      </div>
      {error && <Notice kind="error">{error}</Notice>}
      {page && rows.length === 0 && <p class="hint">No rows to show.</p>}
      {rows.length > 0 && (
        <Scroller label="Rows">
          <table class="rows">
            <thead>
              <tr>
                {["Id", "Status", "Case", ...run.info.criteria].map((name) => (
                  <th scope="col">{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row) => (
                <ResultRow key={row.position} run={run} row={row} />
              ))}
            </tbody>
          </table>
        </Scroller>
      )}
    </div>
  );
}
