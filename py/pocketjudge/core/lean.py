"""Measure and remove a judge's lean: its habit of giving every answer a higher score, or a lower one.

The lean comes from fixed controls and never from the cases being graded, so a case gets the same
verdict alone as in any batch.
"""

import math
from collections.abc import Sequence

from pocketjudge.core.result import Verdict
from pocketjudge.core.rubric import Criterion
from pocketjudge.core.scales import probability_key, read_labels
from pocketjudge.core.verdict import read_verdict

# A few controls are thin evidence, so the estimate is pulled towards no lean with this weight.
_PRIOR = 0.25
_LIMIT = 8.0


def without_lean(criterion: Criterion, verdict: Verdict, lean: float) -> Verdict:
    if not lean or verdict.probabilities is None:
        return verdict
    tilted = {
        label: verdict.probabilities[probability_key(criterion, score)] * math.exp(-lean * int(score))
        for label, score in read_labels(criterion).items()
    }
    total = sum(tilted.values())
    return read_verdict(criterion, {label: weight / total for label, weight in tilted.items()})


def fit_lean(criterion: Criterion, sides: Sequence[Sequence[tuple[Verdict, float]]]) -> float:
    """Return the likeliest lean, given verdicts and known scores for the good and the bad controls.

    The two sides count equally, so that having more of one is not mistaken for a lean.
    """
    count = sum(map(len, sides))

    def excess(lean: float) -> float:
        return sum(
            ((without_lean(criterion, verdict, lean).expected or 0) - known) * count / len(sides) / len(side)
            for side in sides
            for verdict, known in side
        )

    low, high = -_LIMIT, _LIMIT
    while high - low > 0.001:
        middle = (low + high) / 2
        low, high = (middle, high) if excess(middle) > _PRIOR * middle else (low, middle)
    return round(low, 2) + 0.0
