"""One thing to grade."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from pocketjudge.core.value import Value

# True or False for a binary criterion, a number for Likert, "a", "b" or "tie" for pairwise.
HumanLabel = bool | float | str
Drawn = Literal["random", "uncertain"]

SUPPORTING_FIELDS = ("input", "context", "reference")
OUTPUT_FIELDS = ("output", "output_a", "output_b")
TEXT_FIELDS = ("id", *SUPPORTING_FIELDS, *OUTPUT_FIELDS, "group", "model")


class Case(Value, frozen=True):
    """A missing field is None; an empty output is an answer like any other.

    Ids need not be unique: within a run, a case is known by its position.
    """

    id: str = ""
    input: str | None = None
    context: str | None = None
    reference: str | None = None
    output: str | None = None
    output_a: str | None = None
    output_b: str | None = None
    group: str | None = None
    model: str | None = None
    human: Mapping[str, HumanLabel] = {}
    # How a spot check chose this case for labelling. Only "random" ones may correct a pass rate.
    drawn: Drawn | None = None
    # Whether the id is only the case's place in its file, given by the reader for want of one.
    numbered: bool = False
    # The user's other fields, as JSON values, carried along untouched.
    extra: Mapping[str, Any] = {}

    def texts(self) -> Iterator[str]:
        """Yield every text that a judge may be shown."""
        for name in (*SUPPORTING_FIELDS, *OUTPUT_FIELDS):
            if text := getattr(self, name):
                yield text
