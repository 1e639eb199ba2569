"""The Run button: run a learner's code as a script."""

import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout

from pocketjudge.course.learner import learner_module, learner_traceback
from pocketjudge.course.model_calls import Ask, make_call_model

MOST_OUTPUT = 50_000
FLOOD_MESSAGE = f"Stopped: your code printed more than {MOST_OUTPUT:,} characters. Is a loop never ending?"


class _Flood(BaseException):
    """It is no `Exception`, so that the learner's handlers let it by."""


class _Output(io.TextIOBase):
    def __init__(self, show: Callable[[str], object]) -> None:
        self._show = show
        self.room = MOST_OUTPUT

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if text and self.room > 0:
            self._show(text[: self.room])
        self.room -= len(text)
        if self.room < 0:
            raise _Flood
        return len(text)


def run_code(code: str, show: Callable[[str], object], ask: Ask) -> str | None:
    """Pass what the code prints to `show`, and return the error that ended it, if any."""
    output = _Output(show)
    problem = None
    try:
        with (
            redirect_stdout(output),
            redirect_stderr(output),
            learner_module("__main__", code, make_call_model(ask)),
        ):
            pass
    except SystemExit as error:
        problem = learner_traceback(error) if error.code else None
    except BaseException as error:
        problem = learner_traceback(error)
    return FLOOD_MESSAGE if output.room < 0 else problem
