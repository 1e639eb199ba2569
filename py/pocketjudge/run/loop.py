"""Grade what a run still lacks, recording each result as it comes."""

import asyncio
import time
from collections.abc import Callable

from pocketjudge.core.result import Row
from pocketjudge.core.run import WritableRun
from pocketjudge.run.grader import Grader

# Rules, caches and instant judges never wait, so the loop pauses this often to let a Stop in.
_PAUSE_EVERY_SECONDS = 0.05


class Stopwatch:
    def __init__(self) -> None:
        self._last = time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._last

    def lap(self) -> float:
        last, self._last = self._last, time.perf_counter()
        return self._last - last


async def grade_run(run: WritableRun, grader: Grader, on_row: Callable[[Row], None] | None = None) -> None:
    """Cancel the task to stop, and call again to resume. Whatever stops it, finished rows are kept."""
    run.setup.require_same(grader.setup)
    rows = run.unfinished()
    since_record, since_pause = Stopwatch(), Stopwatch()

    async def work() -> None:
        for position, given, _ in rows:
            case, result = await grader.complete_and_grade(given)
            if case is not given:
                run.record_case(position, case)
            run.record(position, result, since_record.lap())
            if on_row:
                on_row(Row(position, case, result))
            if since_pause.seconds > _PAUSE_EVERY_SECONDS:
                since_pause.lap()
                await asyncio.sleep(0)

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(grader.concurrency):
                workers.create_task(work())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
