"""An upper bound on the work that `re` would do."""

import math
from typing import NamedTuple

from pocketjudge.core.patterns.search import Search
from pocketjudge.core.patterns.tree import (
    Atomic,
    Backreference,
    Choice,
    Group,
    IfGroup,
    Look,
    Node,
    Repeat,
    Rigid,
    Series,
)


class Cost(NamedTuple):
    """From one position: in how many ways a piece can match, and the comparisons to try them all."""

    ways: float
    comparisons: float


class WorstCase:
    """For any text that is shorter than `length`; or, more closely, for the text of one search."""

    def __init__(self, length: int, search: Search | None = None) -> None:
        self._length, self._search = length, search

    def of(self, node: Node) -> Cost:
        match node:
            case Rigid():
                return Cost(1, node.comparisons)
            case Series(parts):
                ways, work = 1.0, 1.0
                for part in map(self.of, parts):
                    ways, work = ways * part.ways, work + ways * part.comparisons
                return Cost(ways, work)
            case Choice(options):
                costs = [self.of(option) for option in options]
                return Cost(sum(cost.ways for cost in costs), 1 + sum(cost.comparisons for cost in costs))
            case IfGroup(_, then, otherwise):
                return self.of(Choice([then, otherwise]))
            case Repeat(Backreference(), least):
                # All of its rounds together read the text at most once.
                return Cost(self._length, least + 2 * self._length)
            case Repeat(body, least):
                once, rounds = self.of(body), self._rounds(node)
                # With two ways a round, a hundred rounds are past any budget already.
                ways = math.prod([once.ways] * min(rounds, 100), start=1.0)
                return Cost(max(rounds - least + 1, 1) * ways, (rounds + 1) * ways * (1 + once.comparisons))
            case Group(body):
                return self.of(body)
            case Look(body) | Atomic(body):
                return Cost(1, 1 + self.of(body).comparisons)
            case Backreference():
                return Cost(1, self._length)

    def _rounds(self, repeat: Repeat) -> int:
        if self._search and isinstance(body := repeat.body, Rigid) and body.is_one_character:
            self._search.scan(body.comparisons)
            return min(repeat.most, max(map(len, body.finder.findall(self._search.text)), default=0))
        return min(repeat.most, repeat.least + self._length)
