"""Try a pattern's ways one by one, in the order that `re` does, for backreferences and atomic groups."""

from collections.abc import Iterator
from itertools import chain, islice

from pocketjudge.core.patterns.search import COMPARISONS_A_STEP, Search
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

# A position in the text, and the span that each group has taken so far.
State = tuple[int, dict[int, tuple[int, int]]]

# A way that is set aside for later also takes memory.
_WAITING_COST = 20


class Backtracking:
    def __init__(self, search: Search) -> None:
        self._text, self._spend = search.text, search.spend

    def finds(self, node: Node) -> bool:
        return any(any(self._ends(node, (start, {}))) for start in range(len(self._text) + 1))

    def _ends(self, node: Node, state: State) -> Iterator[State]:
        place, groups = state
        self._spend(1)
        match node:
            case Rigid():
                self._spend(node.comparisons // COMPARISONS_A_STEP)
                return iter([(place + node.width, groups)] if node.starts.match(self._text, place) else [])
            case Series(parts):
                return self._in_turn(parts, state)
            case Choice(options):
                return chain.from_iterable(self._ends(option, state) for option in options)
            case Repeat(Rigid() as body) if body.is_one_character:
                return self._run_of(body, node, state)
            case Repeat():
                return self._repeated(node, state)
            case Group(body, number):
                self._spend(len(groups) // 2)
                return ((end, taken | {number: (place, end)}) for end, taken in self._ends(body, state))
            case Atomic(body):
                return islice(self._ends(body, state), 1)
            case IfGroup(number, then, otherwise):
                return self._ends(then if number in groups else otherwise, state)
            case Look(body, behind, negated):
                found = next(self._ends(body, (place - behind, groups)), None) if place >= behind else None
                return iter([(place, found[1] if found else groups)] if bool(found) != negated else [])
            case Backreference():
                return self._again(node, state)

    def _in_turn(self, parts: list[Node], state: State) -> Iterator[State]:
        waiting = [iter([state])]
        while waiting:
            if (reached := next(waiting[-1], None)) is None:
                waiting.pop()
            elif len(waiting) > len(parts):
                self._spend(1)
                yield reached
            else:
                waiting.append(self._ends(parts[len(waiting) - 1], reached))

    def _run_of(self, character: Rigid, repeat: Repeat, state: State) -> Iterator[State]:
        place, groups = state
        run = character.finder.match(self._text, place, min(place + repeat.most, len(self._text)))
        ends = range(place + repeat.least, (run.end() if run else place) + 1)
        self._spend((ends.stop - place) * character.comparisons // COMPARISONS_A_STEP)
        return ((end, groups) for end in (ends if repeat.lazy else reversed(ends)))

    def _repeated(self, repeat: Repeat, state: State) -> Iterator[State]:
        # For each round so far: the state before it, and the ways of that round still to try.
        waiting: list[tuple[State, Iterator[State]]] = []
        reached: State | None = state
        while reached or waiting:
            if reached:
                rounds = len(waiting)
                if repeat.lazy and rounds >= repeat.least:
                    yield reached
                # After a round that took nothing and was not required, `re` tries no more.
                stuck = rounds > repeat.least and reached[0] == waiting[-1][0][0]
                self._spend(_WAITING_COST if rounds else 1)
                ways = iter(()) if stuck or rounds == repeat.most else self._ends(repeat.body, reached)
                waiting.append((reached, ways))
            if (reached := next(waiting[-1][1], None)) is None:
                before, _ = waiting.pop()
                if not repeat.lazy and len(waiting) >= repeat.least:
                    yield before

    def _again(self, reference: Backreference, state: State) -> Iterator[State]:
        place, groups = state
        if reference.number not in groups:
            return
        start, end = groups[reference.number]
        self._spend((end - start) // 1000)
        taken, here = self._text[start:end], self._text[place : place + end - start]
        if taken != here:
            if reference.same_letter is None or len(taken) != len(here):
                return
            for first, second in zip(taken, here, strict=True):
                self._spend(1)
                if not reference.same_letter.match(first + second):
                    return
        yield place + len(here), groups
