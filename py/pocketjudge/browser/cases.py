"""A dropped file: what it holds, and what has to be asked before it can be read."""

import re
from collections.abc import Iterator
from pathlib import Path

from pocketjudge.browser.host import Host
from pocketjudge.core.case import OUTPUT_FIELDS, TEXT_FIELDS, Case
from pocketjudge.core.errors import InputError
from pocketjudge.core.value import Value
from pocketjudge.files.cases import MappingError, preview, read_cases
from pocketjudge.files.run_records import FORMAT

_RUN_HEADER = re.compile(rf'"format"\s*:\s*"{FORMAT}"'.encode())


class CasesFile(Value, frozen=True):
    path: str
    # Field to column, as far as the user has chosen.
    mapping: dict[str, str] = {}

    def start(self) -> bytes:
        with Path(self.path).open("rb") as file:
            return file.read(64)

    async def install_reader(self, host: Host) -> None:
        if self.start().startswith(b"PK"):
            await host.install("excel")

    async def cases(self, host: Host) -> Iterator[Case]:
        await self.install_reader(host)
        return read_cases(self.path, self.mapping)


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


async def is_run(request: CasesFile, host: Host) -> bool:
    return _RUN_HEADER.search(request.start()) is not None


async def inspect(request: CasesFile, host: Host) -> Inspection:
    cases = await request.cases(host)
    shown = preview(request.path, request.mapping)
    questions = dict(shown.ambiguous)
    if not questions and shown.mapping.keys().isdisjoint(OUTPUT_FIELDS):
        questions["output"] = shown.columns
    count = problem = None
    try:
        count = None if questions else sum(1 for _ in cases)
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
