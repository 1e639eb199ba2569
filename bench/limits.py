"""Try each limit on files under a cap, and see how cost grows below them.

python bench/limits.py [--only refusals|growth|replies]

Exits 1 if a refusal is unclear or breaks the cap, or if ten times the input costs over twenty times as much.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from oversized_files import BY_COMMAND
from process_cost import BENCH, cost_of, cost_of_success, print_heading, print_row

# Megabytes of address space, and seconds of CPU.
CAP = 1000, 10
MOST_GROWTH = 20
USUAL = {"rows": 1000, "characters": 2000, "columns": 20, "groups": 100}


def refusals(folder: Path) -> bool:
    title = f"Refusals by the command line, capped at {CAP[0]:,} MB and {CAP[1]} s"
    print_heading(title, "File", "CPU, s", "MB", "Message")
    (folder / "least.toml").write_text("rules = [{ min_chars = 1 }]")
    clear = True
    for command, name in ((command, name) for command, files in BY_COMMAND.items() for name in files):
        cost_of_success([f"{BENCH}/oversized_files.py", name], folder)
        cost = cost_of(["-m", "pocketjudge", *command], folder, cap=CAP)
        clear &= cost.status == 2 and any(word in cost.complaint for word in ("limit", "nested"))
        print_row(name, f"{cost.cpu:.1f}", f"{cost.megabytes:.0f}", cost.complaint or f"exit {cost.status}")
    return clear


def growth(folder: Path) -> bool:
    def measured(**larger: int) -> dict[str, float]:
        job = Path(tempfile.mkdtemp(dir=folder))
        cost_of_success([f"{BENCH}/staged_job.py", json.dumps(USUAL | larger)], job)
        cost = cost_of_success([f"{BENCH}/staged_job.py"], job)
        seconds: dict[str, float] = json.loads((job / "seconds.json").read_text())
        return seconds | {"Peak memory": cost.megabytes}

    usual, in_step = measured(), True
    sizes = ", ".join(f"{size:,} {name}" for name, size in USUAL.items())
    print_heading(f"CPU time and memory, against those for {sizes}", "Ten times the", *usual)
    for name, size in USUAL.items():
        ratios = [cost / usual[stage] for stage, cost in measured(**{name: 10 * size}).items()]
        in_step &= max(ratios) < MOST_GROWTH
        print_row(name, *(f"{ratio:.1f}" for ratio in ratios))
    return in_step


def replies(_: Path) -> bool:
    from reply_cost import REPLIES, parsing_seconds

    print_heading("Parsing a judge's reply", "Made of", "1 MB, ms", "10 MB against 1 MB")
    in_step = True
    for name, piece in REPLIES.items():
        one, ten = (parsing_seconds(piece, megabytes) for megabytes in (1, 10))
        in_step &= ten / one < MOST_GROWTH
        print_row(name, f"{one * 1000:.0f}", f"{ten / one:.1f}")
    return in_step


def main() -> int:
    parts = {part.__name__: part for part in (refusals, growth, replies)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    sys.path.insert(0, str(BENCH.parent / "py"))
    with tempfile.TemporaryDirectory() as folder:
        held = [part(Path(folder)) for name, part in parts.items() if only in (None, name)]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
