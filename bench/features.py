"""Pocket Judge's own cost, apart from any model: each feature, through the command line and from Python.

python bench/features.py [--cases 100 100000] [--seed N] [--only WORD] [--keep FOLDER]

Every figure is for a whole process. The floor is a process that parses the same files once.
"""

import argparse
import shutil
import tempfile
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

from process_cost import BENCH, Cost, cost_of_success, print_heading, print_row


class Feature(NamedTuple):
    name: str
    files: str
    command: str | None
    python: str | None
    # "cache" holds every verdict. Any other folder starts empty.
    cache: str = "scratch/cache"


def _reading(kind: str) -> Feature:
    file = f"cases.{kind}"
    python = f"from pocketjudge.files.cases import read_cases\nfor _ in read_cases('{file}'): pass"
    return Feature(f"Read {kind}", file, f"run {file} --rubric least.toml --dry-run", python)


def _grading(name: str, rubric: str, option: str = "", argument: str = "", out: str = "new.run") -> Feature:
    command = f"run cases.jsonl --rubric {rubric} --out scratch/{out} {option}"
    python = (
        "from instant_judge import InstantJudge as Judge\n"
        f"pj.grade('cases.jsonl', '{rubric}', judge=Judge(), out='scratch/{out}', {argument}).summary()"
    )
    return Feature(name, "cases.jsonl", command, python)


def _export(kind: str) -> Feature:
    python = f"pj.open_run('nights/1.run').export('{kind}')"
    return Feature(f"Export {kind}", "nights/1.run", f"export nights/1.run --format {kind}", python)


_FRAME = (
    "import pandas\nfrom pocketjudge.files.cases import cases_from_records\n"
    "for _ in cases_from_records(pandas.read_csv('cases.csv')): pass"
)
_FIRST, _NIGHTS = "pj.open_run('nights/1.run')", "pj.open_run('nights/1.run'), pj.open_run('nights/2.run')"
_BOTH = "nights/1.run nights/2.run"
FEATURES = [
    *map(_reading, ("csv", "jsonl", "json", "xlsx")),
    Feature("Read a data frame, with pandas' own time", "cases.csv", None, _FRAME),
    _grading("Rules (four)", "rules.toml"),
    _grading("Metrics (two)", "metrics.toml"),
    _grading("Grade, cold cache", "judged.toml"),
    _grading("Grade, warm cache", "judged.toml")._replace(cache="cache"),
    _grading("Grade, no cache", "judged.toml", "--no-cache", "cache=False"),
    _grading("Grade in think mode", "judged.toml", "--mode think", "mode='think'"),
    _grading("Resume the last tenth", "judged.toml", out="stopped.run")._replace(
        files="cases.jsonl stopped.run"
    ),
    Feature(
        "Dry run", "cases.jsonl", "run cases.jsonl --rubric judged.toml --judge openai:m --dry-run", None
    ),
    *map(_export, ("jsonl", "csv", "junit", "html", "md")),
    Feature("Agree", "nights/1.run", "agree nights/1.run", f"pj.agree({_FIRST})"),
    Feature(
        "Calibrate", "nights/1.run", "calibrate nights/1.run --out scratch/fit", f"pj.calibrate({_FIRST})"
    ),
    Feature("Apply", "nights/1.run", "apply nights/1.run --calibration fit.json --out scratch/new.run", None),
    Feature("Compare", _BOTH, f"compare {_BOTH}", f"pj.compare({_NIGHTS})"),
    Feature("Trend", _BOTH, "trend nights", f"pj.trend([{_NIGHTS}])"),
]

# Without Rich's boxes, as ours is. Typer's default is slower, and would flatter the ratio.
_EMPTY_APP = "import typer\napp = typer.Typer(rich_markup_mode=None)\napp.command()(lambda: None)\napp()"
_OUR_APP = "from pocketjudge.cli import main\nmain()"


def time_help(folder: Path) -> None:
    turns = [
        [cost_of_success(["-c", app, "--help"], folder).cpu for app in (_OUR_APP, _EMPTY_APP)]
        for _ in range(21)
    ]
    ours, empty = map(median, zip(*turns, strict=True))
    print(f"--help: {ours * 1000:.0f} ms of CPU, {ours / empty:.2f}x an empty Typer app (medians of 21)")


def time_features(features: list[Feature], count: int, folder: Path) -> None:
    def cost(words: list[str], cache: str) -> Cost:
        shutil.rmtree(folder / "scratch", ignore_errors=True)
        (folder / "scratch").mkdir()
        shutil.copy(folder / "stopped.run", folder / "scratch")
        return cost_of_success(words, folder, cache)

    @cache
    def floor(files: str) -> float:
        return min(cost_of_success([f"{BENCH}/parse_once.py", *files.split()], folder).cpu for _ in range(2))

    def cells(feature: Feature, words: list[str] | None) -> list[str]:
        if words is None:
            return ["", "", ""]
        cpu, _, megabytes, *_ = cost(words, feature.cache)
        return [f"{cpu:.2f}", f"{cpu / floor(feature.files):.1f}", f"{megabytes:.0f}"]

    figures = ("x floor", "MB")
    print_heading(f"{count:,} cases", "Feature", "Floor, s", "CLI, s", *figures, "Python, s", *figures)
    for feature in features:
        command = python = None
        if feature.command:
            judged = feature.command.startswith("run")
            command = ["-m", "instant_judge" if judged else "pocketjudge", *feature.command.split()]
        if feature.python:
            python = ["-c", f"import pocketjudge as pj\n{feature.python}"]
        print_row(
            feature.name, f"{floor(feature.files):.2f}", *cells(feature, command), *cells(feature, python)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, nargs="+", default=[100, 100_000])
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--only", default="", help="time the features whose name holds this word")
    parser.add_argument("--keep", type=Path, help="keep the generated files here, and use them again")
    options = parser.parse_args()
    features = [feature for feature in FEATURES if options.only.lower() in feature.name.lower()]
    with tempfile.TemporaryDirectory() as scratch:
        if options.only in "--help":
            time_help(Path(scratch))
        for count in options.cases if features else ():
            folder = Path(options.keep or scratch, f"{count}-{options.seed}")
            if not folder.exists():
                folder.mkdir(parents=True)
                cost_of_success([f"{BENCH}/generated_job.py", str(count), str(options.seed)], folder)
            time_features(features, count, folder)


if __name__ == "__main__":
    main()
