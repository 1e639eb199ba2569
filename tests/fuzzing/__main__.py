"""Fuzz one parser with Atheris, which is guided by coverage. Run it from tests/:

    pip install atheris
    python -m fuzzing rubrics --seconds 600

The shortest input for each fault lands in build/fuzzing/TARGET/found/. Once the fault is fixed, move the
input into inputs/TARGET/ under a name that says what it holds, and pytest replays it from then on.
"""

import argparse
import random
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

import atheris

from fuzzing.mutating import mutated_json, with_word, words_of

# An input of a few kilobytes that takes this much CPU time is a fault too.
_SLOW_SECONDS = 0.5


def main():
    with atheris.instrument_imports(include=["pocketjudge"]):
        from fuzzing.targets import INPUTS, TARGETS, attempt

    parser = argparse.ArgumentParser()
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=int, default=600)
    asked = parser.parse_args()
    folder = Path(__file__).parents[2] / "build" / "fuzzing" / asked.target
    for name in ("corpus", "found"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    warnings.simplefilter("ignore", FutureWarning)
    # libFuzzer ends the process itself, so this is not cleaned up.
    path = Path(tempfile.mkdtemp(prefix="pocketjudge-fuzz-"), "input")

    def keep(fault, data):
        kept = folder / "found" / fault
        if not kept.exists() or len(data) < kept.stat().st_size:
            kept.write_bytes(data)

    def try_one(data):
        path.write_bytes(data)
        started = time.process_time()
        try:
            attempt(asked.target, path)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            last = [frame for frame in frames if "site-packages" not in frame.filename][-1]
            keep(f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}", data)
        if time.process_time() - started > _SLOW_SECONDS:
            keep(f"slow-{int(time.process_time() - started)}s", data)

    words = words_of(seed.read_bytes() for seed in (INPUTS / asked.target).iterdir())

    def mutate(data, max_size, seed):
        chance = random.Random(seed)
        changed = mutated_json(data, chance) if chance.random() < 0.7 else None
        if changed is None and chance.random() < 0.5:
            changed = with_word(data, words, chance)
        return (changed or atheris.Mutate(data, max_size))[:max_size]

    options = [f"-max_total_time={asked.seconds}", "-max_len=8192", f"-artifact_prefix={folder}/found/"]
    corpora = [str(folder / "corpus"), str(INPUTS / asked.target)]
    atheris.Setup([sys.argv[0], *options, *corpora], try_one, custom_mutator=mutate)
    atheris.Fuzz()


main()
