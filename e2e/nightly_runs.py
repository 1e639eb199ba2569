"""Write eight nights of runs to a folder, with the Python API. The last three get worse."""

import sys
from pathlib import Path

from pocketjudge import FunctionJudge, grade

RUBRIC = {"name": "nightly", "scale": "binary", "criteria": [{"name": "right", "question": "Is it right?"}]}


def judge(prompt: str) -> str:
    return f"<verdict>{'incorrect' if 'A poor reply' in prompt else 'correct'}</verdict>"


for night, poor in enumerate([10, 10, 10, 10, 10, 25, 40, 55], 1):
    cases = [{"id": f"q{at}", "output": f"A {'poor' if at < poor else 'fine'} reply"} for at in range(100)]
    out = Path(sys.argv[1]) / f"night{night}.run.jsonl"
    grade(cases, RUBRIC, judge=FunctionJudge(judge, version="1"), out=out, cache=False)
