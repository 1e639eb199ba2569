"""A report in one file, which needs no script and makes no request."""

import hashlib
from base64 import b64encode
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple, TextIO

import msgspec
from jinja2 import Environment, FunctionLoader, StrictUndefined

from pocketjudge.core import words
from pocketjudge.core.case import Case
from pocketjudge.core.labels import human_score
from pocketjudge.core.ranking import worst_rows
from pocketjudge.core.result import Row, Score
from pocketjudge.core.rubric import Criterion, criteria_of
from pocketjudge.core.run import Run
from pocketjudge.core.scoring import passes
from pocketjudge.core.summary import CriterionSummary
from pocketjudge.files.exports import shown
from pocketjudge.files.exports.spot_check import spot_check

# A browser cannot open a page of 100,000 cases. The report says when it has left some out.
CASES_PER_OUTCOME = 500
CHARACTERS_PER_TEXT = 10_000

_PAIRWISE_WORDS = {"a": "A wins", "tie": "tie", "b": "B wins"}


class Bar(NamedTuple):
    label: str
    cases: int
    # From 0 to 1, where the tallest bar is 1.
    height: float
    tone: str


def _template(name: str) -> str:
    return (files("pocketjudge.files.exports") / "templates" / name).read_text(encoding="utf-8")


def write(run: Run, out: TextIO) -> None:
    environment = Environment(
        loader=FunctionLoader(_template),
        autoescape=True,
        finalize=_without_controls,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(words=words, shown=shown, bars=_bars, score_words=_score_words)
    environment.globals.update(
        human_score=human_score, other_fields=_other_fields, longest=CHARACTERS_PER_TEXT
    )
    environment.filters["thousands"] = "{:,}".format
    style, summary = _template("report.css"), run.summary()
    out.writelines(
        environment.get_template("report.html.jinja").generate(
            setup=run.setup,
            began=shown.began(run),
            summary=summary,
            spot_check=spot_check(run, summary),
            criteria=criteria_of(run.setup.rubrics),
            listed=_listed(run),
            style=style,
            style_hash=b64encode(hashlib.sha256(style.encode()).digest()).decode(),
        )
    )


def _without_controls(value: object) -> object:
    """A name must not reverse the words beside it. A case's texts stand alone, and are escaped beforehand."""
    return shown.plain(value) if type(value) is str else value


def _listed(run: Run) -> dict[str, list[Row]]:
    """The worst failures and the first cases of every other outcome, in one pass."""
    listed: dict[str, list[Row]] = {"error": [], "pass": [], "pending": []}

    def failures() -> Iterator[Row]:
        for row in run.rows():
            status = row.result.status if row.result else "pending"
            if status == "fail":
                yield row
            elif len(listed[status]) < CASES_PER_OUTCOME:
                listed[status].append(row)

    return {"fail": worst_rows(run.setup.rubrics, failures(), CASES_PER_OUTCOME), **listed}


def _bars(criterion: Criterion, figures: CriterionSummary) -> list[Bar]:
    tallest = max(figures.histogram.values()) or 1
    return [
        Bar(_PAIRWISE_WORDS.get(name, name), cases, cases / tallest, _tone(criterion, name))
        for name, cases in figures.histogram.items()
    ]


def _tone(criterion: Criterion, bar: str) -> str:
    if criterion.scale == "pairwise":
        score: Score = bar
    elif criterion.metric:
        # The threshold may fall inside a bar.
        return "plain"
    else:
        score = int(bar == "yes") if criterion.scale == "binary" else int(bar)
    return "pass" if passes(criterion, score) else "fail"


def _other_fields(case: Case) -> str:
    fields = []
    for name, value in [("group", case.group), ("model", case.model), *case.extra.items()]:
        if value is not None:
            text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
            fields.append(f"{name}: {shown.excerpt(text, 80)}")
    return shown.excerpt(" \u00b7 ".join(fields), 1000)


def _score_words(criterion: Criterion, score: Score | None) -> str:
    if isinstance(score, str):
        return _PAIRWISE_WORDS.get(score, score)
    if criterion.scale == "binary" and not criterion.metric and score in (0, 1):
        return "yes" if score else "no"
    return words.number(score)
