"""What the reports for people have in common."""

import re
from collections.abc import Iterator
from datetime import datetime

from pocketjudge.core.case import Case
from pocketjudge.core.result import Row
from pocketjudge.core.run import Run
from pocketjudge.core.setup import Setup

# What a terminal would obey, and what would reverse the text after it. Tabs and line feeds are text.
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

_LABELS = {
    "input": "Input",
    "context": "Context",
    "reference": "Reference",
    "output": "Output",
    "output_a": "Output A (baseline)",
    "output_b": "Output B",
}


def plain(text: str) -> str:
    return CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def title(setup: Setup) -> str:
    return ", ".join(rubric.name for rubric in setup.rubrics)


def began(run: Run) -> str:
    return f"{datetime.fromisoformat(run.created):%Y-%m-%d %H:%M} UTC"


def case_name(row: Row) -> str:
    return row.case.id if row.case.id.strip() else f"case {row.position + 1}"


def case_texts(case: Case) -> Iterator[tuple[str, str, str]]:
    """Yield the field, label and text of each text that the case has."""
    for field, label in _LABELS.items():
        if (text := getattr(case, field)) is not None:
            yield field, label, text


def judged_text(case: Case) -> str:
    """The output that passes or fails. In a pair, that is the challenger."""
    return case.output or case.output_b or ""


def excerpt(text: str, length: int) -> str:
    """The start of a text, on one line."""
    line = " ".join(text.split(maxsplit=length)[:length])
    return line if len(line) <= length else line[: length - 1] + "\u2026"
