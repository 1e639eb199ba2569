import type { Inspection } from "../python/grading";
import { counted } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Scroller } from "../ui/Scroller";
import { ColumnChoices, ColumnQuestions } from "./Columns";
import { type Cases, cases, grading, openFiles, opening, openSample } from "./state";

function onChosen({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
  void openFiles([...(input.files ?? [])]);
  // Otherwise choosing the same file again, after fixing it, would do nothing.
  input.value = "";
}

export function CasesCard({ dragging }: { dragging: boolean }) {
  const locked = grading.busy.value || opening.busy.value;
  return (
    <div class="card stack">
      <h2>Cases</h2>
      <div class={`drop-zone stack tight ${dragging ? "dragging" : ""}`}>
        <p>Drop a file of model outputs here</p>
        <div class="row">
          <label class="button">
            Choose a file
            <input type="file" class="visually-hidden" multiple disabled={locked} onChange={onChosen} />
          </label>
          <button type="button" disabled={locked} onClick={openSample}>
            Use the sample
          </button>
        </div>
        <p class="hint">CSV, TSV, JSON, JSONL or Excel. A saved run or a .toml rubric opens here too.</p>
      </div>
      {opening.busy.value && <Notice>Reading…</Notice>}
      {opening.error.value && <Notice kind="error">{opening.error.value}</Notice>}
      {cases.value && <OpenCases {...cases.value} locked={locked} />}
    </div>
  );
}

function OpenCases({ file, inspection, note, locked }: Cases & { locked: boolean }) {
  return (
    <>
      <div>
        <p class="file-name">
          <strong>{file.name}</strong>
          {inspection.count !== null && `: ${counted(inspection.count, "case")}`}
        </p>
        {note && <p class="hint">{note}</p>}
      </div>
      {inspection.problem && <Notice kind="error">{inspection.problem}</Notice>}
      <ColumnQuestions inspection={inspection} locked={locked} />
      {inspection.columns.length > 0 && (
        <>
          <Preview {...inspection} />
          <ColumnChoices inspection={inspection} locked={locked} />
        </>
      )}
    </>
  );
}

function Preview({ columns, rows, mapping }: Inspection) {
  const fieldOf = new Map(Object.entries(mapping).map(([field, column]) => [column, field]));
  return (
    <Scroller label="First rows of the file">
      <table class="preview">
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col" class={fieldOf.has(column) ? "mapped" : undefined}>
                {column}
                {(fieldOf.get(column) ?? column) !== column && ` → ${fieldOf.get(column)}`}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, 3).map((cells) => (
            <tr>
              {cells.map((cell, at) => (
                <td key={columns[at]}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
