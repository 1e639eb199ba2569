"""Rubrics for the workbench: those that ship, and a check of what was typed."""

from pathlib import Path

from pocketjudge.browser.host import Host
from pocketjudge.browser.rubric_form import Form, form_of
from pocketjudge.core.errors import InputError
from pocketjudge.core.rubric import Rubric
from pocketjudge.core.rubric_table import RubricError
from pocketjudge.core.value import Value
from pocketjudge.files.limits import MAX_RUBRIC_BYTES
from pocketjudge.files.rubrics import builtin_names, builtin_source, rubric_from_text
from pocketjudge.files.samples import SAMPLE_CASES, SAMPLE_NOTE, SAMPLE_RUBRIC
from pocketjudge.files.text import read_text


class Typed(Value, frozen=True):
    text: str
    # For a rubric that does not name itself.
    name: str = "custom"

    def rubric(self) -> Rubric:
        return rubric_from_text(self.text, self.name)


class Outline(Value, frozen=True):
    # None while the text cannot be read at all.
    form: Form | None
    name: str
    needs: tuple[str, ...]
    # The fields that hold a person's labels for it.
    labels: list[str]
    code_alone: bool
    mistake: str | None
    line: int | None


class RubricFile(Value, frozen=True):
    path: str


async def library(request: None, host: Host) -> dict[str, object]:
    return {
        "builtins": {name: builtin_source(name) for name in builtin_names()},
        "sample": {
            "name": SAMPLE_CASES.name,
            "note": SAMPLE_NOTE,
            "cases": SAMPLE_CASES.read_text(encoding="utf-8"),
            "rubric": SAMPLE_RUBRIC.read_text(encoding="utf-8"),
        },
    }


async def read(request: RubricFile, host: Host) -> str:
    return read_text(Path(request.path), MAX_RUBRIC_BYTES)


async def outline(request: Typed, host: Host) -> Outline:
    """How the text was understood, or the first mistake in it."""
    form = form_of(request.text, request.name)
    try:
        rubric = request.rubric()
    except InputError as error:
        line = error.line if isinstance(error, RubricError) else None
        return Outline(form, request.name, (), [], False, str(error) if request.text.strip() else None, line)
    labels = [f"human.{criterion.name}" for criterion in rubric.criteria]
    return Outline(form, rubric.name, rubric.needs, labels, not rubric.judged, None, None)
