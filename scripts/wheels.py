"""Gather the wheels that the site serves, and print their paths by group, as JSON."""

import json
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "build" / "wheels"
PINS = tomllib.loads((ROOT / "scripts" / "wheels.toml").read_text(encoding="utf-8"))
TARGET = PINS["target"]


def run_module(*arguments: str | Path) -> None:
    done = subprocess.run([sys.executable, "-m", *arguments], cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)


def download(pins: list[str], platform: str, folder: Path) -> None:
    target = ["--python-version", TARGET["python"], "--platform", platform]
    run_module("pip", "download", "--no-deps", "--only-binary=:all:", *target, "--dest", folder, *pins)


def stem(pin: str) -> str:
    return pin.replace("-", "_").replace("==", "-")


def find(pin: str) -> Path | None:
    return next(FOLDER.glob(f"{stem(pin)}-*.whl"), None)


def download_without_compiled_part(pin: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        download([pin], "win_amd64", Path(scratch))
        (original,) = Path(scratch).iterdir()
        pure = FOLDER / f"{stem(pin)}-py3-none-any.whl"
        with zipfile.ZipFile(original) as source, zipfile.ZipFile(pure, "w") as target:
            for entry in source.infolist():
                if not entry.filename.endswith((".pyd", ".c")):
                    target.writestr(entry, source.read(entry))


def build_own_wheel() -> Path:
    for old in FOLDER.glob("pocketjudge-*.whl"):
        old.unlink()
    run_module("hatchling", "build", "--target", "wheel", "--directory", FOLDER)
    return next(FOLDER.glob("pocketjudge-*.whl"))


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    missing = [pin for pins in PINS["groups"].values() for pin in pins if not find(pin)]
    for pin in missing:
        if pin.partition("==")[0] in TARGET["strip_compiled"]:
            download_without_compiled_part(pin)
    if published := [pin for pin in missing if not find(pin)]:
        download(published, TARGET["platform"], FOLDER)

    groups = {group: [str(find(pin)) for pin in pins] for group, pins in PINS["groups"].items()}
    groups["own"] = [str(build_own_wheel())]
    print(json.dumps(groups))


if __name__ == "__main__":
    main()
