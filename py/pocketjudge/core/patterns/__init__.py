"""Search with a user's regular expression, with the answer of `re.search` and a bound on the work.

`re` can backtrack for years, and cannot be interrupted off the main thread. A time limit would
also tie a grade to the machine's load. So `re` gets a whole pattern only where its worst case is
affordable. Others are run here, piece by piece, and their steps are counted.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from pocketjudge.core.patterns.backtracking import Backtracking
from pocketjudge.core.patterns.position_sets import PositionSets
from pocketjudge.core.patterns.search import Search, TooCostly
from pocketjudge.core.patterns.tree import Node, Parser
from pocketjudge.core.patterns.worst_case import WorstCase

__all__ = ["MAX_PATTERNS", "Pattern", "TooCostly", "compile_pattern"]

MAX_PATTERNS = 500


class Pattern(NamedTuple):
    whole: re.Pattern[str]
    tree: Node
    needs_backtracking: bool

    def is_in(self, text: str) -> bool:
        """Raise TooCostly if the steps run out, which depends on the pattern and the text alone."""
        search = Search(text)
        if not search.affords(_comparisons(self.tree, 1 << len(text).bit_length())):
            if not self.needs_backtracking:
                return PositionSets(search).finds(self.tree)
            # Our own backtracking is slow, so a closer look at this text is worth its cost.
            if not search.affords(WorstCase(len(text) + 1, search).of(self.tree).comparisons):
                return Backtracking(search).finds(self.tree)
        return self.whole.search(text) is not None


@lru_cache(maxsize=16 * MAX_PATTERNS)
def _comparisons(tree: Node, length: int) -> float:
    return WorstCase(length).of(tree).comparisons


@lru_cache(maxsize=4 * MAX_PATTERNS)
def compile_pattern(source: str, match_case: bool = True) -> Pattern:
    """Raise ValueError for a pattern that is not valid, or is past a limit."""
    flags = 0 if match_case else re.IGNORECASE
    parser = Parser()
    try:
        tree = parser.parse(source, flags)
        return Pattern(re.compile(source, flags), tree, parser.needs_backtracking)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except (re.error, OverflowError) as error:
        raise ValueError(str(error)) from None
