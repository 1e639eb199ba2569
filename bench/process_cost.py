"""What a fresh Python process costs. POSIX only."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BENCH = Path(__file__).resolve().parent
MEGABYTE = 1_000_000


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    status: int
    complaint: str


def cost_of(words: list[str], folder: Path, cache: str = "cache", cap: tuple[int, int] | None = None) -> Cost:
    """Run `python WORDS` in the folder. `cap` is the megabytes and CPU seconds past which it is stopped.

    A child's peak memory starts at its parent's, so callers leave anything large to other children.
    """

    def apply_cap() -> None:
        if cap:
            resource.setrlimit(resource.RLIMIT_AS, (cap[0] * MEGABYTE,) * 2)
            resource.setrlimit(resource.RLIMIT_CPU, (cap[1],) * 2)

    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, (BENCH.parent / "py", BENCH))),
        "POCKETJUDGE_CACHE": cache,
        # Idle threads of numpy's would spin, and count as CPU time.
        "OPENBLAS_NUM_THREADS": "1",
    }
    # An installed package has its bytecode.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    start = time.perf_counter()
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(
            [sys.executable, *words],
            cwd=folder,
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            preexec_fn=apply_cap,
        ) as process,
    ):
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        complaint = errors.read().strip()
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MEGABYTE
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(cpu, time.perf_counter() - start, megabytes, process.returncode, complaint)


def cost_of_success(words: list[str], folder: Path, cache: str = "cache") -> Cost:
    """A gate, a calibration or the judge check may say no: the work was still done."""
    cost = cost_of(words, folder, cache)
    if cost.status not in (0, 1, 4) or "Traceback" in cost.complaint:
        raise SystemExit(f"python {' '.join(words)} exited {cost.status}:\n{cost.complaint}")
    return cost


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))
