"""One thing to grade."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

# True or False for a binary criterion, a number for Likert, "a", "b" or "tie" for pairwise.
HumanLabel = bool | float | str

SUPPORTING_FIELDS = ("input", "context", "reference")
OUTPUT_FIELDS = ("output", "output_a", "output_b")
TEXT_FIELDS = ("id", *SUPPORTING_FIELDS, *OUTPUT_FIELDS, "group", "model")


@dataclass(frozen=True, slots=True)
class Case:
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
    human: Mapping[str, HumanLabel] = field(default_factory=dict)
    # The user's other fields, as JSON values, carried along untouched.
    extra: Mapping[str, Any] = field(default_factory=dict)

    def texts(self) -> Iterator[str]:
        """Yield every text that a judge may be shown."""
        for name in (*SUPPORTING_FIELDS, *OUTPUT_FIELDS):
            if text := getattr(self, name):
                yield text

    def to_data(self) -> dict[str, Any]:
        """Return JSON values from which `Case(**data)` makes an equal case."""
        data = {name: value for name in TEXT_FIELDS if (value := getattr(self, name)) is not None}
        if self.human:
            data["human"] = dict(self.human)
        if self.extra:
            data["extra"] = dict(self.extra)
        return data
