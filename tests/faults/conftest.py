import multiprocessing
import os

import pytest


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch, loopback_only):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fork():
    """Start a function in a copy of this process. The call that comes back waits for it, and gives what
    it returned, or its exit code if it died first."""
    if os.name != "posix":
        pytest.skip("forks")
    context, started = multiprocessing.get_context("fork"), []

    def start(work, *arguments):
        receiving, sending = context.Pipe(duplex=False)
        process = context.Process(target=lambda: sending.send(work(*arguments)))
        process.start()
        started.append(process)
        sending.close()

        def outcome():
            with receiving:
                assert receiving.poll(120), "It hangs."
                try:
                    return receiving.recv()
                except EOFError:
                    process.join()
                    return process.exitcode

        return outcome

    start.barrier = context.Barrier
    yield start
    for process in started:
        process.kill()
        process.join()
