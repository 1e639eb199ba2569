"""A run's rows, as the page's table shows them."""

from pocketjudge.core.case import OUTPUT_FIELDS, SUPPORTING_FIELDS
from pocketjudge.core.result import CriterionResult, Row
from pocketjudge.core.rubric import Criterion
from pocketjudge.core.summary import score_bin
from pocketjudge.core.value import Value


class ScoreView(Value, frozen=True):
    criterion: str
    text: str | None
    passed: bool | None
    probabilities: dict[str, float]


class RowView(Value, frozen=True):
    position: int
    id: str
    status: str
    texts: dict[str, str]
    scores: list[ScoreView]
    broken: list[str]
    error: str | None
    flags: tuple[str, ...]


def status_of(row: Row) -> str:
    return row.result.status if row.result else "pending"


def view_row(row: Row, criteria: dict[str, Criterion], most_characters: int | None = None) -> RowView:
    case, result = row.case, row.result
    texts = {field: getattr(case, field) for field in (*SUPPORTING_FIELDS, *OUTPUT_FIELDS)}
    return RowView(
        position=row.position,
        id=_shortened(case.id, most_characters),
        status=status_of(row),
        texts={field: _shortened(text, most_characters) for field, text in texts.items() if text is not None},
        scores=[
            _view_score(key, criterion, result.criteria[key] if result else CriterionResult())
            for key, criterion in criteria.items()
        ],
        broken=result.broken if result else [],
        error=result.error if result else None,
        flags=result.flags if result else (),
    )


def _view_score(key: str, criterion: Criterion, result: CriterionResult) -> ScoreView:
    if result.score is None:
        text = None
    elif criterion.metric and not isinstance(result.score, str):
        text = f"{result.score:.3g}"
    else:
        text = score_bin(criterion, result.score)
    probabilities = result.verdict.probabilities if result.verdict else None
    return ScoreView(key, text, result.passed, dict(probabilities or {}))


def _shortened(text: str, most: int | None) -> str:
    return text if most is None or len(text) <= most else text[:most] + "…"
