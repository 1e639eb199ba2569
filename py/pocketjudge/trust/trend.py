"""The pass rate over many runs, with an alert on a slow slide or a sudden drop."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple
from zlib import crc32

import numpy as np

from pocketjudge.core.basis import Basis
from pocketjudge.core.calibration import Calibration
from pocketjudge.core.errors import InputError
from pocketjudge.core.intervals import Interval, RateTally
from pocketjudge.core.run import Run
from pocketjudge.core.setup import Setup
from pocketjudge.core.value import Value
from pocketjudge.core.words import counted, percent
from pocketjudge.trust.comparison import setup_differences
from pocketjudge.trust.drift import Counts, find_fall
from pocketjudge.trust.statistics import Flags, Ints, rounded, rounded_interval, totals

# Cases are hashed into this many buckets, so a run of any size is kept in a few kilobytes.
BUCKETS = 1024


class Alert(Value, frozen=True):
    # "errors": no fall shows in the graded cases, but one would if the ungraded ones had failed.
    kind: Literal["slide", "drop", "errors"]
    # The `index` of the last run before it began.
    since: int
    finding: str


class Point(Value, frozen=True):
    # The run's place among those given.
    index: int
    created: str
    # Runs that were graded the same way share a series. No test reaches across series.
    series: int
    graded: int
    errors: int
    pending: int
    pass_rate: float | None
    interval: Interval | None
    # What was known on the day: it depends on no later run.
    alert: Alert | None


class Trend(Value, frozen=True):
    # The oldest first.
    points: list[Point]
    # The latest run's alert.
    alert: Alert | None
    finding: str
    notes: tuple[str, ...]


class _Night(NamedTuple):
    given: int
    created: str
    setup: Setup
    errors: int
    pending: int
    graded: int
    rate: float | None
    interval: Interval | None
    counts: Counts
    # With every ungraded case as a fail.
    worst_counts: Counts


def trend(runs: Iterable[Run]) -> Trend:
    """Each run is read once and let go before the next is taken. They may come in any order."""
    nights = sorted((_read(index, run) for index, run in enumerate(runs)), key=lambda night: night.created)
    if not nights:
        raise InputError("There are no runs to chart.")
    ways: list[tuple[Basis, Calibration | None]] = []
    history: dict[int, list[_Night]] = defaultdict(list)
    points: list[Point] = []
    notes = []
    for night in nights:
        # As `setup_differences` tells them apart, with each rubric digested once.
        way = Basis.of(night.setup), night.setup.calibration
        if way not in ways:
            ways.append(way)
            if points:
                differences = setup_differences(history[points[-1].series][0].setup, night.setup)
                notes.append(
                    f"Series {len(ways)} starts on {night.created[:10]}, and is not compared with the "
                    f"others. What differs: {'; '.join(differences)}."
                )
        series = ways.index(way)
        history[series].append(night)
        rate, interval = rounded(night.rate), rounded_interval(night.interval)
        figures = night.graded, night.errors, night.pending, rate, interval
        points.append(Point(night.given, night.created, series, *figures, _alert(history[series])))

    latest = points[-1]
    if earlier := sum(point.alert is not None for point in points[:-1]):
        notes.append(f"{counted(earlier, 'earlier run')} raised an alert.")
    runs_alike = len(history[latest.series])
    quiet = f"No slide or drop shows at the latest of {runs_alike:,} runs."
    if len(ways) > 1:
        quiet = (
            f"No slide or drop shows at the latest of the {runs_alike:,} runs in series {latest.series + 1}."
        )
    if runs_alike == 1:
        quiet = "No earlier run was graded the same way as the latest, so there is no trend yet."
    return Trend(points, latest.alert, latest.alert.finding if latest.alert else quiet, tuple(notes))


def _read(index: int, run: Run) -> _Night:
    tally, errors, pending = RateTally(), 0, 0
    rows: list[tuple[int, int, bool, bool]] = []
    for _, case, result in run.rows():
        graded = result is not None and result.status != "error"
        passed = result is not None and result.status == "pass"
        pending += result is None
        errors += result is not None and not graded
        if graded:
            tally.add(passed, case.group)
        # The input comes first, as an id may be only a row number.
        bucket = _bucket(case.input or case.id)
        rows.append((bucket, _bucket(case.group) if case.group else bucket, graded, passed))
    cases, groups, known, passes = np.array(rows, dtype=np.intp).reshape(-1, 4).T
    if rows and len(np.unique(cases)) < 10:
        # Many answers to a few inputs: the inputs are the groups, and the answers are the cases.
        cases = np.arange(len(rows)) % BUCKETS
    counts = bucket_counts(cases[known > 0], groups[known > 0], passes[known > 0] > 0)
    worst = bucket_counts(cases, groups, passes > 0) if errors or pending else counts
    return _Night(
        index, run.created, run.setup, errors, pending, tally.count, tally.rate, tally.interval, counts, worst
    )


def _bucket(text: str) -> int:
    return crc32(text.encode(errors="replace")) % BUCKETS


def bucket_counts(cases: Ints, groups: Ints, passed: Flags) -> Counts:
    weights = np.ones(len(passed)), passed.astype(np.float64)
    return Counts(*(totals(buckets, weight, BUCKETS) for buckets in (cases, groups) for weight in weights))


def _alert(nights: Sequence[_Night]) -> Alert | None:
    latest = nights[-1]
    graded = [night for night in nights if night.graded]
    if latest.graded and (fall := find_fall([night.counts for night in graded])):
        start = graded[-1 - fall.runs_ago]
        verb = "has slid" if fall.shape == "slide" else "has dropped"
        return Alert(
            fall.shape,
            start.given,
            f"The pass rate {verb} from about {percent(fall.before)} to about {percent(fall.now)} over "
            f"{counted(fall.runs_ago, 'run')}, since {start.created[:10]}. That is unlikely to be noise.",
        )
    filled = [night for night in nights if night.graded or night.errors or night.pending]
    if not latest.graded:
        return Alert("errors", latest.given, "No case in the run was graded, so a drop would not show.")
    if (ungraded := latest.errors + latest.pending) and (
        fall := find_fall([night.worst_counts for night in filled])
    ):
        finding = f"{counted(ungraded, 'ungraded case')} in the run could be hiding a drop. Resume it."
        return Alert("errors", filled[-1 - fall.runs_ago].given, finding)
    return None
