"""Rubrics for the file view: those that ship, and a check of what was typed."""

from pathlib import Path

from pocketjudge.browser.host import Host
from pocketjudge.core.rubric import Rubric
from pocketjudge.core.value import Value
from pocketjudge.files.limits import MAX_RUBRIC_BYTES
from pocketjudge.files.rubrics import builtin_names, builtin_source, rubric_from_text
from pocketjudge.files.samples import SAMPLE_CASES, SAMPLE_NOTE, SAMPLE_RUBRIC
from pocketjudge.files.text import read_text


class Typed(Value, frozen=True):
    text: str

    def rubric(self) -> Rubric:
        return rubric_from_text(self.text, "custom")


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


async def outline(request: Typed, host: Host) -> dict[str, object]:
    """How the text was understood. A mistake in it is an InputError."""
    rubric = request.rubric()
    return {
        "criteria": [{"name": each.name, "scale": each.metric or each.scale} for each in rubric.criteria],
        "rules": [rule.describe() for rule in rubric.rules],
        "needs": rubric.needs,
        "needs_judge": bool(rubric.judged),
    }
