"""Pocket Judge against other judge tools, on the same cases, llama.cpp server and model.

    python bench/peers.py DATA_FOLDER --server "llama-server -m model.gguf" [TOOL[=SHORT,LONG] ...]

DATA_FOLDER holds nq301.jsonl (short cases, one criterion) and summeval.jsonl (long ones, four).
A tool gets 12 short cases and 3 long ones unless it is given counts, and Pocket Judge gets them all.
The first run installs the peers into --environment. promptfoo needs Node 22.22 or later.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import venv
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from agreement import SETS
from llama_server import Server, Spent, serving
from speed_cases import one_of_each_source, people_pass

HERE = Path(__file__).resolve().parent
WORKERS = HERE / "peer_tools"
PROMPTFOO = "promptfoo@0.126.0"
OURS = "pocketjudge"
PEERS = ("deepeval", "deepeval-strict", "promptfoo", "inspect", "autoevals")

SETTINGS = {
    "OPENAI_API_KEY": "dummy",
    "NO_PROXY": "127.0.0.1",
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
    "DEEPEVAL_UPDATE_WARNING_OPT_IN": "0",
    "DEEPEVAL_DISABLE_TIMEOUTS": "1",
    "PROMPTFOO_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_UPDATE": "1",
    "PROMPTFOO_DISABLE_REMOTE_GENERATION": "1",
    "PROMPTFOO_CONFIG_DIR": "promptfoo",
}
# No key or account of the user's reaches a peer.
INHERITED = ("PATH", "PYTHONPATH", "SYSTEMROOT")

# Each criterion as the peers take it: a step for G-Eval, and a statement for the others.
SUMMARY_QUALITIES = {
    "coherence": "is well organised, with each sentence leading to the next",
    "consistency": "states only what the source supports",
    "fluency": "is written in correct and natural sentences",
    "relevance": "has the main points of the source and little else",
}
CRITERIA = {
    "nq301": [
        {
            "name": "correct",
            "step": "Check whether the actual output gives the answer in the expected output. "
            "A paraphrase or a fuller sentence is correct, and so is any one of several alternatives.",
        }
    ],
    "summeval": [
        {
            "name": name,
            "step": f"The input is a source text. Check whether the actual output, its summary, {quality}.",
            "statement": f"The summary {quality}.",
        }
        for name, quality in SUMMARY_QUALITIES.items()
    ],
}
FIELDS = {"nq301": ("id", "input", "output", "reference"), "summeval": ("id", "input", "output")}


@dataclass(frozen=True)
class Trial:
    # For each case and criterion, whether the tool's pass or fail is the people's. None is no verdict.
    right: list[list[bool | None]]
    # The server's totals once this many cases were graded.
    spent: dict[int, Spent]

    def whole(self, cases: int) -> Spent:
        return self.spent[cases].since(self.spent[0])

    def each_further(self, cases: int) -> Spent | None:
        """The first round pays for whatever a tool does once: its prompt's start, and our judge check."""
        first = sorted(self.spent)[1]
        return self.spent[cases].since(self.spent[first], cases - first) if cases > first else None

    def count(self, outcome: bool | None, cases: int) -> int:
        return sum(verdicts.count(outcome) for verdicts in self.right[:cases])


def worker_command(tool: str, environment: Path) -> list[str | Path]:
    """Install the tool if need be."""
    if tool == OURS:
        return [sys.executable, WORKERS / "worker.py"]
    if tool == "promptfoo":
        if not (environment / "node_modules" / "promptfoo").exists():
            install = ["npm", "install", "--no-audit", "--ignore-scripts", "--prefix", environment, PROMPTFOO]
            subprocess.run(install, check=True, stdout=sys.stderr)
        return ["node", WORKERS / "promptfoo.js"]
    python = environment / "python" / "bin" / "python"
    if not python.exists():
        venv.create(environment / "python", with_pip=True)
    install = [python, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    subprocess.run([*install, "-r", WORKERS / "requirements.txt"], check=True, stdout=sys.stderr)
    return [python, WORKERS / "worker.py"]


def run_tool(command: list, server: Server, name: str, records: list[dict], slots: int) -> Trial:
    """Send as many cases at a time as the server has slots. The tool's start-up is not timed."""
    variables = {key: os.environ[key] for key in INHERITED if key in os.environ} | SETTINGS
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with (
        TemporaryDirectory() as home,
        subprocess.Popen(command, cwd=home, env=variables | {"HOME": home}, **pipes) as worker,
    ):

        def grade(cases: list[dict]) -> list[list[bool | None]]:
            print(json.dumps([{key: case[key] for key in FIELDS[name]} for case in cases]), file=worker.stdin)
            for line in worker.stdout:
                if line.startswith("verdicts "):
                    return json.loads(line.removeprefix("verdicts "))
            raise SystemExit("The tool stopped.")

        grade([])
        trial = Trial([], {0: server.spent()})
        for start in range(0, len(records), slots):
            cases = records[start : start + slots]
            for case, verdicts in zip(cases, grade(cases), strict=True):
                wanted = (people_pass(case["human"][criterion["name"]]) for criterion in CRITERIA[name])
                pairs = zip(verdicts, wanted, strict=True)
                trial.right.append([None if given is None else given == label for given, label in pairs])
            trial.spent[len(trial.right)] = server.spent()
    return trial


def cost_cells(spent: Spent) -> tuple[str, str]:
    return (
        f"{spent.seconds:.1f} ({spent.cpu_seconds:.1f})",
        f"{spent.tokens_in:,.0f}, {spent.tokens_out:,.0f}",
    )


def ratio_cell(theirs: Spent, ours: Spent) -> str:
    return f"{theirs.seconds / ours.seconds:.1f}x ({theirs.cpu_seconds / ours.cpu_seconds:.1f}x)"


def print_row(tool: str, trial: Trial, ours: Trial) -> None:
    cases = len(trial.right)
    verdicts = sum(map(len, trial.right))
    whole, further = trial.whole(cases), trial.each_further(cases)
    cells = [
        tool,
        cases,
        *cost_cells(whole),
        *(cost_cells(further) if further else ("", "")),
        sum(None in case for case in trial.right),
        f"{trial.count(True, cases)} of {verdicts}",
    ]
    against = [
        f"{ours.count(True, cases)} of {verdicts}",
        ratio_cell(whole, ours.whole(cases)),
        ratio_cell(further, ours.each_further(cases)) if further else "",
    ]
    print("|", " | ".join(map(str, cells + ([""] * 3 if trial is ours else against))), "|", flush=True)


def parse_arguments() -> tuple[argparse.Namespace, dict[str, list[int]]]:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("tools", nargs="*", metavar="TOOL[=SHORT,LONG]", default=PEERS, help=", ".join(PEERS))
    parser.add_argument("--server", required=True, type=shlex.split, help="the command that starts it")
    parser.add_argument("--slots", type=int, default=1, help="cases that the server works on at once")
    parser.add_argument("--environment", type=Path, default=HERE.parent / "build" / "peers")
    arguments = parser.parse_intermixed_args()
    counts = {}
    for tool, _, given in (word.partition("=") for word in arguments.tools):
        counts[tool] = [int(count) for count in (given or "12,3").split(",") if count.isdigit()]
        if tool not in (OURS, *PEERS) or len(counts[tool]) != len(CRITERIA):
            parser.error(f"Write a tool and two counts, such as {PEERS[0]}=12,3.")
        if any(count % arguments.slots for count in counts[tool]):
            parser.error("A count must be a multiple of the slots.")
    most = [max(column) for column in zip(*counts.values(), strict=True)]
    return arguments, {OURS: most} | {tool: given for tool, given in counts.items() if tool != OURS}


def main() -> None:
    arguments, counts = parse_arguments()
    environment = arguments.environment.resolve()
    commands = {tool: worker_command(tool, environment) for tool in counts}
    for column, name in enumerate(CRITERIA):
        if not counts[OURS][column]:
            continue
        print(
            f"\n| {name} | Cases | Seconds (server's CPU) | Tokens in, out | Each further case: seconds "
            "| Its tokens | No verdict | Agree | Ours on these | Ratio | Ratio, further case |\n"
            + "|---" * 11
            + "|"
        )
        records = one_of_each_source(arguments.data / f"{name}.jsonl")
        task = {"rubric": SETS[name].rubric, "criteria": CRITERIA[name], "environment": str(environment)}
        trials = {}
        for tool, command in commands.items():
            if chosen := records[: counts[tool][column]]:
                with serving(arguments.server, arguments.slots) as server:
                    given = json.dumps(task | {"tool": tool, "url": f"{server.origin}/v1"})
                    trials[tool] = run_tool([*command, given], server, name, chosen, arguments.slots)
                print_row(tool, trials[tool], trials[OURS])


if __name__ == "__main__":
    main()
