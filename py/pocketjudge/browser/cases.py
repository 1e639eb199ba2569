"""A dropped file: what it holds, and what has to be asked before it can be read."""

import re
from functools import lru_cache
from pathlib import Path

from pocketjudge.browser.host import Host
from pocketjudge.core.case import OUTPUT_FIELDS, TEXT_FIELDS, Case
from pocketjudge.core.errors import InputError
from pocketjudge.core.value import Value
from pocketjudge.files.calibrations import read_calibration
from pocketjudge.files.cases import MappingError, preview, read_cases
from pocketjudge.files.run_file import RunFile
from pocketjudge.files.run_records import FORMAT

_RUN_HEADER = re.compile(rf'"format"\s*:\s*"{FORMAT}"'.encode())
_CALIBRATION = re.compile(rb'\{\s*"version"\s*:\s*\d+,\s*"basis"')


class CasesFile(Value, frozen=True):
    path: str
    # Field to column, as far as the user has chosen.
    mapping: dict[str, str] = {}

    def start(self) -> bytes:
        with Path(self.path).open("rb") as file:
            return file.read(64)

    @property
    def is_run(self) -> bool:
        return _RUN_HEADER.search(self.start()) is not None

    async def install_reader(self, host: Host) -> None:
        if self.start().startswith(b"PK"):
            await host.install("excel")

    async def cases(self, host: Host) -> list[Case]:
        await self.install_reader(host)
        return _read(self.path, self.is_run, tuple(self.mapping.items()))


@lru_cache(maxsize=1)
def _read(path: str, is_run: bool, mapping: tuple[tuple[str, str], ...]) -> list[Case]:
    """The open file is read once, however often it is counted, checked, tried and graded."""
    if not is_run:
        return list(read_cases(path, dict(mapping)))
    with RunFile.open(path) as run:
        return [row.case for row in run.rows()]


class Inspection(Value, frozen=True):
    fields: list[str]
    columns: tuple[str, ...]
    sheets: tuple[str, ...]
    mapping: dict[str, str]
    rows: tuple[tuple[str, ...], ...]
    # Field to the columns that the user has to choose among.
    questions: dict[str, tuple[str, ...]]
    # None while there is a question or a problem.
    count: int | None
    problem: str | None


async def kind(request: CasesFile, host: Host) -> str:
    if request.is_run:
        return "run"
    return "calibration" if _CALIBRATION.search(request.start()) else "cases"


async def calibration(request: CasesFile, host: Host) -> str:
    return read_calibration(Path(request.path)).to_json()


async def inspect(request: CasesFile, host: Host) -> Inspection:
    if request.is_run:
        return Inspection([], (), (), {}, (), {}, len(await request.cases(host)), None)
    await request.install_reader(host)
    shown = preview(request.path, request.mapping)
    questions = dict(shown.ambiguous)
    if not questions and shown.mapping.keys().isdisjoint(OUTPUT_FIELDS):
        questions["output"] = shown.columns
    count = problem = None
    try:
        count = None if questions else len(await request.cases(host))
    except MappingError as error:
        questions[error.field] = error.candidates
    except InputError as error:
        problem = str(error)
    mapping = {**shown.mapping, **({"sheet": shown.sheet} if shown.sheet else {})}
    fields = list(dict.fromkeys([*TEXT_FIELDS, *shown.mapping, *request.mapping]))
    return Inspection(
        [field for field in fields if field != "sheet"],
        shown.columns,
        shown.sheets,
        mapping,
        shown.rows,
        questions,
        count,
        problem,
    )
