"""A progress bar with time left, shown only on a terminal."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from pocketjudge.cli.terminal import console
from pocketjudge.core.result import Row
from pocketjudge.files.run_file import RunFile
from pocketjudge.run.grader import Grader
from pocketjudge.run.loop import OnRow

# A local judge finishes a batch at a time, perhaps minutes apart.
_PACE_SECONDS = 600


@contextmanager
def progress(run: RunFile, grader: Grader | None = None) -> Iterator[OnRow | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), TextColumn("left  {task.description}")
    # Cases with an error are about to be graded again.
    earlier = (row.result for row in run.rows()) if run.finished else ()
    statuses: Counter[str] = Counter(one.status for one in earlier if one and not one.error)
    with Progress(
        *columns, console=console(stderr=True), transient=True, speed_estimate_period=_PACE_SECONDS
    ) as bar:
        task = bar.add_task("", total=len(run), completed=run.finished)

        def advance(row: Row) -> None:
            statuses[row.result.status if row.result else "error"] += 1
            counts = f"{statuses['pass']:,} pass, {statuses['fail']:,} fail, {statuses['error']:,} error"
            bar.update(task, advance=1, description=counts)

        def show_check(done: int, total: int) -> None:
            bar.update(task, description=f"checking the judge: {done} of {total}" if done < total else "")

        if grader:
            grader.on_control = show_check
        yield advance
