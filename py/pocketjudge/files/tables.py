"""Rows of cells under a header, and delimited text as one source of them."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from pocketjudge.core.errors import InputError
from pocketjudge.files.columns import is_known, plain
from pocketjudge.files.formula_guards import unguarded
from pocketjudge.files.limits import MAX_COLUMNS, MAX_FIELD_CHARS, MAX_ROW_CHARS, TOO_LONG, TOO_WIDE
from pocketjudge.files.records import Numbered, Problem, Source

# How far down a header may stand, in rows that are not empty.
HEADER_SEARCH_ROWS = 30
_SEPARATORS = ",\t;|"
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_EXPORT_START = ["case_number", "id", "status"]

Row = tuple[int, list[str] | Problem]


class Header(NamedTuple):
    """Ordered so that the likelier header is the greater."""

    known: int
    width: int
    at: int


def find_header(rows: Sequence[Row], wanted: Collection[str]) -> Header:
    """Look past titles and notes, but never past a row that could be a case."""
    wanted = {plain(name) for name in wanted} - {""}
    best, widest = Header(0, 0, 0), 0
    for at, (_, cells) in enumerate(rows):
        if isinstance(cells, Problem):
            continue
        names = {cell for cell in cells if cell.strip()}
        known = sum(len(name) < 200 and (is_known(name) or plain(name) in wanted) for name in names)
        if known > best.known:
            is_better = len(names) > widest or (known > 1 and not best.known)
        else:
            is_better = not best.known and best.width < 2 and len(names) > widest
        if is_better:
            best = Header(known, len(names), at)
        widest = max(widest, len(names))
    return best


def table_source(rows: Iterator[Row], wanted: Collection[str], name: str, ragged: bool = False) -> Source:
    """`ragged` rows may be of any length, as in a sheet, where no separator can have gone astray."""
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    if not top:
        return Source(iter(()), header=())
    header = find_header(top, wanted)
    # A header that is past a limit must not be taken for a title.
    for number, cells in top[: header.at if header.known else None]:
        if cells in (Problem(TOO_WIDE), Problem(TOO_LONG)):
            raise InputError(f"{name}, {'row' if ragged else 'line'} {number}: {cells[0]}.")
    number, headings = top[header.at]
    if isinstance(headings, Problem):
        raise InputError(f"{name}, line {number}: {headings.reason}.")
    columns = _column_names(headings)
    named = tuple(column for column, heading in zip(columns, headings, strict=True) if heading.strip())
    rows = chain(top[header.at + 1 :], rows)
    if columns[:3] == _EXPORT_START:
        rows = map(_without_formula_guards, rows)
    return Source(_records(rows, headings, columns, ragged), header=named)


def _without_formula_guards(row: Row) -> Row:
    number, cells = row
    return row if isinstance(cells, Problem) else (number, list(map(unguarded, cells)))


def _column_names(headings: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, heading in enumerate(headings, 1):
        name = heading.strip() or f"column {position}"
        while name in names:
            name += f" (column {position})"
        names[name] = None
    return list(names)


def _records(rows: Iterable[Row], headings: list[str], columns: list[str], ragged: bool) -> Numbered:
    width = len(columns)
    unnamed = [column for column, heading in zip(columns, headings, strict=True) if not heading.strip()]
    for number, cells in rows:
        if isinstance(cells, Problem):
            yield number, cells
            continue
        # Tables joined end to end repeat their header.
        if cells == headings and width > 1:
            continue
        record = dict(zip(columns, cells, strict=False))
        if len(cells) != width:
            beyond = {
                f"column {at}": cell for at, cell in enumerate(cells[width:], width + 1) if cell.strip()
            }
            if ragged:
                record = dict.fromkeys(columns, "") | record | beyond
            elif beyond or len(cells) == 1:
                reason = f"{len(cells)} cell(s) under a header of {width}"
                yield number, Problem(f"{reason}; put text that holds a separator or a line break in quotes")
                continue
        for column in unnamed:
            if not record.get(column):
                record.pop(column, None)
        yield number, record


def delimited_source(lines: Iterator[str], wanted: Collection[str], name: str) -> Source:
    """The separator is the one that gives the best header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FIELD_CHARS))
    top = list(islice(lines, 200))
    separators = _SEPARATORS
    if top and (hint := _SEPARATOR_HINT.fullmatch(top[0])):
        separators, top[0] = hint[1], "\n"

    def header_with(separator: str) -> tuple[Header, list[Row]]:
        rows = list(islice(_rows(top, separator), HEADER_SEARCH_ROWS))
        return find_header(rows, wanted), rows

    tried = {separator: header_with(separator) for separator in separators}
    separator = max(tried, key=lambda each: (tried[each][0].known, -tried[each][0].at, tried[each][0].width))
    if not tried[separator][0].known:
        splits = {each for each, (header, rows) in tried.items() if header.width > 1 or _is_too_wide(rows)}
        separator = max(tried, key=lambda each: (each in splits, -tried[each][0].at))
    header, rows = tried[separator]
    # Typed by hand as "id, input, output": the spaces are not part of the cells.
    headings = rows[header.at][1] if rows else []
    spaced = isinstance(headings, list) and len(headings) > 1 and all(h[:1] == " " for h in headings[1:])
    return table_source(_rows(chain(top, lines), separator, spaced), wanted, name)


def _is_too_wide(rows: Sequence[Row]) -> bool:
    return bool(rows) and rows[0][1] == Problem(TOO_WIDE)


def _rows(lines: Iterable[str], separator: str, spaced: bool = False) -> Iterator[Row]:
    """Yield each row that is not empty, after the line on which it starts."""
    taken = 0

    def measured(line: str) -> str:
        nonlocal taken
        taken += len(line)
        if taken > MAX_ROW_CHARS:
            raise OverflowError
        return line

    reader = csv.reader(map(measured, lines), delimiter=separator, skipinitialspace=spaced, strict=True)
    one_column = None
    while True:
        number, taken = reader.line_num + 1, 0
        try:
            cells = next(reader)
        except StopIteration:
            return
        except OverflowError:
            yield number, Problem(TOO_LONG)
            return
        except csv.Error as error:
            yield number, Problem(_explain(error))
            continue
        if len(cells) > MAX_COLUMNS:
            # Excel writes thousands of empty cells after a row that was formatted as a whole.
            is_filled = any(islice(cells, MAX_COLUMNS, None))
            del cells[MAX_COLUMNS:]
            if is_filled:
                yield number, Problem(TOO_WIDE)
                continue
        if any(map(str.strip, cells)):
            one_column = len(cells) == 1 and one_column is not False
            yield number, cells
        elif one_column and cells == [""]:
            # A line of "" in a list of answers is an empty answer.
            yield number, cells


def _explain(error: csv.Error) -> str:
    if "field limit" in str(error):
        return (
            f"a cell is longer than the limit of {MAX_FIELD_CHARS:,} characters, or a quote is never closed"
        )
    if "end of data" in str(error):
        return "a quote opens here and is never closed"
    return 'text follows a closing quote; put the whole cell in quotes, and write each quote inside it as ""'
