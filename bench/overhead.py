"""Pocket Judge's own cost, apart from any model.

python bench/overhead.py
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pocketjudge import GradingError, parse_judge_scores
from pocketjudge.core.judge import JudgeInfo, Reading, ReadPrompt, Reply
from pocketjudge.core.reply_format import SCORE_SLOT
from pocketjudge.core.reply_parser import parse_reply

MEGABYTE = 1_000_000
REPLIES = {
    "prose": "The answer is sound, and its steps follow. ",
    "scores": "score: 4/5\n",
    "near misses": "score: score:    ",
    "spaces": " ",
    "tags": "<thinking>",
}


class InstantJudge:
    concurrency = 32

    async def load(self) -> JudgeInfo:
        return JudgeInfo("instant:judge")

    async def can_read(self) -> bool:
        return True

    async def read(self, prompt: ReadPrompt) -> Reading:
        share = len(prompt.case) % 10 / 10
        return Reading(tuple({"Yes": share, "No": 1 - share} for _ in prompt.questions))

    async def close(self) -> None:
        pass


def run_command_line(cases: str) -> None:
    """In a process of its own: the real command, with only the judge replaced."""
    import pocketjudge.api.job
    from pocketjudge.cli import main

    pocketjudge.api.job.make_judge = lambda *_, **__: InstantJudge()
    sys.argv = ["pocketjudge", "run", cases, "--rubric", "correctness", "--json"]
    with suppress(SystemExit):
        main()
    usage = resource.getrusage(resource.RUSAGE_SELF)
    megabytes = usage.ru_maxrss / (MEGABYTE if sys.platform == "darwin" else 1000)
    print(json.dumps([usage.ru_utime + usage.ru_stime, megabytes]))


def command_line_cost(count: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "cases.jsonl").open("w") as file:
            for n in range(count):
                case = {
                    "id": f"c{n}",
                    "input": f"What is {n} doubled?",
                    "output": f"It is {2 * n}.",
                    "reference": 2 * n,
                }
                print(json.dumps(case), file=file)
        environment = os.environ | {"POCKETJUDGE_CACHE": folder}
        command = [sys.executable, Path(__file__).resolve(), "cases.jsonl"]
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, check=True
        )
    summary, cost = map(json.loads, done.stdout.splitlines())
    assert summary["passed"] + summary["failed"] == count
    return cost


def parsing_seconds(piece: str, size: int) -> float:
    """The slower of the lesson's parser and a run's, each at its best of three."""
    text = "score:" + piece * (size // len(piece)) + "\nscore: 3/5"

    def timed(parse: Callable[[], object]) -> float:
        start = time.process_time()
        with suppress(GradingError):
            parse()
        return time.process_time() - start

    parsers = lambda: parse_judge_scores(text), lambda: parse_reply(Reply(text), [SCORE_SLOT])
    return max(min(timed(parse) for _ in range(3)) for parse in parsers)


def main() -> None:
    for name, piece in REPLIES.items():
        one, ten = (parsing_seconds(piece, size * MEGABYTE) for size in (1, 10))
        print(f"Parsing 1 MB of {name}: {one * 1000:.0f} ms; 10 MB takes {ten / one:.1f}x")
    (small_seconds, small_memory), (seconds, memory) = map(command_line_cost, (10_000, 100_000))
    print(
        f"100,000 cases by command, with a cold cache: {seconds:.1f} s of CPU and {memory:.0f} MB; "
        f"{seconds / small_seconds:.1f}x the time and {memory / small_memory:.2f}x the memory of 10,000"
    )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        run_command_line(sys.argv[1])
    else:
        main()
