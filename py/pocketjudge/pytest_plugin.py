"""Has pytest report a judge's fault as an error, apart from the answers that failed."""

from collections.abc import Generator

import pytest

from pocketjudge.core.errors import GradingError, JudgeError


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    call: pytest.CallInfo[None],
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if (
        call.when == "call"
        and report.failed
        and call.excinfo
        and call.excinfo.errisinstance((GradingError, JudgeError))
    ):
        # pytest and its JUnit output count as errors only what goes wrong outside the test's body.
        report.when = "setup"
    return report
