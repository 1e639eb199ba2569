"""Cases from a file or from Python records."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from pocketjudge.core.case import OUTPUT_FIELDS, Case
from pocketjudge.core.errors import InputError
from pocketjudge.core.value import Value
from pocketjudge.files.case_builder import CaseBuilder
from pocketjudge.files.columns import AmbiguousMappingError, Layout, MappingError, find_layout, plain
from pocketjudge.files.json_rows import json_source, too_large
from pocketjudge.files.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_JSON_BYTES, MAX_ROW_CHARS
from pocketjudge.files.peer_cases import as_json, lift
from pocketjudge.files.records import Numbered, Problem, Record, Source, json_value
from pocketjudge.files.tables import delimited_source
from pocketjudge.files.text import check_file, encoding_of, read_lines, without_fence

__all__ = [
    "AmbiguousMappingError",
    "BadRowsError",
    "MappingError",
    "Preview",
    "cases_from_records",
    "preview",
    "read_cases",
]

# The key of a mapping that names a workbook's sheet, and no field.
SHEET = "sheet"

_START_CHARS = 100_000
_LOOK_AHEAD = 200
_MOST_PROBLEMS = 20
_PREVIEW_ROWS, _PREVIEW_CHARS = 5, 300
_FENCE = re.compile(r"```\w* *\n")
_STARTS_AS_JSON = re.compile(r"""\s*(\{\s*["'}]|\[\s*[{\]]|[\[{]\s*$)""")
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password. Save it as .xlsx with no password",
    b"\x1f\x8b": "compressed. Unpack it first",
    b"PAR1": "a Parquet file. Save it as JSON Lines or CSV",
    b"%PDF": "a PDF. Cases are read from CSV, TSV, JSON, JSON Lines and .xlsx",
}


class BadRowsError(InputError):
    """`problems` holds the first few bad rows, each as its number and what is wrong."""

    def __init__(self, message: str, problems: Iterable[tuple[int, str]] = ()) -> None:
        super().__init__(message)
        self.problems = tuple(problems)


class Preview(Value, frozen=True):
    columns: tuple[str, ...]
    # Field to column, for the fields that are settled.
    mapping: Mapping[str, str]
    # Field to the columns that could hold it. The file reads once the user has chosen for each.
    ambiguous: Mapping[str, tuple[str, ...]]
    # The first rows, as a shortened text for each column.
    rows: tuple[tuple[str, ...], ...]
    # A workbook's sheets, and the one shown. Choose another with {"sheet": NAME} in the mapping.
    sheets: tuple[str, ...] = ()
    sheet: str | None = None


def read_cases(
    path: str | os.PathLike[str], mapping: Mapping[str, str] | None = None, *, need_output: bool = True
) -> Iterator[Case]:
    """Stream the cases of a CSV, TSV, JSON, JSON Lines or Excel file.

    `mapping` goes from field to column, as in {"output": "answer_v2", "human.correct": "ok"}.
    No case is yielded past a bad row: the reader looks on for more of them, then raises BadRowsError.
    Where some rows have an answer, a row with none is bad, unless `need_output` is false.
    """
    chosen = dict(mapping or {})
    source = _open(Path(path), chosen.pop(SHEET, None), chosen.values())
    yield from _Reading(source, chosen, Path(path).name).cases(need_output)


def cases_from_records(
    records: Iterable[Mapping[str, Any] | Case],
    mapping: Mapping[str, str] | None = None,
    *,
    need_output: bool = True,
) -> Iterator[Case]:
    """As `read_cases`, for dicts or a pandas data frame."""
    given, originals = tee(_each_record(records))
    source = Source(enumerate(map(_from_python, given), 1), unit="record")
    cases = _Reading(source, mapping or {}, "The data").cases(need_output)
    for case, original in zip(cases, originals, strict=True):
        # The mark goes round the record, where "numbered" may be a field of the user's own.
        is_numbered = isinstance(original, Case) and original.numbered and original.id == case.id
        yield replace(case, numbered=True) if is_numbered else case


def preview(path: str | os.PathLike[str], mapping: Mapping[str, str] | None = None) -> Preview:
    """Show how a file would be read, even if its mapping is still open."""
    chosen = dict(mapping or {})
    try:
        source = _open(Path(path), chosen.pop(SHEET, None), chosen.values())
    except AmbiguousMappingError as error:
        return Preview((), {}, {SHEET: error.candidates}, (), sheets=error.candidates)
    reading = _Reading(source, chosen, Path(path).name)
    columns = tuple(reading.columns)
    records = islice((row for _, row in reading.top if isinstance(row, dict)), _PREVIEW_ROWS)
    rows = tuple(tuple(_shortened(record.get(column)) for column in columns) for record in records)
    return Preview(columns, *reading.layout(), rows, source.sheets, source.sheet)


def _shortened(value: Any) -> str:
    text = "" if value is None else value if isinstance(value, str) else as_json(value)
    return text if len(text) <= _PREVIEW_CHARS else text[: _PREVIEW_CHARS - 1] + "…"


def _open(path: Path, sheet: str | None, wanted: Collection[str]) -> Source:
    """Go by the content: files are often saved under the wrong extension."""
    check_file(path, MAX_FILE_BYTES)
    with path.open("rb") as file:
        signature = file.read(4)
    if signature == b"PK\x03\x04":
        from pocketjudge.files.workbooks import workbook_source

        return workbook_source(path, sheet, wanted)
    for mark, what in _OTHER_FORMATS.items():
        if signature.startswith(mark):
            raise InputError(f"{path.name} is {what}.")
    if sheet:
        raise InputError(f'{path.name} is not a workbook, so it has no sheet "{sheet}".')
    return _text_source(path, wanted)


def _text_source(path: Path, wanted: Collection[str]) -> Source:
    encoding, size = encoding_of(path), path.stat().st_size
    with path.open(encoding=encoding, errors="replace") as file:
        start = file.read(_START_CHARS).removeprefix("\ufeff")
    fence = _FENCE.match(start)
    top = start[fence.end() if fence else 0 :].lstrip().split("\n", 20)[:20]
    named_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    is_json = _STARTS_AS_JSON.match(top[0]) or (named_json and any(line[:1] in ("{", "[") for line in top))
    if is_json and size > MAX_JSON_BYTES and top[0].startswith("["):
        raise too_large(path.name)
    # A whole document is often one line.
    lines = read_lines(
        path, encoding, MAX_JSON_BYTES if is_json and size <= MAX_JSON_BYTES else MAX_ROW_CHARS
    )
    if fence:
        lines = without_fence(lines)
    return json_source(lines, size, path.name) if is_json else delimited_source(lines, wanted, path.name)


def _each_record(records: Any) -> Iterable[Any]:
    if hasattr(records, "itertuples"):
        rows = records.itertuples(index=False, name=None)
        return (dict(zip(records.columns, row, strict=True)) for row in rows)
    if isinstance(records, Mapping | str | bytes) or not isinstance(records, Iterable):
        raise InputError('Cases are given as a list of dicts, such as [{"output": "Paris."}].')
    return records


def _from_python(record: Any) -> Record | Problem:
    if isinstance(record, Case):
        fields = {name: value for name, value in asdict(record).items() if name not in ("extra", "numbered")}
        record = {**record.extra, **{name: value for name, value in fields.items() if value is not None}}
    try:
        value = json_value(record)
    except ValueError as error:
        return Problem(str(error))
    return value if isinstance(value, dict) else Problem(f"a {type(record).__name__}, not a dict")


class _Reading:
    """One pass over a source. A field comes from the same column in every row."""

    def __init__(self, source: Source, chosen: Mapping[str, str], name: str) -> None:
        self._source, self._chosen = source, chosen
        self._name = f'{name}, sheet "{source.sheet}"' if len(source.sheets) > 1 else name
        self._rest = source.rows if source.header is not None else self._lifted(source.rows)
        self.top = list(islice(self._rest, _LOOK_AHEAD))
        self.columns = dict.fromkeys(source.header or ())
        # The columns that have held a value. Some tools write every key they know, most of them null.
        self._filled = set(self.columns)
        for _, row in self.top:
            if isinstance(row, dict):
                self._note_columns(row)
        if not self.top:
            raise InputError(f"{self._name} holds no cases.")
        if not self.columns:
            problems = ((n, row.reason if isinstance(row, Problem) else "empty") for n, row in self.top)
            raise self._bad_rows(problems)

    def layout(self, at_end: bool = False) -> Layout:
        columns = list(self.columns)
        if self._source.header is None and len(self.top) == _LOOK_AHEAD and not at_end:
            # A mapped key that few records have, such as a label, may be still to come.
            seen = set(map(plain, columns))
            awaited = (name for field, name in self._chosen.items() if field not in OUTPUT_FIELDS)
            columns += [name for name in awaited if plain(name) not in seen]
        return find_layout(columns, self._chosen, self.columns.keys() - self._filled)

    def cases(self, need_output: bool) -> Iterator[Case]:
        built = self._built(need_output)
        for number, case in built:
            if isinstance(case, Problem):
                rest = ((number, row.reason) for number, row in built if isinstance(row, Problem))
                raise self._bad_rows(chain([(number, case.reason)], rest))
            yield case
        self.layout(at_end=True)

    def _built(self, need_output: bool) -> Iterator[tuple[int, Case | Problem]]:
        layout, builder = self.layout(), None
        for position, (number, row) in enumerate(chain(self.top, self._rest), 1):
            if isinstance(row, Problem):
                yield number, row
                continue
            if not self._filled.issuperset(row) and self._note_columns(row):
                layout, builder = self._widened(layout), None
            if builder is None:
                layout.require_settled(self._name, list(self.columns))
                builder = CaseBuilder(layout.mapping, self._source.header is not None, need_output)
            try:
                yield number, builder.build(row, position)
            except ValueError as error:
                yield number, Problem(str(error))

    def _note_columns(self, record: Record) -> bool:
        """Return whether a column holds a value for the first time."""
        before = len(self._filled)
        self.columns.update(dict.fromkeys(record))
        self._filled.update(column for column, value in record.items() if value is not None)
        if len(self.columns) > MAX_COLUMNS:
            raise InputError(f"{self._name} has more than the limit of {MAX_COLUMNS:,} different fields.")
        return len(self._filled) > before

    def _widened(self, before: Layout) -> Layout:
        """A column that turns up late may add a field, but not take over one that is in use."""
        after = self.layout()
        for field, column in before.mapping.items():
            if after.mapping.get(field, column) != column:
                after.ambiguous[field] = (column, after.mapping[field])
        return after

    def _lifted(self, rows: Numbered) -> Numbered:
        paths = [column for column in self._chosen.values() if "." in column]
        for number, row in rows:
            if isinstance(row, dict):
                if row.get("format") == "pocketjudge-run":
                    raise InputError(
                        f"{self._name} is a saved run, not a file of cases. To grade its cases again, "
                        "export it as JSONL and use that file."
                    )
                try:
                    row = _at_paths(row, paths) | lift(row) if paths else lift(row)
                except ValueError as error:
                    row = Problem(str(error))
            yield number, row

    def _bad_rows(self, problems: Iterable[tuple[int, str]]) -> BadRowsError:
        found = list(islice(problems, _MOST_PROBLEMS + 1))
        shown = found[:_MOST_PROBLEMS]
        lines = [f"{self._source.unit} {number}: {reason.rstrip('.')}." for number, reason in shown]
        if len(found) == 1:
            return BadRowsError(f"{self._name}, {lines[0]}", shown)
        count = f"more than {_MOST_PROBLEMS}" if len(found) > len(shown) else len(found)
        return BadRowsError(
            "\n  ".join([f"{self._name} has {count} rows that cannot be read:", *lines]), shown
        )


def _at_paths(record: Record, paths: Iterable[str]) -> Record:
    """Columns for mapped names such as "result.choices.0.text"."""
    found = {}
    for path in paths:
        value: Any = record
        for step in path.split("."):
            if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
                value = value[int(step)]
            elif isinstance(value, dict) and step in value:
                value = value[step]
            else:
                break
        else:
            found[path] = value
    return found
