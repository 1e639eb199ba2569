"""The Check button: run an exercise's pytest file with the learner's code in place of the solution."""

import inspect
import io
import math
import sys
import traceback
from collections.abc import Generator
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypedDict

import pytest

from pocketjudge.course.evidence import Evidence, Failure, crash
from pocketjudge.course.learner import is_learners, learner_module
from pocketjudge.course.model_calls import make_call_model

_MODULE = "solution"
# These need threads, signals or file descriptors, or only cost time.
_UNUSED_PLUGINS = ("cacheprovider", "faulthandler", "unraisableexception", "threadexception", "logging")
_OPTIONS = ("--capture=no", "--tb=no", "-qq", "--import-mode=importlib", "--disable-plugin-autoload")


class Check(TypedDict):
    title: str
    failure: Failure | None


class CheckReport(TypedDict):
    passed: bool
    checks: list[Check]


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def _title(item: pytest.Item) -> str:
    if isinstance(item, pytest.Function):
        description = inspect.getdoc(item.function)
        return description or item.originalname.removeprefix("test_").replace("_", " ").capitalize()
    return item.name


def _missing_name(error: BaseException) -> Failure | None:
    name = None
    if isinstance(error, ImportError) and error.name == _MODULE:
        name = error.msg.split("'")[1]
    elif isinstance(error, AttributeError) and error.obj is sys.modules[_MODULE]:
        name = error.name
    return Failure(message=f"Your code does not define `{name}`. Check its spelling.") if name else None


class _Recorder:
    """A pytest plugin that keeps, for each test function, its first failure."""

    def __init__(self, checks_file: Path) -> None:
        self._checks_file = str(checks_file)
        self._evidence = Evidence(self._checks_file)
        self.checks: dict[str, Check] = {}

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[object]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            error = call.excinfo.value.__cause__ or call.excinfo.value
            broken = Failure(message=f"This exercise's checks are broken: {type(error).__name__}: {error}")
            self.checks["load"] = Check(title="The checks can start", failure=_missing_name(error) or broken)

    def pytest_runtest_logstart(self) -> None:
        self._evidence = Evidence(self._checks_file)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_pyfunc_call(self) -> Generator[None, object, object]:
        previous = sys.getprofile()
        sys.setprofile(self._evidence.watch)
        try:
            return (yield)
        finally:
            sys.setprofile(previous)

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self._evidence.compared(op, left, right)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
        error = call.excinfo.value if call.excinfo else None
        skipped = isinstance(error, pytest.skip.Exception) or item.get_closest_marker("xfail")
        if not skipped and (error or call.when == "call"):
            check = self.checks.setdefault(item.nodeid.split("[")[0], Check(title=_title(item), failure=None))
            if error and not check["failure"]:
                check["failure"] = self._failure(error)
        # pytest's own report would format a traceback, which takes longer than all the tests together.
        stage: Any = call.when
        return pytest.TestReport(item.nodeid, item.location, {}, "failed" if error else "passed", "", stage)

    def _failure(self, error: BaseException) -> Failure:
        in_learners_code = any(is_learners(frame) for frame, _ in traceback.walk_tb(error.__traceback__))
        asserted = isinstance(error, AssertionError | pytest.fail.Exception)
        return _missing_name(error) or self._evidence.failure(error, asserted and not in_learners_code)


def _run_tests(checks: str) -> list[Check]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "checks.py")
        path.write_text(checks, encoding="utf-8")
        recorder = _Recorder(path)
        disabled = [f"-pno:{name}" for name in _UNUSED_PLUGINS]
        try:
            status = pytest.main([str(path), f"--rootdir={folder}", *_OPTIONS, *disabled], plugins=[recorder])
        finally:
            sys.modules.pop(path.stem, None)
    results = list(recorder.checks.values())
    finished = status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
    if not any(check["failure"] for check in results) and not (finished and results):
        results.append(
            Check(title="Every check runs", failure=Failure(message="The checks did not all run."))
        )
    return results


def check_code(code: str, checks: str, sample_reply: str = "") -> CheckReport:
    """No check depends on a model: here `call_model` returns the exercise's sample reply."""
    call_model = make_call_model(lambda _: {"text": sample_reply}, most_calls=math.inf)
    try:
        with (
            redirect_stdout(_Discard()),
            redirect_stderr(_Discard()),
            learner_module(_MODULE, code, call_model),
        ):
            results = _run_tests(checks)
    except BaseException as error:
        results = [Check(title="Your code runs", failure=crash(error))]
    return CheckReport(passed=not any(check["failure"] for check in results), checks=results)
