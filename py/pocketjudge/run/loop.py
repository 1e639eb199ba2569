"""Grade what a run still lacks, recording each result as it comes."""

from collections.abc import Callable

from pocketjudge.core.case import Case
from pocketjudge.core.check import Check
from pocketjudge.core.result import Result, Row
from pocketjudge.core.run import WritableRun
from pocketjudge.run.grader import Grader
from pocketjudge.run.stopwatch import Stopwatch
from pocketjudge.run.workers import for_each

OnRow = Callable[[Row], None]


class Recorder:
    """Writes to a run, with the time since the record before."""

    def __init__(self, run: WritableRun, on_row: OnRow | None = None) -> None:
        self._run, self._on_row = run, on_row
        self._watch = Stopwatch()

    def check(self, check: Check | None) -> None:
        if check and check != self._run.check:
            self._run.record_check(check, self._watch.lap())

    def result(self, given: Row, case: Case, result: Result) -> None:
        if case != given.case:
            self._run.record_case(given.position, case)
        self._run.record(given.position, result, self._watch.lap())
        if self._on_row:
            self._on_row(Row(given.position, case, result))


def settled_check(run: WritableRun) -> Check | None:
    """The check that set the lean for some cases must hold for the rest.

    One that missed controls is tried again, as long as no verdict rests on it.
    """
    if run.check is None or not any(one.errors for one in run.check.criteria.values()):
        return run.check
    outcomes = (row.result.criteria[key] for row in run.rows() if row.result for key in run.check.criteria)
    return run.check if any(outcome.verdict for outcome in outcomes) else None


async def grade_run(run: WritableRun, grader: Grader, on_row: OnRow | None = None) -> None:
    """Cancel the task to stop, and call again to resume. Whatever stops it, finished rows are kept."""
    run.setup.require_same(grader.setup)
    recorder = Recorder(run, on_row)
    grader.applied_check = settled_check(run)

    async def grade(row: Row) -> None:
        case, result = await grader.complete_and_grade(row.case)
        recorder.check(grader.applied_check)
        recorder.result(row, case, result)

    await for_each(run.unfinished(), grade, grader.concurrency)
