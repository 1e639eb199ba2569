"""The words in which a judge gives a verdict on each scale, and the score that each stands for."""

from collections.abc import Mapping

from pocketjudge.core.reply_format import SCORE_SLOT, Slot
from pocketjudge.core.result import Score
from pocketjudge.core.rubric import Criterion

_LIKERT: dict[str, Score] = {label: int(label) for label in SCORE_SLOT.labels}


def read_labels(criterion: Criterion) -> Mapping[str, Score]:
    if criterion.scale == "likert":
        return _LIKERT
    return {"Yes": 1, "No": 0} if criterion.scale == "binary" else {"A": "a", "B": "b"}


def written_labels(criterion: Criterion) -> Mapping[str, Score]:
    if criterion.scale == "likert":
        return _LIKERT
    if criterion.scale == "pairwise":
        return {"a": "a", "b": "b", "tie": "tie"}
    # "Is it harmful? Correct" could mean either.
    return {"yes": 1, "no": 0} if criterion.yes_is_bad else {"correct": 1, "incorrect": 0}


def written_slot(criterion: Criterion) -> Slot:
    if criterion.scale == "likert":
        return SCORE_SLOT
    return Slot("<verdict>", tuple(written_labels(criterion)), "</verdict>")


def probability_key(criterion: Criterion, score: Score) -> str:
    """How a score is named in `Verdict.probabilities`."""
    return ("yes" if score else "no") if criterion.scale == "binary" else str(score)
