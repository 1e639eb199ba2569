"""How deep JSON goes. Checked before parsing, since a browser's stack can overflow before Python's does."""

import re

_UP_TO_A_BRACKET = re.compile(r'(?:[^"\[\]{}]++|"[^"\\]*+(?:\\.[^"\\]*+)*+"?)*+([\[\]{}]|\Z)', re.DOTALL)
_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1, "": 0}

# What every parser that we use can take, wherever it runs.
SAFE_DEPTH = 200


def too_deep_at(text: str, limit: int = SAFE_DEPTH) -> int | None:
    """Return the place of the first bracket that opens a level past the limit."""
    if text.count("[") + text.count("{") <= limit:
        return None
    depth = 0
    for token in _UP_TO_A_BRACKET.finditer(text):
        depth += _STEPS[token[1]]
        if depth > limit:
            return token.start(1)
    return None
