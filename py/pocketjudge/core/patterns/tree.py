"""A pattern as a tree. The parser is that of `re`, and so is every test of a character or an anchor."""

import re
from dataclasses import dataclass
from itertools import groupby

# The only use of the inside of `re`. Its tree is the same from Python 3.11 to 3.14.
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

MAX_CHARACTERS = 10_000
MAX_DEPTH = 50
# `re` compiles a range such as [a-z] one character at a time.
_MAX_RANGE_CHARACTERS = 1_000_000

_ONE_CHARACTER = (_parser.LITERAL, _parser.NOT_LITERAL, _parser.ANY, _parser.IN)
_RIGID = (*_ONE_CHARACTER, _parser.AT, _parser.FAILURE)


@dataclass(eq=False, slots=True)
class Rigid:
    """Characters and anchors in a row, which can match in only one way."""

    # Matches where the piece starts. For a lone character it takes the whole run of them.
    finder: re.Pattern[str]
    # Matches where the piece starts, and takes nothing.
    starts: re.Pattern[str]
    width: int
    comparisons: int

    @property
    def is_one_character(self) -> bool:
        return self.finder is not self.starts


@dataclass(eq=False, slots=True)
class Series:
    parts: list["Node"]


@dataclass(eq=False, slots=True)
class Choice:
    options: list["Node"]


@dataclass(eq=False, slots=True)
class Repeat:
    body: "Node"
    least: int
    most: int
    lazy: bool = False


@dataclass(eq=False, slots=True)
class Look:
    body: "Node"
    # How far back a lookbehind starts. 0 for a lookahead.
    behind: int
    negated: bool


@dataclass(eq=False, slots=True)
class Group:
    body: "Node"
    number: int


@dataclass(eq=False, slots=True)
class Atomic:
    body: "Node"


@dataclass(eq=False, slots=True)
class Backreference:
    number: int
    # Where letter case is ignored: matches two characters that count as the same.
    same_letter: re.Pattern[str] | None


@dataclass(eq=False, slots=True)
class IfGroup:
    number: int
    then: "Node"
    otherwise: "Node"


Node = Rigid | Series | Choice | Repeat | Look | Group | Atomic | Backreference | IfGroup


class Parser:
    def __init__(self) -> None:
        # Whether a match depends on what a group took, or on the order in which ways are tried.
        self.needs_backtracking = False
        self._range_characters = 0

    def parse(self, source: str, flags: int) -> Node:
        if len(source) > MAX_CHARACTERS:
            raise ValueError(f"it has {len(source):,} characters; the limit is {MAX_CHARACTERS:,}")
        parsed = _parser.parse(source, flags)
        return self._series(parsed, parsed.state.flags, 0)

    def _series(self, items: Any, flags: int, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise ValueError(f"its groups and repeats are nested over {MAX_DEPTH} deep")
        parts: list[Node] = []
        for is_rigid, row in groupby(items, lambda item: item[0] in _RIGID):
            if is_rigid:
                parts.append(self._rigid(list(row), flags))
            else:
                parts += [self._node(str(kind), value, flags, depth + 1) for kind, value in row]
        return parts[0] if len(parts) == 1 else Series(parts)

    def _node(self, kind: str, value: Any, flags: int, depth: int) -> Node:
        def inner(items: Any, flags: int = flags) -> Node:
            return self._series(items or (), flags, depth)

        match kind, value:
            case "BRANCH", (_, options):
                return Choice([inner(option) for option in options])
            case "MAX_REPEAT" | "MIN_REPEAT", (least, most, body):
                return Repeat(inner(body), least, int(most), lazy=kind == "MIN_REPEAT")
            case "ASSERT" | "ASSERT_NOT", (direction, body):
                return Look(inner(body), body.getwidth()[0] if direction < 0 else 0, kind == "ASSERT_NOT")
            case "SUBPATTERN", (number, added, removed, body):
                node = inner(body, _compiler._combine_flags(flags, added, removed))
                return Group(node, number) if number else node
        self.needs_backtracking = True
        match kind, value:
            case "POSSESSIVE_REPEAT", (least, most, body):
                return Atomic(Repeat(Atomic(inner(body)), least, int(most)))
            case "ATOMIC_GROUP", body:
                return Atomic(inner(body))
            case "GROUPREF", number:
                folding = flags & (re.IGNORECASE | re.ASCII)
                return Backreference(number, re.compile(r"(?s)(.)\1", folding) if flags & re.I else None)
            case "GROUPREF_EXISTS", (number, then, otherwise):
                return IfGroup(number, inner(then), inner(otherwise))
        raise ValueError(f"{kind} is not supported")

    def _rigid(self, items: list[Any], flags: int) -> Rigid:
        members = [member for kind, value in items if kind is _parser.IN for member in value]
        ranges = [value for kind, value in members if kind is _parser.RANGE]
        self._range_characters += sum(max(min(high, 0xFFFF) - low, 0) for low, high in ranges)
        if self._range_characters > _MAX_RANGE_CHARACTERS:
            raise ValueError(f"its ranges span over {_MAX_RANGE_CHARACTERS:,} characters")
        state = _parser.State()
        state.flags = flags
        piece = _parser.SubPattern(state, items)

        def compiled(*item: Any) -> re.Pattern[str]:
            pattern: re.Pattern[str] = _compiler.compile(_parser.SubPattern(state, [item]))
            return pattern

        finder = starts = compiled(_parser.ASSERT, (1, piece))
        if len(items) == 1 and items[0][0] in _ONE_CHARACTER:
            finder = compiled(_parser.MAX_REPEAT, (1, _parser.MAXREPEAT, piece))
        width = sum(kind in _ONE_CHARACTER for kind, _ in items)
        return Rigid(finder, starts, width, len(items) + len(members))
