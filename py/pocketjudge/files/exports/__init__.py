"""A run, written out for other programs and for people. Every format streams the rows."""

from importlib import import_module
from typing import NamedTuple, TextIO

from pocketjudge.core.errors import InputError
from pocketjudge.core.run import Run

__all__ = ["FORMATS", "Format", "export"]


class Format(NamedTuple):
    name: str
    extension: str
    media_type: str


FORMATS = {
    format.name: format
    for format in (
        Format("jsonl", ".jsonl", "application/jsonl"),
        Format("csv", ".csv", "text/csv"),
        Format("junit", ".xml", "application/xml"),
        Format("html", ".html", "text/html"),
        Format("md", ".md", "text/markdown"),
    )
}


def export(run: Run, format: str, out: TextIO) -> None:
    """Write `run` to `out`, which should encode as UTF-8 and leave line endings alone (`newline=""`)."""
    if format not in FORMATS:
        raise InputError(f'There is no export format "{format}". Choose from: {", ".join(FORMATS)}.')
    # Imported on need, so that one format never pays for another's libraries.
    import_module(f"{__name__}.to_{format}").write(run, out)
