"""How the readers' time and memory grow from 10,000 rows to 100,000.

PYTHONPATH=py python bench/readers.py [--excel]

Each figure is a ratio from this one run, so it holds on any machine. Exits 1 if one is out of bounds.
"""

import csv
import json
import sys
import tempfile
import time
import tracemalloc
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from pocketjudge.files.cases import read_cases

SMALL, LARGE = 10_000, 100_000
MAX_TIME_GROWTH, MAX_MEMORY_GROWTH = 20, 1.5
STREAMED = ("csv", "jsonl")
COLUMNS = ("id", "input", "output", "reference", "human.correct", "topic")


def rows(count: int) -> Iterator[tuple[str, ...]]:
    for n in range(count):
        answer = f"Order {n} left the café today, and should be with you within three working days. " * 3
        yield f"case-{n}", f"Where is order {n}?", answer, "On its way.", "yes" if n % 3 else "no", "delivery"


def write(path: Path, count: int) -> None:
    if path.suffix == ".xlsx":
        from openpyxl import Workbook  # type: ignore[import-untyped]

        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in (COLUMNS, *rows(count)):
            sheet.append(row)
        book.save(path)
        return
    records = (dict(zip(COLUMNS, row, strict=True)) for row in rows(count))
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows((COLUMNS, *rows(count)))
        elif path.suffix == ".json":
            json.dump(list(records), file, indent=2)
        else:
            file.writelines(json.dumps(record) + "\n" for record in records)


def cpu_seconds(path: Path) -> float:
    start = time.process_time()
    deque(read_cases(path), maxlen=0)
    return time.process_time() - start


def peak_bytes(path: Path) -> int:
    tracemalloc.start()
    deque(read_cases(path), maxlen=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> int:
    in_bounds = True
    with tempfile.TemporaryDirectory() as folder:
        for kind in (*STREAMED, "json", *(["xlsx"] if "--excel" in sys.argv else [])):
            small, large = (Path(folder, f"{count}.{kind}") for count in (SMALL, LARGE))
            write(small, SMALL)
            write(large, LARGE)
            # The first reading pays for late imports.
            next(read_cases(small))
            seconds = cpu_seconds(large)
            growth = seconds / cpu_seconds(small)
            in_bounds &= growth < MAX_TIME_GROWTH
            line = f"{kind:6}{seconds:5.1f} s of CPU for {LARGE:,} rows; time x{growth:.1f}"
            if kind in STREAMED:
                peak = peak_bytes(large)
                growth = peak / peak_bytes(small)
                in_bounds &= growth < MAX_MEMORY_GROWTH
                line += f"; memory x{growth:.2f} ({peak / 1e6:.1f} MB)"
            print(line, flush=True)
    return 0 if in_bounds else 1


if __name__ == "__main__":
    sys.exit(main())
