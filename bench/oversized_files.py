"""Files that are each past one limit: oversized_files.py NAME writes one, as `cases`."""

import os
import sys
import zipfile
from collections import ChainMap
from collections.abc import Callable
from functools import partial
from pathlib import Path

MILLION = 1_000_000
CASES, SHEET, TEXTS = Path("cases"), "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"


def text(start: str, piece: str, times: int, end: str = "\n") -> None:
    with CASES.open("w") as file:
        file.writelines([start, *[piece * 1000] * (times // 1000), end])


def sparse_file() -> None:
    text("output\n", "A\n", 1000)
    os.truncate(CASES, 5000 * MILLION)


def workbook(*additions: tuple[str, bytes, bytes, int]) -> None:
    """Each addition is a part, the place in it, a piece to put there, and how many times."""
    import xlsxwriter

    with xlsxwriter.Workbook("small.xlsx") as book:
        book.add_worksheet().write_column("A1", ["output", "MARK"])
    added = {part: rest for part, *rest in additions}
    with (
        zipfile.ZipFile("small.xlsx") as small,
        zipfile.ZipFile(CASES, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as large,
    ):
        for part in small.namelist():
            place, piece, times = added.get(part, (b"<", b"", 0))
            before, _, after = small.read(part).partition(place)
            with large.open(part, "w") as file:
                file.writelines([before, *[piece * 1000] * (times // 1000), place, after])


OVERSIZED: dict[str, Callable[[], None]] = {
    "A file of 5 GB": sparse_file,
    "A JSON array of 300 MB": partial(text, "[", '{"output": "Yes."}, ', 15 * MILLION, "{}]"),
    "A line of 300 MB": partial(text, "output\n", "x", 300 * MILLION),
    "A CSV row of 200 MB, over many lines": partial(text, "output\n", '"\n",' + "x" * 96 + ",", 2 * MILLION),
    "A CSV cell of 20 MB": partial(text, "output\n", "x", 20 * MILLION),
    "A JSON field of 20 MB": partial(text, '{"output": "', "x", 20 * MILLION, '"}'),
    "A JSON line of 100 MB": partial(text, '{"output": "A"}\n{"output": [', "[],", 33 * MILLION, "0]}"),
    "JSON nested 10 million deep": partial(text, '{"output": ', "[", 10 * MILLION),
    "A header of 10 million columns": partial(text, "output", ",x", 10 * MILLION, "\nA\n"),
    "A row of 40 million cells": partial(text, "input,output\n", ",", 40 * MILLION, "A\n"),
    "A workbook that unpacks to 600 MB": partial(workbook, (SHEET, b"</sheetData>", b" ", 600 * MILLION)),
    "A workbook cell of 400 MB": partial(workbook, (TEXTS, b"MARK", b"x", 400 * MILLION)),
    "A workbook row of 20 million cells": partial(workbook, (SHEET, b"</row>", b"<c/>", 20 * MILLION)),
    "A workbook with 100 MB of styles": partial(
        workbook, ("xl/styles.xml", b"</cellXfs>", b"<xf/>", 20 * MILLION)
    ),
    "A workbook that shows 1 MB in a million cells": partial(
        workbook,
        (TEXTS, b"MARK", b"x", MILLION),
        (SHEET, b"</sheetData>", b'<row><c t="s"><v>1</v></c></row>', MILLION),
    ),
}

_RUN = '{"format": "pocketjudge-run", "version": 1, "more": '
_LIST = "rules = [{ forbid%s = ["
# Rubrics, runs and calibrations, under the words that open each.
OTHERS: dict[tuple[str, ...], dict[str, Callable[[], None]]] = {
    ("check", "--rubric", "cases"): {
        "A rubric of 300 MB": partial(text, "", "Fine?\n", 50 * MILLION),
        "A rubric of 150,000 criteria": partial(text, "", "Fine?\n", 150_000),
        "A rubric of 200,000 rules": partial(text, _LIST % "", '"x",', 200_000, "] }]"),
        "A rubric of 9,000 patterns": partial(text, _LIST % "_pattern", '"x",', 9000, "] }]"),
        "A pattern of 900,000 characters": partial(text, _LIST % "_pattern" + '"', "x", 900_000, '"] }]'),
        "A rubric nested 900,000 deep": partial(text, "name = ", "[", 900_000),
        "A TOML key of 400,000 parts": partial(text, 'name = "x"\n', "a.", 400_000, "a = 1"),
    },
    ("agree", "cases"): {
        "A run with a line of 300 MB": partial(text, _RUN + '"', "x", 300 * MILLION, '"}\n'),
        "A run nested 10 million deep": partial(text, _RUN, "[", 10 * MILLION),
    },
    ("apply", "run", "--out", "copy", "--calibration", "cases"): {
        "A calibration of 300 MB": partial(text, "", " ", 300 * MILLION),
        "A calibration nested 10 million deep": partial(text, "", "[", 10 * MILLION),
    },
}
BY_COMMAND = {("run", "cases", "--rubric", "least.toml"): OVERSIZED, **OTHERS}

if __name__ == "__main__":
    ChainMap(*BY_COMMAND.values())[sys.argv[1]]()
