"""Spot checks, agreement, calibration, comparison and trend: the requests that need numpy."""

from collections.abc import Iterator
from pathlib import Path

from pocketjudge.browser.figure_rows import cell_rows, change_rows
from pocketjudge.browser.host import Host
from pocketjudge.browser.open_run import OpenRun, RunPath
from pocketjudge.browser.rows import Text, score_text, view_texts
from pocketjudge.core.labels import human_score
from pocketjudge.core.value import Value
from pocketjudge.files.calibrations import write_recalibrated
from pocketjudge.files.exports.shown import excerpt, judged_text
from pocketjudge.files.run_file import RunFile
from pocketjudge.trust import agreement, calibration, comparison, spot_checks
from pocketjudge.trust import trend as trends

_CHANGES_LISTED = 200


class Draw(RunPath, frozen=True):
    purpose: spot_checks.Purpose
    count: int


class BlindCase(Value, frozen=True):
    """Nothing of the judge's verdict is in it."""

    position: int
    texts: list[Text]
    # The criteria that still lack a label.
    unlabelled: list[str]
    drawn: str | None
    drawn_before: str | None


class Cell(RunPath, frozen=True):
    criterion: str
    # Places in the criterion's levels.
    human: int
    judge: int


class Calibrating(RunPath, frozen=True):
    to: str


class Pair(Value, frozen=True):
    baseline: RunPath
    run: RunPath


async def draw(request: Draw, host: Host) -> list[BlindCase]:
    run = request.open()
    # Worked out now, so that the first label does not wait for it.
    _ = run.population
    judged = {key: criterion for key, criterion in run.criteria.items() if not criterion.metric}
    return [
        BlindCase(
            pick.position,
            view_texts(pick.case),
            [key for key, criterion in judged.items() if human_score(pick.case, key, criterion) is None],
            pick.case.drawn,
            run.file.row(pick.position).case.drawn,
        )
        for pick in spot_checks.choose(run.file, request.purpose, request.count)
    ]


async def agree(request: RunPath, host: Host) -> dict[str, object]:
    run = request.open().outline
    return {"agreement": agreement.agree(run), "estimate": spot_checks.estimate(run)}


async def cell(request: Cell, host: Host) -> list[int]:
    run = request.open()
    found = agreement.agree(run.outline).criteria[request.criterion]
    return cell_rows(run, request.criterion, found, request.human, request.judge)


async def calibrate(request: Calibrating, host: Host) -> dict[str, object]:
    """If any criterion is accepted, a calibrated copy of the run is written."""
    run = request.open().file
    report = calibration.calibrate(run)
    if report.calibration:
        RunPath(request.to).adopt(write_recalibrated(run, report.calibration, Path(request.to)))
    return {"written": bool(report.calibration), "criteria": report.criteria, "notes": report.notes}


async def compare(request: Pair, host: Host) -> dict[str, object]:
    baseline, run = request.baseline.open(), request.run.open()
    found = comparison.contrast(baseline.file, run.file)
    differences = comparison.setup_differences(baseline.file.setup, run.file.setup)
    # "Regression" would blame the outputs for what may be a change in the grading.
    change = found.finding.partition(": ")[2]
    return {
        "finding": change[0].upper() + change[1:] if differences else found.finding,
        "regression": found.regression and not differences,
        "differences": differences,
        "criteria": found.criteria,
        "rows": change_rows(baseline, run),
        "agreement": [agreement.agree(one.outline).criteria for one in (baseline, run)],
        "worse": _listed(found.worse, baseline, run),
        "better": _listed(found.better, baseline, run),
        "notes": found.notes,
    }


def _listed(changes: list[comparison.CaseChange], baseline: OpenRun, run: OpenRun) -> dict[str, object]:
    shown = [
        {
            "id": excerpt(change.id, 60),
            "position": change.position,
            "baseline_position": change.baseline_position,
            "before": change.before,
            "after": change.after,
            "output": excerpt(judged_text(run.file.row(change.position).case), 200),
            "scores": [
                (key, score_text(baseline.criteria[key], old), score_text(run.criteria[key], new))
                for key, (old, new) in change.criteria.items()
            ],
        }
        for change in changes[:_CHANGES_LISTED]
    ]
    return {"total": len(changes), "shown": shown}


async def trend(request: list[RunPath], host: Host) -> trends.Trend:
    def opened() -> Iterator[RunFile]:
        for one in request:
            with RunFile.open(one.path) as run:
                yield run

    return trends.trend(opened())
