"""What the packages hold and say. tests/live/test_installing.py installs them."""

import json
import re
import shlex
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest

from pocketjudge import InputError, make_judge
from pocketjudge.api.ray_session import ray_session
from pocketjudge.judges import extras

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    return next(folder.glob("*.whl"))


@pytest.fixture
def installed(wheel, monkeypatch):
    """The wheel's metadata is found, and none of the extras."""
    monkeypatch.syspath_prepend(wheel)
    monkeypatch.setattr(extras, "find_spec", lambda name: name == "pip")
    return metadata.distribution("pocketjudge")


def command_given(action):
    with pytest.raises(InputError) as caught:
        action()
    return shlex.split(str(caught.value).splitlines()[-1])


def test_the_wheel_holds_the_whole_package_and_nothing_else(wheel):
    files = (
        path for path in (ROOT / "py").rglob("[!.]*") if path.is_file() and "__pycache__" not in path.parts
    )
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {path.relative_to(ROOT / "py").as_posix() for path in files}
    assert wheel.stat().st_size < 500_000


def test_heavy_libraries_come_only_with_an_extra(installed):
    base = {re.match(r"[\w-]+", line)[0] for line in installed.requires if "extra ==" not in line}
    assert "msgspec" in base
    assert not base & {"torch", "transformers", "openai", "anthropic", "ray", "pandas", "scipy", "pytest"}


def test_no_extra_asks_a_registry_for_our_own_name(installed):
    assert not [line for line in installed.requires if line.startswith("pocketjudge")]


@pytest.mark.parametrize(
    ("action", "names"),
    [
        (lambda: make_judge("hf:m"), ["torch", "transformers"]),
        (lambda: make_judge("azure:m"), ["openai"]),
        (lambda: make_judge("vertex:m"), ["anthropic[bedrock,vertex]"]),
        (lambda: ray_session("local", 1).__enter__(), ["ray[data]"]),
    ],
)
def test_a_missing_extra_gives_the_command_that_adds_it_to_this_python(installed, action, names):
    command = command_given(action)
    assert command[:4] == [sys.executable, "-m", "pip", "install"]
    assert [word.partition(">=")[0] for word in command[4:]] == names


def test_with_no_pip_the_command_is_for_uv(installed, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    monkeypatch.setattr(sys, "executable", "/my tools/python")
    command = command_given(lambda: make_judge("openai:m"))
    assert command[:5] == ["uv", "pip", "install", "--python", "/my tools/python"]


def test_when_run_from_source_the_command_is_for_the_checkout(installed, monkeypatch):
    absent = metadata.requires
    monkeypatch.setattr(metadata, "requires", lambda name: absent("never-installed"))
    assert command_given(lambda: make_judge("hf:m"))[-3:] == ["pip", "install", ".[local]"]


def test_both_packages_have_one_version(installed):
    assert json.loads((ROOT / "package.json").read_bytes())["version"] == installed.version


def test_the_lock_file_names_no_registry():
    packages = json.loads((ROOT / "package-lock.json").read_bytes())["packages"]
    assert not [name for name, entry in packages.items() if "resolved" in entry]
