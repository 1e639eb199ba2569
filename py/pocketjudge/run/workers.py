"""Bounded concurrency over a stream."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from pocketjudge.run.stopwatch import Stopwatch

T = TypeVar("T")

# Rules, caches and instant judges never wait, so workers pause this often to let a Stop in.
_PAUSE_EVERY_SECONDS = 0.05


async def for_each(items: Iterable[T], handle: Callable[[T], Awaitable[None]], concurrency: int) -> None:
    """Take items only as workers come free. The first failure cancels the rest, and is raised as it is."""
    waiting = iter(items)

    async def work() -> None:
        since_pause = Stopwatch()
        for item in waiting:
            await handle(item)
            if since_pause.seconds > _PAUSE_EVERY_SECONDS:
                await asyncio.sleep(0)
                since_pause.lap()

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(concurrency):
                workers.create_task(work())
    except ExceptionGroup as errors:
        first = errors.exceptions[0]
        raise first from first.__cause__
