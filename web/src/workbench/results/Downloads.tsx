import { useMemo } from "preact/hooks";
import { Problem } from "../../ui/parts";
import { save } from "../../ui/save";
import { Task } from "../../ui/task";
import type { Run } from "../store/Run";

const LABELS: Record<string, string> = { junit: "JUnit", html: "HTML report", md: "Markdown" };

export function Downloads({ run }: { run: Run }) {
  const saving = useMemo(() => new Task(), []);
  const { calibration } = run.info;
  const saveCalibration = async () => save(`${run.name}.calibration.json`, new Blob([calibration ?? ""]));
  const downloads = [
    ...run.info.formats.map((format) => ({
      label: LABELS[format.name] ?? format.name.toUpperCase(),
      save: () => run.export(format),
    })),
    { label: "run file", save: () => run.saveRunFile() },
    ...(calibration ? [{ label: "calibration", save: saveCalibration }] : []),
  ];
  return (
    <div class="stack tight">
      <div class="row">
        <span class="hint" aria-hidden="true">
          Download
        </span>
        {downloads.map(({ label, save }) => (
          <button
            key={label}
            type="button"
            class="small"
            aria-label={`Download ${label}`}
            aria-disabled={saving.busy.value}
            onClick={() => saving.start(save)}
          >
            {label}
          </button>
        ))}
      </div>
      <Problem text={saving.error.value} />
    </div>
  );
}
