"""A llama.cpp server on loopback, and what it has spent."""

import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple
from urllib.request import ProxyHandler, build_opener

import psutil

# Greedy, and with a cap on a reply that would never end.
OPTIONS = ("--jinja", "--metrics", "--temp", "0", "--predict", "300", "--host", "127.0.0.1")


class Spent(NamedTuple):
    seconds: float
    cpu_seconds: float
    # The server leaves out tokens that it found in its cache.
    tokens_in: float
    tokens_out: float

    def since(self, start: "Spent", shared_among: int = 1) -> "Spent":
        return Spent(*((now - then) / shared_among for now, then in zip(self, start, strict=True)))


@dataclass(frozen=True)
class Server:
    origin: str
    process: psutil.Popen

    def spent(self) -> Spent:
        with build_opener(ProxyHandler({})).open(f"{self.origin}/metrics") as page:
            metrics = dict(line.split() for line in page.read().decode().splitlines() if line[0] != "#")
        cpu = self.process.cpu_times()
        return Spent(
            time.perf_counter(),
            cpu.user + cpu.system,
            float(metrics["llamacpp:prompt_tokens_total"]),
            float(metrics["llamacpp:tokens_predicted_total"]),
        )


@contextmanager
def serving(command: Sequence[str], slots: int) -> Iterator[Server]:
    """A new process each time, so that its prompt cache starts empty."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = [*OPTIONS, "--port", str(port), "-np", str(slots), "-c", str(4096 * slots)]
    with psutil.Popen([*command, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            server = Server(f"http://127.0.0.1:{port}", process)
            _wait_for(server)
            yield server
        finally:
            with suppress(psutil.NoSuchProcess):
                process.terminate()


def _wait_for(server: Server) -> None:
    while server.process.poll() is None:
        with suppress(OSError):
            server.spent()
            return
        time.sleep(0.2)
    raise SystemExit(f"The server stopped. To see why, run: {' '.join(server.process.args)}")
