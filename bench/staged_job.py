"""For limits.py. Given sizes as JSON, write cases of those sizes. Given nothing, time each stage on them."""

import json
import os
import random
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from generated_job import KINDS, RUBRICS, generated, save
from instant_judge import InstantJudge

import pocketjudge as pj
from pocketjudge.files.cases import read_cases
from pocketjudge.files.exports import FORMATS, export


def write(name: str, rows: int, characters: int, columns: int, groups: int) -> None:
    records = generated(rows, random.Random(0))
    for number, record in enumerate(records):
        record["output"] = (str(record["output"]) * (characters // 100))[:characters]
        record["group"] = f"group {number % groups}"
        record |= {f"note {at}": f"{number}.{at}" for at in range(columns - len(record))}
    for kind in KINDS:
        save(records, Path(f"{name}.{kind}"))


def stages(name: str) -> dict[str, float]:
    seconds = {}

    @contextmanager
    def stage(title: str) -> Iterator[None]:
        start = time.process_time()
        yield
        seconds[title] = time.process_time() - start

    for kind in KINDS:
        with stage(f"Read {kind}"):
            deque(read_cases(f"{name}.{kind}"), maxlen=0)
    with stage("Grade"):
        report = pj.grade(f"{name}.jsonl", [RUBRICS["judged.toml"]], judge=InstantJudge())
    with stage("All exports"), Path(os.devnull).open("w", encoding="utf-8") as nowhere:
        for format in FORMATS:
            export(report, format, nowhere)
    with stage("Agree, calibrate"):
        pj.agree(report), pj.calibrate(report)
    with stage("Compare, trend"):
        pj.compare(report, report), pj.trend([report, report])
    return seconds


if __name__ == "__main__":
    if sys.argv[1:]:
        write("few", rows=40, characters=100, columns=10, groups=10)
        write("cases", **json.loads(sys.argv[1]))
    else:
        # The first pass pays for late imports.
        stages("few")
        Path("seconds.json").write_text(json.dumps(stages("cases")))
