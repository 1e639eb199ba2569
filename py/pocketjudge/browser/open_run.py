"""A run that the page has open, with what makes paging and progress cheap."""

import asyncio
from collections.abc import Callable, Collection
from pathlib import Path

from msgspec.structs import replace

from pocketjudge.browser.rows import status_of
from pocketjudge.core.judge import Usage
from pocketjudge.core.result import Row
from pocketjudge.core.rubric import keyed_criteria
from pocketjudge.core.summary import Summary, Tally
from pocketjudge.files.run_file import RunFile
from pocketjudge.run.grader import Grader
from pocketjudge.run.loop import grade_run
from pocketjudge.run.stopwatch import Stopwatch

_REPORT_EVERY_SECONDS = 0.15


class OpenRun:
    def __init__(self, path: Path) -> None:
        self.file = RunFile.open(path)
        self.criteria = {key: pair[1] for key, pair in keyed_criteria(self.file.setup.rubrics).items()}
        self._statuses = [status_of(row) for row in self.file.rows()]

    def positions(self, statuses: Collection[str]) -> list[int]:
        return [position for position, status in enumerate(self._statuses) if status in statuses]

    async def grade(self, grader: Grader, on_summary: Callable[[Summary], None]) -> None:
        """Grade what is left. Running totals are reported a few times a second, however fast rows come."""
        file, before, watch = self.file, self.file.summary(), Stopwatch()
        usage = Usage(**before.usage)
        # Earlier errors are about to be tried again, so until then they count as pending.
        tally = Tally(file.setup.rubrics)
        for row in map(file.row, self.positions(("pass", "fail"))):
            tally.add(row.result, row.case.group)
        changed = asyncio.Event()

        def on_row(row: Row) -> None:
            nonlocal usage
            self._statuses[row.position] = status_of(row)
            tally.add(row.result, row.case.group)
            usage += row.result.usage if row.result else Usage()
            changed.set()

        async def keep_reporting() -> None:
            while await changed.wait():
                changed.clear()
                so_far = tally.summary(usage, before.seconds + watch.seconds, file.check)
                on_summary(replace(so_far, cases=len(file), pending=len(file) - so_far.cases))
                await asyncio.sleep(_REPORT_EVERY_SECONDS)

        reporter = asyncio.create_task(keep_reporting())
        try:
            await grade_run(file, grader, on_row)
        finally:
            reporter.cancel()
