"""Files that a release wrote. They must open whole in every later one, so never edit or replace them."""

from pathlib import Path

import pytest

from pocketjudge import agree, open_run
from pocketjudge.files.calibrations import read_calibration
from pocketjudge.files.exports import FORMATS

FIXTURES = Path(__file__).parent / "fixtures"


def test_a_run_of_version_1_opens_whole():
    run = open_run(FIXTURES / "run-1.jsonl")
    summary, rows = run.summary(), list(run.rows())
    assert (summary.cases, summary.passed, summary.failed, summary.errors) == (23, 7, 15, 1)
    assert summary.broken == {'must not contain "secret" in the first sentence': 1}
    assert (rows[0].case.drawn, rows[21].case.extra) == ("random", {"note": {"from": "Crème"}})
    assert rows[1].result.criteria["ok"].verdict.uncalibrated.score == 1
    assert [len(part) for part in (run.setup.rubrics[0].examples, run.setup.rubrics[0].controls)] == [1, 2]
    assert agree(run).criteria["ok"].labelled == 21


@pytest.mark.parametrize("format", FORMATS)
def test_a_run_of_version_1_exports(format):
    assert "secret" in open_run(FIXTURES / "run-1.jsonl").export(format)


def test_a_calibration_of_version_1_still_fits_its_run():
    calibration = read_calibration(FIXTURES / "calibration-1.json")
    run = open_run(FIXTURES / "run-1.jsonl")
    calibration.check(run.setup)
    _, case, result = list(run.rows())[1]
    stored = result.criteria["ok"].verdict
    assert calibration.apply(case, "ok", stored).expected == pytest.approx(stored.expected)
