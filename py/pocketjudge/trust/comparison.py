"""Compare a run with a baseline, case by case, and tell a real drop from noise."""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from pocketjudge.core.basis import Basis
from pocketjudge.core.errors import InputError
from pocketjudge.core.intervals import Interval
from pocketjudge.core.result import Score, Status
from pocketjudge.core.rubric import criteria_of
from pocketjudge.core.run import Run
from pocketjudge.core.setup import Setup
from pocketjudge.core.value import Value
from pocketjudge.core.words import counted, percent
from pocketjudge.trust.pairing import Identity, Pairing, pair
from pocketjudge.trust.statistics import Ints, change_interval, cluster_numbers, rounded, rounded_interval

# "inconclusive": no drop shows in the graded pairs, but errors or missing cases could be hiding one.
Outcome = Literal["regression", "inconclusive", "steady", "improvement"]


class RateChange(Value, frozen=True):
    # Pairs that were graded in both runs, which the rates are over, and pairs that were not.
    graded: int
    errors: int
    before: float | None
    after: float | None
    change: float | None
    interval: Interval | None
    now_failing: int
    now_passing: int


class CaseChange(Value, frozen=True):
    id: str
    position: int
    baseline_position: int
    before: Status
    after: Status
    # The change in the case's weighted score, which runs from 0 to 1.
    score_change: float
    # The scores that changed, before and after.
    criteria: dict[str, tuple[Score | None, Score | None]]


class Comparison(Value, frozen=True):
    regression: bool
    outcome: Outcome
    finding: str
    overall: RateChange
    criteria: dict[str, RateChange]
    paired_by_id: int
    paired_by_input: int
    duplicates: int
    # The ids of cases that have no partner, and of paired ones that the run failed to grade.
    only_in_baseline: list[str]
    only_in_run: list[str]
    ungraded: list[str]
    # Changes of outcome first, then the largest changes of score.
    worse: list[CaseChange]
    better: list[CaseChange]
    notes: tuple[str, ...]


class _Entry(NamedTuple):
    identity: Identity
    position: int
    group: str | None
    # None for an error, or a case not graded yet.
    passed: bool | None
    score: float
    scores: tuple[Score | None, ...]
    passes: tuple[bool | None, ...]


def setup_differences(first: Setup, second: Setup) -> list[str]:
    """Whatever makes two runs' verdicts unlike for a reason other than their outputs."""
    found = Basis.of(first).differences(Basis.of(second))
    return [*found, "the calibration"] if first.calibration != second.calibration else found


def compare(baseline: Run, run: Run) -> Comparison:
    if differences := setup_differences(baseline.setup, run.setup):
        raise InputError(
            f"These runs cannot be compared. What differs: {'; '.join(differences)}. "
            "Grade both sets of outputs the same way."
        )
    return contrast(baseline, run)


def contrast(baseline: Run, run: Run) -> Comparison:
    """Compare runs however they were graded, on the criteria that they share.

    Where the setups differ, a change may come from the grading, and so cannot gate a release.
    """
    shared = criteria_of(baseline.setup.rubrics)
    keys = [key for key in criteria_of(run.setup.rubrics) if key in shared]
    old, new = _entries(baseline, keys), _entries(run, keys)
    pairing = pair([entry.identity for entry in old], [entry.identity for entry in new])
    places = sorted(pairing.by_id + pairing.by_input)
    pairs = [(old[before], new[after]) for before, after in places]
    missing = _unpaired(old, {before for before, _ in places})
    added = _unpaired(new, {after for _, after in places})

    # Answers to one input stay together where nothing tells which is whose partner.
    by_input = {old[before].position for before, _ in pairing.by_input}
    groups = [
        one.group or other.group or (one.position in by_input and one.identity.question)
        for one, other in pairs
    ]
    everyone = cluster_numbers(groups + [entry.group for entry in missing])
    clusters = everyone[: len(pairs)]
    overall = _rate_change([(one.passed, other.passed) for one, other in pairs], clusters)
    criteria = {
        key: _rate_change([(one.passes[at], other.passes[at]) for one, other in pairs], clusters)
        for at, key in enumerate(keys)
    }
    # The worst case: whatever is unknown passed in the baseline, and fails now.
    worst = [bool(other.passed) - (one.passed is not False) for one, other in pairs]
    worst += [-(entry.passed is not False) for entry in missing]
    outcome = _outcome(
        overall, change_interval(np.array(worst, dtype=float), everyone), overall.errors + len(missing)
    )

    changes = sorted(filter(None, (_case_change(one, other, keys) for one, other in pairs)), key=_severity)
    return Comparison(
        regression=outcome == "regression",
        outcome=outcome,
        finding=_finding(outcome, overall, len(missing)),
        overall=overall,
        criteria=criteria,
        paired_by_id=len(pairing.by_id),
        paired_by_input=len(pairing.by_input),
        duplicates=pairing.duplicates,
        only_in_baseline=[entry.identity.id for entry in missing],
        only_in_run=[entry.identity.id for entry in added],
        ungraded=[other.identity.id for _, other in pairs if other.passed is None],
        worse=[change for change in changes if _severity(change) < (0, 0)],
        better=[change for change in reversed(changes) if _severity(change) > (0, 0)],
        notes=(*_failed_checks(baseline, run), *_notes(pairing, pairs, len(missing), len(added))),
    )


def _entries(run: Run, keys: Sequence[str]) -> list[_Entry]:
    entries = []
    for position, case, result in run.rows():
        identity = Identity.of(position, case)
        if result is None:
            entries.append(
                _Entry(identity, position, case.group, None, 0, (None,) * len(keys), (None,) * len(keys))
            )
            continue
        passed = None if result.status == "error" else result.status == "pass"
        score = fmean([rubric.score or 0 for rubric in result.rubrics.values()])
        criteria = [result.criteria[key] for key in keys]
        scores, passes = tuple(one.score for one in criteria), tuple(one.passed for one in criteria)
        entries.append(_Entry(identity, position, case.group, passed, score, scores, passes))
    return entries


def _unpaired(entries: Sequence[_Entry], paired: set[int]) -> list[_Entry]:
    return [entry for place, entry in enumerate(entries) if place not in paired]


def _rate_change(pairs: Sequence[tuple[bool | None, bool | None]], clusters: Ints) -> RateChange:
    table = np.array(pairs, dtype=float)
    graded = ~np.isnan(table).any(axis=1)
    if not graded.any():
        return RateChange(0, len(pairs), None, None, None, None, 0, 0)
    before, after = table[graded].T
    changes = after - before
    return RateChange(
        graded=len(changes),
        errors=len(pairs) - len(changes),
        before=rounded(before.mean()),
        after=rounded(after.mean()),
        change=rounded(changes.mean()),
        interval=rounded_interval(change_interval(changes, clusters[graded])),
        now_failing=int((changes < 0).sum()),
        now_passing=int((changes > 0).sum()),
    )


def _outcome(overall: RateChange, worst: Interval, unknown: int) -> Outcome:
    if overall.interval and overall.interval[1] < 0:
        return "regression"
    if overall.interval is None or (unknown and worst[1] < 0) or unknown > overall.graded:
        return "inconclusive"
    return "improvement" if worst[0] > 0 else "steady"


def _case_change(before: _Entry, after: _Entry, keys: Sequence[str]) -> CaseChange | None:
    if before.passed is None or after.passed is None:
        return None
    if (before.passed, before.score) == (after.passed, after.score):
        return None
    return CaseChange(
        id=after.identity.id,
        position=after.position,
        baseline_position=before.position,
        before="pass" if before.passed else "fail",
        after="pass" if after.passed else "fail",
        score_change=round(after.score - before.score, 4),
        criteria={
            key: (one, other)
            for key, one, other in zip(keys, before.scores, after.scores, strict=True)
            if one != other
        },
    )


def _severity(change: CaseChange) -> tuple[int, float]:
    return (change.after == "pass") - (change.before == "pass"), change.score_change


def _finding(outcome: Outcome, overall: RateChange, missing: int) -> str:
    unknown = f"{counted(overall.errors, 'ungraded pair')} and {counted(missing, 'missing case')}"
    if overall.interval is None:
        return f"Inconclusive: no case was graded in both runs ({unknown})."
    low, high = (f"{100 * bound:+.1f}" for bound in overall.interval)
    change = (
        f"the pass rate went from {percent(overall.before)} to {percent(overall.after)} on "
        f"{counted(overall.graded, 'paired case')} (95% interval on the change: {low} to {high} points)"
    )
    return {
        "regression": f"Regression: {change}.",
        "inconclusive": f"Inconclusive: {change}, but {unknown} could be hiding a drop.",
        "steady": f"No clear change: {change}.",
        "improvement": f"Improvement: {change}.",
    }[outcome]


def _failed_checks(baseline: Run, run: Run) -> list[str]:
    return [
        f"The judge failed its check in {name}, so this comparison should not be trusted."
        for name, one in (("the baseline", baseline), ("the new run", run))
        if one.check and one.check.state == "failed"
    ]


def _notes(
    pairing: Pairing, pairs: Sequence[tuple[_Entry, _Entry]], missing: int, added: int
) -> tuple[str, ...]:
    identities = [(one.identity, other.identity) for one, other in pairs]
    notes = {
        "Cases that share an id or an input, and were paired among themselves": pairing.duplicates,
        "Cases only in the baseline": missing,
        "Cases only in the new run, which are not compared": added,
        "Pairs with an error or no result in either run": sum(
            one.passed is None or other.passed is None for one, other in pairs
        ),
        "Pairs with the same id and different inputs": sum(
            one.question != other.question for one, other in identities
        ),
        "Pairs whose ids may be row numbers, with no input to confirm them": sum(
            one.like_row_number and other.like_row_number and not one.question for one, other in identities
        ),
    }
    return tuple(f"{note}: {count:,}." for note, count in notes.items() if count)
