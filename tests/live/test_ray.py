"""A local Ray, on loopback, against a scripted server."""

import itertools
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from mock_server import MockServer, chat
from pocketjudge import open_run

pytestmark = pytest.mark.live

CASES = 200


def by_number(request):
    number = int(request.prompt.partition("<answer>")[2].partition("</answer>")[0])
    return chat("Hm." if number == 7 else f"score: {number % 5 + 1}/5")


def a_worker(driver):
    """A worker of the Ray that this test started."""
    import psutil

    for child in psutil.Process(driver.pid).children(recursive=True):
        if child.status() != psutil.STATUS_ZOMBIE and "MapWorker" in " ".join(child.cmdline()):
            return child
    raise AssertionError("No worker is running.")


def test_ray_gives_the_results_of_one_process_though_a_worker_is_killed(tmp_path):
    (tmp_path / "cases.jsonl").write_text(
        "".join(json.dumps({"output": str(n)}) + "\n" for n in range(CASES))
    )
    (tmp_path / "rubric.txt").write_text("Is it fine?")
    calls, killed = itertools.count(), []

    def answer_and_kill(request):
        if next(calls) == CASES + 40:
            killed.append(a_worker(driver))
            killed[0].send_signal(signal.SIGKILL)
        return by_number(request)

    # Any request for another host would go to this proxy, and no further.
    with MockServer(answer_and_kill) as server, MockServer() as proxy:
        strays = []
        proxy.verify_request = lambda *connection: strays.append(connection)
        environment = {name: os.environ[name] for name in ("PATH", "HOME")} | {
            "PYTHONPATH": str(Path(__file__).parents[2] / "py"),
            "http_proxy": proxy.origin,
            "https_proxy": proxy.origin,
            "no_proxy": "127.0.0.1,localhost",
        }
        command = [sys.executable, "-m", "pocketjudge", "run", "cases.jsonl", "--rubric", "rubric.txt"]
        command += ["--judge", "openai:m", "--base-url", server.url, "--mode", "write", "--no-cache"]
        for options in (["--out", "one"], ["--out", "many", "--ray", "local", "--concurrency", "1"]):
            words = [*command, *options, "--json"]
            with subprocess.Popen(words, cwd=tmp_path, env=environment, stdout=subprocess.PIPE) as driver:
                try:
                    assert json.loads(driver.communicate(timeout=150)[0])["errors"] == 1
                    assert driver.returncode == 3
                finally:
                    driver.kill()

    assert (len(killed), strays) == (1, [])
    one, many = open_run(tmp_path / "one"), open_run(tmp_path / "many")
    assert (one.setup, list(one.rows())) == (many.setup, list(many.rows()))
    assert one.summary().usage == many.summary().usage
