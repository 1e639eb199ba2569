"""Printing. Users' text reaches the terminal with no markup and no control codes."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import msgspec

from pocketjudge.files.exports.shown import CONTROLS, plain

if TYPE_CHECKING:
    from rich.console import Console


_CELL_CHARACTERS = 1000


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    # A log has no edge to fit a table to.
    width = None if stream.isatty() or "COLUMNS" in os.environ else 160
    made = Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=width)
    made.on_broken_pipe = _drop_further_output  # type: ignore[method-assign]
    return made


def _drop_further_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def reader_may_leave() -> Iterator[None]:
    """A closed pipe, as after `| head`, must not change the exit status."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        _drop_further_output()


def say(text: str = "", style: str | None = None) -> None:
    console().print(_encodable(plain(text)), style=style, soft_wrap=not (style and sys.stdout.isatty()))


def complain(text: str) -> None:
    print(plain(text), file=sys.stderr)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich import box
    from rich.table import Table

    shown = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        shown.add_column(_cell(heading), overflow="fold")
    for row in rows:
        shown.add_row(*map(_cell, row))
    console().print()
    console().print(shown)


def _cell(text: str) -> str:
    """On one line, so that it cannot pass for another row, and short, since Rich is slow to fold."""
    line = text[:_CELL_CHARACTERS].replace("\r\n", " ").replace("\n", " ")
    return _encodable(plain(line + "\u2026" * (len(text) > _CELL_CHARACTERS)))


def print_json(value: object) -> None:
    # JSON allows some controls bare, and spelling them out changes no value.
    text = CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", msgspec.json.encode(value).decode())
    with reader_may_leave():
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode() + b"\n")


def _encodable(text: str) -> str:
    """A Windows pipe or a bare cron job may not take every character."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "replace").decode(encoding)
