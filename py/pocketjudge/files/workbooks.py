"""Rows from an Excel workbook."""

import re
import warnings
import zipfile
from collections.abc import Collection, Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from pocketjudge.core.errors import InputError
from pocketjudge.files.cell_text import displayed
from pocketjudge.files.columns import AmbiguousMappingError, MappingError, holds_cases, listed, plain
from pocketjudge.files.limits import MAX_UNPACKED_BYTES, MEGABYTE
from pocketjudge.files.records import Problem, Source
from pocketjudge.files.tables import HEADER_SEARCH_ROWS, Row, find_header, table_source

_LAST_ROW = 1_048_576
_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')


def workbook_source(path: Path, chosen_sheet: str | None, wanted: Collection[str]) -> Source:
    with _opened(path) as book:
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible" or chosen_sheet]
        tops = {
            sheet.title: list(islice(_sheet_rows(sheet, path, {}), HEADER_SEARCH_ROWS)) for sheet in sheets
        }
    names = tuple(name for name, top in tops.items() if top)
    if not names:
        raise InputError(f"{path.name} holds no cases.")
    if chosen_sheet:
        candidates = [name for name in names if name == chosen_sheet] or [
            name for name in names if plain(name) == plain(chosen_sheet)
        ]
    else:
        candidates = [name for name in names if _has_cases(tops[name], wanted)] or list(names)
    if not candidates:
        message = f'{path.name} has no rows in a sheet "{chosen_sheet}". Its sheets are {listed(names)}.'
        raise MappingError(message, "sheet", names)
    if len(candidates) > 1:
        raise AmbiguousMappingError(
            f"{path.name}: more than one sheet could hold the cases: {listed(candidates)}. "
            f'Choose one, as in --map "sheet={candidates[0]}"',
            "sheet",
            candidates,
        )
    source = table_source(_rows(path, candidates[0]), wanted, path.name, ragged=True)
    return source._replace(unit="row", sheet=candidates[0], sheets=names)


def _has_cases(top: list[Row], wanted: Collection[str]) -> bool:
    at = find_header(top, wanted).at
    headings = top[at][1]
    return len(top) > at + 1 and not isinstance(headings, Problem) and holds_cases(headings, wanted)


def _rows(path: Path, sheet: str) -> Iterator[Row]:
    with _opened(path) as book:
        yield from _sheet_rows(book[sheet], path, _merged_down(book[sheet]))


def _sheet_rows(sheet: Any, path: Path, merged: Mapping[int, list[tuple[int, int]]]) -> Iterator[Row]:
    """openpyxl gives formulas or their results, never both, so results are read once a formula is met."""
    # Column to the text merged down it, and the last row that it covers.
    spans: dict[int, tuple[str, int]] = {}
    with closing(_results(path, sheet.title)) as results:
        for number, cells in _cells(sheet):
            texts = [
                "" if cell.value is None else displayed(cell.value, cell.number_format) for cell in cells
            ]
            if formulas := [at for at, cell in enumerate(cells) if cell.data_type == "f"]:
                computed = next(row for row_number, row in results if row_number == number)
                for at in formulas:
                    # An answer such as "=1+1", written by a script, is a formula that was never computed.
                    if computed[at].value is not None or computed[at].data_type != "n":
                        value = computed[at].value
                        texts[at] = "" if value is None else displayed(value, cells[at].number_format)
            for at, last_row in merged.get(number, ()):
                if at < len(texts):
                    spans[at] = texts[at], last_row
            if not any(map(str.strip, texts)):
                continue
            for at, (text, last_row) in spans.items():
                if number <= last_row:
                    texts += [""] * (at + 1 - len(texts))
                    texts[at] = text
            while not texts[-1]:
                texts.pop()
            yield number, texts


def _cells(sheet: Any) -> Iterator[tuple[int, Any]]:
    # Some programs state a sheet's size wrongly, and openpyxl would stop where they say.
    sheet.reset_dimensions()
    return enumerate(islice(sheet.iter_rows(), _LAST_ROW), 1)


def _results(path: Path, sheet: str) -> Generator[tuple[int, Any], None, None]:
    with _opened(path, results=True) as book:
        yield from _cells(book[sheet])


def _merged_down(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """First row to each column and last row, as where one question spans its answers.

    They are listed after the cells, and openpyxl does not give them for a sheet that it streams.
    """
    from openpyxl.utils import column_index_from_string  # type: ignore[import-untyped]

    found, tail = set(), b""
    with sheet._get_source() as xml:
        while block := xml.read(1 << 20):
            found.update(_MERGE.findall(tail + block))
            tail = block[-100:]
    merged: dict[int, list[tuple[int, int]]] = {}
    for column, first, last in found:
        merged.setdefault(int(first), []).append((column_index_from_string(column.decode()) - 1, int(last)))
    return merged


@contextmanager
def _opened(path: Path, results: bool = False) -> Iterator[Any]:
    from openpyxl import load_workbook  # type: ignore[import-untyped]

    try:
        # Given a path, openpyxl would go by its extension.
        with path.open("rb") as file:
            _check_archive(zipfile.ZipFile(file), path.name)
            with warnings.catch_warnings(action="ignore"):
                book = load_workbook(file, read_only=True, data_only=results, keep_links=False)
            yield book
    except InputError:
        raise
    except Exception as error:
        # A damaged file surfaces as an error of zip, zlib, XML or any of openpyxl's conversions.
        raise InputError(f"{path.name} is damaged or cut short, and cannot be read as a workbook.") from error


def _check_archive(archive: zipfile.ZipFile, name: str) -> None:
    """zipfile never unpacks more than a member's stated size, so the stated sizes can be trusted."""
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // MEGABYTE
        raise InputError(f"{name} unpacks to more than the limit of {limit} MB. Save it as CSV.")
    if not any(member.startswith("xl/") and member.endswith("workbook.xml") for member in archive.namelist()):
        raise InputError(f"{name} is not an .xlsx workbook. Save the cases as .xlsx or CSV.")
