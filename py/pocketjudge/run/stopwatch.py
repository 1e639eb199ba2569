"""Elapsed time."""

import time


class Stopwatch:
    def __init__(self) -> None:
        self._last = time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._last

    def lap(self) -> float:
        """Return the seconds so far, and start again from zero."""
        last, self._last = self._last, time.perf_counter()
        return self._last - last
