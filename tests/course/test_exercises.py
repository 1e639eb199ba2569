"""Every folder under course/ is a sound exercise. A new folder is picked up by itself."""

import tomllib
from pathlib import Path

import pytest

from pocketjudge.course.checking import check_code
from pocketjudge.course.running import run_code

FOLDERS = sorted(path.parent for path in (Path(__file__).parents[2] / "course").glob("*/lesson.md"))
each_exercise = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def read(folder, name):
    return (folder / name).read_text(encoding="utf-8")


def answers(folder, kind):
    return tomllib.loads(read(folder, "answers.toml")).get(kind, [])


def each_answer(kind, label):
    cases = [pytest.param(f, a, id=f"{f.name}: {a[label]}") for f in FOLDERS for a in answers(f, kind)]
    return pytest.mark.parametrize(("folder", "answer"), cases)


def failures(folder, code):
    report = check_code(code, read(folder, "checks.py"), read(folder, "sample_reply.txt"))
    failed = [check for check in report["checks"] if check["failure"]]
    assert report["passed"] == (not failed)
    return failed


@each_exercise
def test_the_folder_is_complete(folder):
    assert read(folder, "lesson.md").startswith("# ")
    assert read(folder, "hints.md").strip()
    assert len(answers(folder, "wrong")) >= 4


def test_no_two_exercises_share_a_link():
    assert len({folder.name.lstrip("0123456789-") for folder in FOLDERS}) == len(FOLDERS) > 0


@each_exercise
def test_the_solution_passes(folder):
    assert failures(folder, read(folder, "solution.py")) == []


@each_exercise
def test_the_starter_fails(folder):
    assert failures(folder, read(folder, "starter.py"))


@each_exercise
@pytest.mark.parametrize("name", ["starter.py", "solution.py"])
def test_run_prints_something_and_needs_no_model(folder, name):
    printed, asked = [], []
    assert run_code(read(folder, name), printed.append, asked.append) is None
    assert printed
    assert not asked


@each_answer("wrong", "mistake")
def test_a_typical_mistake_is_named_first(folder, answer):
    old, new = answer["edit"]
    solution = read(folder, "solution.py")
    assert old in solution
    first = failures(folder, solution.replace(old, new, 1))[0]
    failure = first["failure"]
    assert answer["told"] in f"{first['title']}: {failure['message']}"
    assert "traceback" in failure or {"expected", "got"} <= failure.keys()


@each_answer("right", "approach")
def test_another_right_answer_passes(folder, answer):
    assert failures(folder, f"{read(folder, 'solution.py')}\n{answer['code']}") == []
