"""Cases and their results, as the page shows them."""

from collections.abc import Iterator, Sequence

from pocketjudge.core.case import Case
from pocketjudge.core.judge import Message, Mode
from pocketjudge.core.labels import human_score
from pocketjudge.core.prompt import conversations, prompts
from pocketjudge.core.result import CriterionResult, Row, Score
from pocketjudge.core.rubric import Criterion, Rubric
from pocketjudge.core.scoring import broken_rules
from pocketjudge.core.summary import score_bin
from pocketjudge.core.value import Value
from pocketjudge.core.words import number
from pocketjudge.files.exports.shown import case_name, case_texts
from pocketjudge.trust.human import label_scale, level


class Text(Value, frozen=True):
    field: str
    label: str
    text: str


class ScoreView(Value, frozen=True):
    criterion: str
    text: str | None
    passed: bool | None
    probabilities: list[tuple[str, float]]
    # What a person said, and whether the judge differs.
    human: str | None
    disagrees: bool


class RowView(Value, frozen=True):
    position: int
    id: str
    status: str
    texts: list[Text]
    scores: list[ScoreView]
    broken: list[str]
    error: str | None
    flags: tuple[str, ...]
    drawn: str | None


class PromptView(Value, frozen=True):
    """A conversation for each of `asks`, all of which start with `shared`."""

    rubric: str
    shared: tuple[Message, ...]
    asks: list[str]


def status_of(row: Row) -> str:
    return row.result.status if row.result else "pending"


def view_texts(case: Case, most: int | None = None) -> list[Text]:
    return [Text(field, label, _shortened(text, most)) for field, label, text in case_texts(case)]


def view_row(row: Row, criteria: dict[str, Criterion], most_characters: int | None = None) -> RowView:
    case, result = row.case, row.result
    return RowView(
        position=row.position,
        id=_shortened(case_name(row), most_characters),
        status=status_of(row),
        texts=view_texts(case, most_characters),
        scores=[
            _view_score(case, key, criterion, result.criteria[key] if result else CriterionResult())
            for key, criterion in criteria.items()
        ],
        broken=result.broken if result else [],
        error=result.error if result else None,
        flags=result.flags if result else (),
        drawn=case.drawn,
    )


def view_prompts(rubrics: Sequence[Rubric], case: Case, mode: Mode) -> Iterator[PromptView]:
    """What the judge is sent, which is nothing where a rule is broken."""
    for rubric in rubrics:
        if rubric.judged and not broken_rules(rubric, case):
            sent = [turns for prompt in prompts(rubric, case, mode) for turns in conversations(prompt)]
            yield PromptView(rubric.name, sent[0][:-1], [turns[-1].content for turns in sent])


def score_text(criterion: Criterion, score: Score | None) -> str | None:
    if score is None:
        return None
    return f"{score:.3g}" if criterion.metric and not isinstance(score, str) else score_bin(criterion, score)


def disagrees(criterion: Criterion, label: Score | None, score: Score | None) -> bool:
    if label is None or score is None:
        return False
    wanted = label if criterion.metric and not isinstance(label, str) else level(criterion, label)
    return wanted != level(criterion, score)


def _view_score(case: Case, key: str, criterion: Criterion, result: CriterionResult) -> ScoreView:
    shares = list((result.verdict.probabilities or {}).items()) if result.verdict else []
    label, said = human_score(case, key, criterion), None
    if label is not None:
        said = ("yes" if label else "no") if label_scale(criterion) == "binary" else number(label)
    text = score_text(criterion, result.score)
    return ScoreView(key, text, result.passed, shares, said, disagrees(criterion, label, result.score))


def _shortened(text: str, most: int | None) -> str:
    return text if most is None or len(text) <= most else text[:most] + "…"
