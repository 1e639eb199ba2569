"""Runs in the page. Each is a run file on the worker's file system, known by its path."""

import os
from collections import deque
from functools import cache
from pathlib import Path

from pocketjudge.browser.cases import CasesFile
from pocketjudge.browser.host import Host, report
from pocketjudge.browser.open_run import OpenRun
from pocketjudge.browser.rows import RowView, view_row
from pocketjudge.browser.rubrics import Typed
from pocketjudge.core.readiness import ready_cases
from pocketjudge.core.summary import Summary
from pocketjudge.core.value import Value
from pocketjudge.files import exports
from pocketjudge.files.run_file import RunFile
from pocketjudge.judges.webllm import WebLLMJudge
from pocketjudge.run.grader import Grader

_CHARACTERS_IN_A_CELL = 240


class Plan(Value, frozen=True):
    cases: CasesFile
    rubric: Typed


class NewRun(Plan, frozen=True):
    path: str


class RunPath(Value, frozen=True):
    path: str


class Page(RunPath, frozen=True):
    statuses: list[str]
    start: int
    count: int


class OneRow(RunPath, frozen=True):
    position: int


class Export(RunPath, frozen=True):
    format: str
    to: str


class RunInfo(Value, frozen=True):
    rubrics: list[str]
    criteria: list[str]
    judge: str | None
    mode: str | None
    # The WebLLM model that can carry the run on, if its judge is one.
    model: str | None
    formats: list[dict[str, str]]
    summary: Summary


@cache
def _open(path: str) -> OpenRun:
    run = OpenRun(Path(path))
    # The page keeps its copy by reading what is appended, so a torn last line has to go first.
    os.truncate(path, Path(path).read_bytes().rfind(b"\n") + 1)
    return run


async def check(request: Plan, host: Host) -> bool:
    """Find every mistake before a model is downloaded, and say whether one is needed."""
    rubric = request.rubric.rubric()
    deque(ready_cases(await request.cases.cases(host), [rubric]), maxlen=0)
    return bool(rubric.judged)


async def create(request: NewRun, host: Host) -> None:
    grader = await Grader.start([request.rubric.rubric()], WebLLMJudge(host.call_engine), "read")
    RunFile.create(request.path, grader.setup, await request.cases.cases(host)).close()


async def describe(request: RunPath, host: Host) -> RunInfo:
    run = _open(request.path)
    setup = run.file.setup
    judge = setup.judge.name if setup.judge else None
    return RunInfo(
        rubrics=[rubric.name for rubric in setup.rubrics],
        criteria=list(run.criteria),
        judge=judge,
        mode=setup.mode,
        model=judge.removeprefix("webllm:") if judge and judge.startswith("webllm:") else None,
        formats=[format._asdict() for format in exports.FORMATS.values()],
        summary=run.file.summary(),
    )


async def grade(request: RunPath, host: Host) -> None:
    """Each progress event is the summary so far."""
    run = _open(request.path)
    setup = run.file.setup
    grader = await Grader.start(
        setup.rubrics, WebLLMJudge(host.call_engine), setup.mode, calibration=setup.calibration
    )
    await run.grade(grader, lambda summary: report(host, summary))


async def page(request: Page, host: Host) -> dict[str, object]:
    run = _open(request.path)
    positions = run.positions(request.statuses)
    shown = map(run.file.row, positions[request.start : request.start + request.count])
    return {
        "total": len(positions),
        "rows": [view_row(row, run.criteria, _CHARACTERS_IN_A_CELL) for row in shown],
    }


async def row(request: OneRow, host: Host) -> RowView:
    run = _open(request.path)
    return view_row(run.file.row(request.position), run.criteria)


async def export(request: Export, host: Host) -> None:
    if request.format == "html":
        await host.install("reports")
    with Path(request.to).open("w", encoding="utf-8", newline="") as out:
        exports.export(_open(request.path).file, request.format, out)
