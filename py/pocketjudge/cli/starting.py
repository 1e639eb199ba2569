"""`init` and `rubrics`."""

import shlex
from pathlib import Path

from pocketjudge.cli.terminal import say, table
from pocketjudge.core.errors import InputError
from pocketjudge.core.rubric_reader import parse_rubric
from pocketjudge.files.rubrics import builtin_names, builtin_source
from pocketjudge.files.samples import SAMPLE_CASES, SAMPLE_NOTE, SAMPLE_RUBRIC


def init(folder: Path) -> None:
    cases, rubric = folder / "cases.csv", folder / "rubric.toml"
    for path in (cases, rubric):
        if path.exists():
            raise InputError(f"{path} already exists. Name another folder: pocketjudge init FOLDER")
    folder.mkdir(parents=True, exist_ok=True)
    cases.write_bytes(SAMPLE_CASES.read_bytes())
    rubric.write_bytes(SAMPLE_RUBRIC.read_bytes())
    command = shlex.join(["pocketjudge", "run", cases.as_posix(), "--rubric", rubric.as_posix()])
    say(f"Wrote {cases} and {rubric}.\n{SAMPLE_NOTE}\n\nGrade them with:\n\n  {command}")


def rubrics(words: list[str]) -> None:
    match words:
        case [] | ["list"]:
            listed = (parse_rubric(builtin_source(name), name) for name in builtin_names())
            table(
                ("Name", "Scale", "Needs", "Grades"),
                ((one.name, one.scale, ", ".join(one.needs), one.description) for one in listed),
            )
            say("\nTo print one: pocketjudge rubrics show NAME")
        case ["show", name] | [name] if name != "show":
            say(builtin_source(name).rstrip("\n"))
        case _:
            raise InputError("Write: pocketjudge rubrics list, or pocketjudge rubrics show NAME")
