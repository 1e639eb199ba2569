"""A text, and the work that one pattern may still take on it. A step is about a microsecond."""

STEPS = 2_000_000
STEPS_A_CHARACTER = 2
# Comparisons of a character inside `re`.
COMPARISONS_A_STEP = 100


class TooCostly(Exception):
    pass


class Search:
    def __init__(self, text: str) -> None:
        self.text = text
        self._steps = STEPS + STEPS_A_CHARACTER * len(text)

    def spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise TooCostly

    def scan(self, comparisons: int) -> None:
        """Pay for one pass of `re` that makes so many at each position, and hands its finds back."""
        self.spend(len(self.text) * (8 + comparisons) // COMPARISONS_A_STEP)

    def affords(self, comparisons: float) -> bool:
        """Whether there are steps left for so many at each position."""
        return comparisons * (len(self.text) + 1) <= self._steps * COMPARISONS_A_STEP
