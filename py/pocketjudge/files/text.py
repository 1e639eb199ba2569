"""A user's file, as text."""

import math
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pocketjudge.core.errors import InputError
from pocketjudge.files.limits import MAX_ROW_CHARS, MEGABYTE, TOO_LONG

# In order of preference. Left to choose among all that it knows, the library reads short files wrongly.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
# No Western word has five accented letters in a row: this is Cyrillic, Greek or an East Asian code page.
_GARBLE = re.compile(rb"(?!(.)\1\1)[\x80-\x9f\xa1-\xff]{5}")
# A byte-order mark, or else the rest of a line, ending between two UTF-8 characters.
_FIRST_TELLING_BYTES = re.compile(
    rb"\A(?:\xff\xfe|\x00\x00|\xfe\xff)(?s:..)|[\x80-\xff].{0,1000}[\x80-\xbf]{0,3}"
)


def check_file(path: Path, max_bytes: int) -> None:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder, not a file.")
        if not path.is_file() and path.exists():
            raise InputError(f"{path} is a pipe or a device. Save its content to a file first.")
        with path.open("rb"):
            size = path.stat().st_size
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if size > max_bytes:
        raise InputError(
            f"{path.name} is {math.ceil(size / MEGABYTE):,} MB; the limit for this kind of file is "
            f"{max_bytes // MEGABYTE:,} MB."
        )


def encoding_of(path: Path) -> str:
    """ASCII reads alike in every encoding, so the first line with anything else decides."""
    with path.open("rb") as file:
        while (block := file.read(1 << 16) + file.readline(MAX_ROW_CHARS)) and block.isascii():
            pass
        skipped = file.tell() - len(block)
    telling = _FIRST_TELLING_BYTES.search(block)
    if telling is None:
        return "utf_8"

    from charset_normalizer import from_bytes

    start = max(block.rfind(b"\n", 0, telling.start()) + 1, telling.start() - 200)
    line = block[start : telling.end()]
    matches = from_bytes(line, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    usable = [match.encoding for match in matches if match.encoding != "cp1252" or not _GARBLE.search(block)]
    if not usable:
        raise InputError(f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    encoding = min(usable, key=_ENCODINGS.index)
    if encoding in ("utf_16", "utf_32") and skipped + start:
        # As when PowerShell appends to a plain file.
        raise InputError(f"{path.name} changes its text encoding part of the way through. Save it as UTF-8.")
    return encoding


def read_lines(path: Path, encoding: str, longest: int) -> Iterator[str]:
    """Yield each line with its own ending. Files joined end to end have a byte-order mark each."""
    try:
        with path.open(encoding=encoding, newline="") as file:
            for number, line in enumerate(iter(partial(file.readline, longest + 1), ""), 1):
                if len(line) > longest:
                    raise InputError(f"{path.name}, line {number}: {TOO_LONG}.")
                if number == 1 and "\0" in line:
                    raise InputError(
                        f"{path.name} is not a text file, or is UTF-16 with no byte-order mark. "
                        "Save it as UTF-8."
                    )
                yield line.removeprefix("\ufeff")
    except UnicodeDecodeError:
        with path.open(encoding=encoding, errors="replace") as file:
            number = next((number for number, line in enumerate(file, 1) if "\ufffd" in line), 1)
        raise InputError(
            f"{path.name}, line {number}: not in the same text encoding as the rest. Save the file as UTF-8."
        ) from None


def without_fence(lines: Iterator[str]) -> Iterator[str]:
    """Blank out the Markdown code fence around a file that was copied from a chat."""
    next(lines)
    yield "\n"
    held: list[str] = []
    for line in lines:
        if not (held and line.isspace()):
            yield from held
            held.clear()
        if held or line.strip() == "```":
            held.append(line)
        else:
            yield line


def read_text(path: Path, max_bytes: int) -> str:
    check_file(path, max_bytes)
    return "".join(read_lines(path, encoding_of(path), max_bytes))
