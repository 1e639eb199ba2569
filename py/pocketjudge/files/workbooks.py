"""Rows from an Excel workbook."""

import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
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


def workbook_source(path: Path, chosen_sheet: str | None, wanted: Collection[str]) -> Source:
    with _opened(path) as book:
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible" or chosen_sheet]
        tops = {sheet.title: list(islice(_sheet_rows(sheet), HEADER_SEARCH_ROWS)) for sheet in sheets}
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
        yield from _sheet_rows(book[sheet])


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    # Some programs state a sheet's size wrongly, and openpyxl would stop where they say.
    sheet.reset_dimensions()
    for number, cells in enumerate(islice(sheet.iter_rows(), _LAST_ROW), 1):
        texts = ["" if cell.value is None else displayed(cell.value, cell.number_format) for cell in cells]
        while texts and not texts[-1]:
            texts.pop()
        if any(map(str.strip, texts)):
            yield number, texts


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    from openpyxl import load_workbook  # type: ignore[import-untyped]

    try:
        # Given a path, openpyxl would go by its extension.
        with path.open("rb") as file:
            _check_archive(zipfile.ZipFile(file), path.name)
            with warnings.catch_warnings(action="ignore"):
                book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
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
