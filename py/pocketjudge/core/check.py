"""The judge check: does this judge tell good from bad on this rubric?"""

from collections.abc import Mapping
from typing import Literal

from pocketjudge.core.judge import Usage
from pocketjudge.core.value import Value

CheckState = Literal["passed", "failed", "unchecked"]


class CriterionCheck(Value, frozen=True):
    state: CheckState
    controls: int = 0
    # Of all pairs of one good and one bad control, the share that the judge ranks the right way round.
    separation: float | None = None
    # What the judge favours apart from quality, in words.
    notes: tuple[str, ...] = ()


class Check(Value, frozen=True):
    criteria: Mapping[str, CriterionCheck]
    usage: Usage = Usage()

    @property
    def state(self) -> CheckState:
        states = {criterion.state for criterion in self.criteria.values()}
        return "failed" if "failed" in states else "passed" if states == {"passed"} else "unchecked"

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(f"{key}: {note}" for key, check in self.criteria.items() for note in check.notes)
