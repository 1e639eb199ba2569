"""Match from every position of a text at once, so that nothing is ever tried twice.

A set of positions is an integer, in which bit n stands for the place before character n. A piece of
the pattern takes the places where it may start to those where it can end.
"""

from pocketjudge.core.patterns.search import Search
from pocketjudge.core.patterns.tree import Choice, Group, Look, Node, Repeat, Rigid, Series


class PositionSets:
    def __init__(self, search: Search) -> None:
        self._search, self._text = search, search.text
        self._everywhere = (2 << len(self._text)) - 1
        self._move_cost = 1 + len(self._text) // 10_000
        self._known: dict[object, int] = {}

    def finds(self, node: Node) -> bool:
        return bool(self._across(node, self._everywhere, backward=False))

    def _across(self, node: Node, places: int, backward: bool) -> int:
        """Where the node ends if it starts at one of `places`; or, backward, where it starts."""
        self._search.spend(self._move_cost)
        if not places:
            return 0
        match node:
            case Rigid():
                return _moved(places, self._starts(node), node.width, backward)
            case Series(parts):
                for part in reversed(parts) if backward else parts:
                    places = self._across(part, places, backward)
                return places
            case Choice(options):
                reached = 0
                for option in options:
                    reached |= self._across(option, places, backward)
                return reached
            case Repeat(body, least, most):
                for _ in range(least):
                    before, places = places, self._across(body, places, backward)
                    if places == before:
                        break
                return self._up_to(most - least, body, places, backward)
            case Look():
                return places & self._holds(node)
            case Group(body):
                return self._across(body, places, backward)
        raise AssertionError(f"{type(node).__name__} needs backtracking")

    def _up_to(self, times: int, body: Node, places: int, backward: bool) -> int:
        new, stride, starts = places, 1, 0
        while new and times:
            if isinstance(body, Rigid):
                # Each stride is twice the last, so a long run of one character takes only a few.
                self._search.spend(self._move_cost)
                if not starts or 2 * stride > times:
                    stride, starts = 1, self._starts(body)
                else:
                    stride, starts = 2 * stride, starts & starts >> stride * body.width
                reached = _moved(places, starts, stride * body.width, backward)
            else:
                reached = self._across(body, new, backward)
            new, places, times = reached & ~places, places | reached, times - stride
        return places

    def _starts(self, piece: Rigid) -> int:
        if piece.finder not in self._known:
            self._search.scan(piece.comparisons)
            digits = bytearray(b"0" * (len(self._text) + 1))
            for start, end in (found.span() for found in piece.finder.finditer(self._text)):
                digits[start : end + (start == end)] = b"1" * (end - start or 1)
            self._known[piece.finder] = int(digits[::-1], 2)
        return self._known[piece.finder]

    def _holds(self, look: Look) -> int:
        if look not in self._known:
            matching = self._across(look.body, self._everywhere, backward=not look.behind)
            self._known[look] = self._everywhere ^ matching if look.negated else matching
        return self._known[look]


def _moved(places: int, starts: int, width: int, backward: bool) -> int:
    return places >> width & starts if backward else (places & starts) << width
