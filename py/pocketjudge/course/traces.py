"""Notices when a learner's code reaches outside Python's memory.

The page makes each run clean by putting that memory back as it was. Files, loaded libraries and JavaScript
objects live elsewhere, so after a run that touches them it replaces the whole worker.
"""

import inspect
import os
import re
import traceback
from typing import Any

from pocketjudge.course.learner import is_learners

# Calls into JavaScript raise no audit event, so go by the names that lead there.
_JAVASCRIPT = re.compile(r"\b(?:js|_?pyodide\w*|asyncio|ctypes|micropip|sleep)\b")
_FILE_CHANGES = frozenset(
    f"os.{name}"
    for name in (
        "chdir",
        "chmod",
        "link",
        "mkdir",
        "remove",
        "rename",
        "rmdir",
        "symlink",
        "truncate",
        "utime",
    )
)


class Traces:
    def __init__(self, code: str) -> None:
        self.left = _JAVASCRIPT.search(code) is not None

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        """An audit hook, for `sys.addaudithook`."""
        if event == "import":
            # The event names a file only for a compiled library.
            self.left |= arguments[1] is not None
        elif event in _FILE_CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            self.left |= any(is_learners(frame) for frame, _ in traceback.walk_stack(inspect.currentframe()))
