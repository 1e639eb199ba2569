"""A learner's code as a module, and its errors with nobody else's lines in them."""

import builtins
import linecache
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType, ModuleType

FILENAME = "your_code.py"


@contextmanager
def learner_module(name: str, code: str, call_model: Callable[..., str]) -> Iterator[ModuleType]:
    """Run the code as a module that can be imported as `name` until the block ends."""
    module = ModuleType(name)
    vars(module)["call_model"] = call_model
    # With no modification time, linecache never looks for the file on disk.
    linecache.cache[FILENAME] = (len(code), None, code.splitlines(keepends=True), FILENAME)
    real_builtins = builtins.__dict__.copy()
    replaced = sys.modules.get(name)
    sys.modules[name] = module
    try:
        exec(compile(code, FILENAME, "exec", dont_inherit=True), vars(module))
        yield module
    finally:
        # Reporting on this run needs them.
        builtins.__dict__.update(real_builtins)
        sys.modules.pop(name, None)
        if replaced:
            sys.modules[name] = replaced


def is_learners(frame: FrameType) -> bool:
    return frame.f_code.co_filename == FILENAME


def learner_traceback(error: BaseException) -> str:
    """Format the error as Python would, keeping only the frames in the learner's own code."""
    report = traceback.TracebackException.from_exception(error)
    pending = [report]
    while pending:
        part = pending.pop()
        part.stack[:] = [frame for frame in part.stack if frame.filename == FILENAME]
        pending += filter(None, [part.__cause__, part.__context__, *(part.exceptions or ())])
    return "".join(report.format()).rstrip()
