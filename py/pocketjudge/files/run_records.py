"""The lines of a run file."""

import codecs
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec

from pocketjudge.core.case import Case
from pocketjudge.core.check import Check
from pocketjudge.core.errors import InputError
from pocketjudge.core.result import Result
from pocketjudge.core.setup import Setup
from pocketjudge.core.value import Value

FORMAT = "pocketjudge-run"
VERSION = 1

_MAX_HEADER_BYTES = 64 << 20
_ENCODER = msgspec.json.Encoder()

Position = Annotated[int, msgspec.Meta(ge=0)]


class _Stamp(Value, frozen=True):
    format: str
    version: int


class Header(_Stamp, frozen=True):
    created: str
    cases: int
    setup: Setup


class CaseRecord(Value, frozen=True, tag="case"):
    position: Position
    case: Case


class ResultRecord(Value, frozen=True, tag="result"):
    position: Position
    result: Result
    # The time since the record before, so that a run's total survives a crash.
    seconds: float = 0


class CheckRecord(Value, frozen=True, tag="check"):
    check: Check
    seconds: float = 0


Record = CaseRecord | ResultRecord | CheckRecord


def encode_line(value: Header | Record) -> bytes:
    return _ENCODER.encode(value) + b"\n"


def is_run_file(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _stamp(_first_line(file)) is not None


def _first_line(file: BinaryIO) -> bytes:
    return file.readline(_MAX_HEADER_BYTES).removeprefix(codecs.BOM_UTF8)


def _stamp(line: bytes) -> _Stamp | None:
    try:
        stamp = msgspec.json.decode(line, type=_Stamp)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None
    return stamp if stamp.format == FORMAT else None


def read_header(file: BinaryIO, name: str) -> Header:
    line = _first_line(file)
    if (stamp := _stamp(line)) is None:
        raise InputError(f"{name} is not a Pocket Judge run file.")
    if stamp.version > VERSION:
        raise InputError(
            f"{name} is a run file of version {stamp.version}, and this Pocket Judge reads up to "
            f"version {VERSION}. Upgrade to open it."
        )
    try:
        return msgspec.json.decode(line, type=Header)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InputError(f"The run {name} is damaged at line 1: {error}.") from None
