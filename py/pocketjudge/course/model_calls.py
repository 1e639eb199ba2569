"""The `call_model` that learners get."""

from collections.abc import Callable, Sequence
from typing import NotRequired, TypedDict

DEFAULT_MAX_TOKENS = 256
MOST_TOKENS = 2048
# Waiting for the model is off the clock, so this is what ends an endless loop of calls.
MOST_CALLS = 50


class ModelCall(TypedDict):
    prompt: str
    max_tokens: int


class ModelReply(TypedDict):
    text: NotRequired[str]
    error: NotRequired[str]


class Exchange(TypedDict):
    call: ModelCall
    reply: ModelReply


Ask = Callable[[ModelCall], ModelReply]


def make_call_model(ask: Ask, most_calls: float = MOST_CALLS) -> Callable[..., str]:
    calls = 0

    def call_model(prompt: str, max_tokens: int = DEFAULT_MAX_TOKENS) -> str:
        """Send the prompt to the model on this device, and return the text that it writes."""
        nonlocal calls
        if not isinstance(prompt, str):
            raise TypeError(f"call_model needs a string as its prompt, but got {type(prompt).__name__}")
        if not prompt.strip():
            raise ValueError("call_model got an empty prompt")
        if type(max_tokens) is not int or not 1 <= max_tokens <= MOST_TOKENS:
            raise ValueError(f"max_tokens must be a whole number from 1 to {MOST_TOKENS}")
        calls += 1
        if calls > most_calls:
            raise RuntimeError(f"one run may call the model at most {most_calls} times")
        reply = ask({"prompt": prompt, "max_tokens": max_tokens})
        if "error" in reply:
            raise RuntimeError(f"call_model got no reply: {reply['error']}")
        return reply["text"]

    return call_model


class AwaitingReply(BaseException):
    """Ends a pass of the code. It is no `Exception`, so that the learner's handlers let it by."""


class Replay:
    """Asks the model in a browser that cannot pause Python.

    The code runs until a call with no reply yet. The page gets that reply and runs the code again from the
    top, with every exchange so far.
    """

    def __init__(self, exchanges: Sequence[Exchange]) -> None:
        self._exchanges = iter(exchanges)
        self.unanswered: ModelCall | None = None

    def __call__(self, call: ModelCall) -> ModelReply:
        exchange = next(self._exchanges, None)
        if exchange is None:
            self.unanswered = self.unanswered or call
            raise AwaitingReply
        if exchange["call"] != call:
            return {
                "error": "this browser cannot pause Python, so your code is run again for each reply, and "
                "its prompt changed in between. Keep the time and other changing values out of the prompt."
            }
        return exchange["reply"]
