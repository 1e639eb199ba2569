"""Join a Ray cluster, or start one on this machine that calls no other address."""

import logging
import os
import site
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pocketjudge.core.errors import InputError, JudgeError
from pocketjudge.judges import extras

_HOME = "USERPROFILE" if os.name == "nt" else "HOME"


@contextmanager
def ray_session(address: str, workers: int) -> Iterator[dict[str, str]]:
    """`address` is a cluster's, or "local". Yields the variables that each worker is to set."""
    extras.require("ray", ["ray"], needed_by="--ray")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    with TemporaryDirectory() as spare_home:
        environment = _start_local(workers, Path(spare_home)) if address == "local" else _join(address)
        import ray

        try:
            ray.data.DataContext.get_current().enable_progress_bars = False
            logging.getLogger("ray.data").setLevel(logging.CRITICAL)
            yield environment
        except ray.exceptions.RayError as error:
            raise JudgeError(
                f"Ray could not go on ({type(error).__name__}). Its logs give the cause."
            ) from error
        finally:
            ray.shutdown()


def _join(address: str, **options: Any) -> dict[str, str]:
    import ray

    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
    except (ConnectionError, ValueError) as error:
        raise InputError(f"Cannot reach the Ray cluster at {address}: {error}") from None
    return {}


def _start_local(workers: int, spare_home: Path) -> dict[str, str]:
    # Despite its name, this keeps Ray on loopback on every system.
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    # Even with usage statistics off, Ray asks the clouds' metadata services where it runs, unless
    # its home folder has this file. So Ray's own processes get a home that does, and workers the real one.
    (spare_home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    real_home = str(Path.home())
    os.environ.setdefault("PYTHONUSERBASE", site.getuserbase())
    os.environ[_HOME] = str(spare_home)
    try:
        _join("local", _node_ip_address="127.0.0.1", include_dashboard=False, num_cpus=workers)
    finally:
        os.environ[_HOME] = real_home
    return {_HOME: real_home, "OMP_NUM_THREADS": str(max(1, (os.cpu_count() or 1) // workers))}
