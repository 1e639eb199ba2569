"""Whether the last of a series of pass rates ends a slide or a drop.

Each shape that a fall could take, a step or a ramp from some run on, is a weighted sum of the rates.
Its variance is measured from the same sum taken cluster by cluster, so it is right whether the runs
share all their cases, some or none.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from pocketjudge.core.intervals import t_quantile
from pocketjudge.trust.statistics import Floats, even_clusters

# In standard errors. Many shapes are tried after every run, so it is set by bench/error_rates.py.
THRESHOLD = 3.75
WINDOW = 60


class Counts(NamedTuple):
    """One run's graded cases and passes, in buckets that are the same from run to run."""

    # By case, and then by group (where a case with no group is its own).
    case_sizes: Floats
    case_passes: Floats
    group_sizes: Floats
    group_passes: Floats


class Fall(NamedTuple):
    shape: Literal["slide", "drop"]
    # The last run before it began, counting back from the latest, which is 0.
    runs_ago: int
    # The fitted level before it began, and now.
    before: float
    now: float


def find_fall(series: Sequence[Counts]) -> Fall | None:
    """Every run in the series must have a graded case."""
    if (runs := min(len(series), WINDOW)) < 2:
        return None
    case_sizes, case_passes, group_sizes, group_passes = np.array(series[-runs:]).transpose(1, 0, 2)
    sizes = case_sizes.sum(axis=1)
    rates = case_passes.sum(axis=1) / sizes
    weights = sizes / sizes.sum()

    # Each shape runs from 0, up to its start, to 1 at the latest run.
    since = np.maximum(np.arange(runs) - np.arange(runs - 1)[:, None], 0)
    shapes = np.vstack([since > 0, since / since[:, -1:]])
    centred = shapes - (shapes @ weights)[:, None]
    contrasts = centred * weights / (centred**2 @ weights)[:, None]
    changes = contrasts @ rates

    def errors(residuals: Floats) -> Floats:
        shares = residuals / sizes[:, None]
        variances: Floats = ((contrasts @ (shares @ shares.T)) * contrasts).sum(axis=1)
        return np.sqrt(np.maximum(variances, 1e-18))

    # Residuals from the pooled rate keep a small run that all passes or all fails from looking certain.
    noise = errors(case_passes - case_sizes * (weights @ rates))
    pooled_sizes = group_sizes.sum(axis=0)
    if np.count_nonzero(pooled_sizes) > 1:
        clusters = max(even_clusters(pooled_sizes), 2)
        widening = t_quantile(THRESHOLD, clusters - 1) / THRESHOLD * np.sqrt(clusters / (clusters - 1))
        noise = np.maximum(noise, widening * errors(group_passes - group_sizes * rates[:, None]))

    scores = -changes / noise
    levels = weights @ rates - changes * (shapes @ weights)
    best = int(scores.argmax())
    # A fall that the latest run has mostly made good is over.
    if scores[best] < THRESHOLD or rates[-1] > levels[best] + changes[best] / 2:
        return None
    is_ramp, start = divmod(best, runs - 1)
    before, now = np.clip([levels[best], levels[best] + changes[best]], 0, 1).tolist()
    return Fall("slide" if is_ramp and start < runs - 2 else "drop", runs - 1 - start, before, now)
