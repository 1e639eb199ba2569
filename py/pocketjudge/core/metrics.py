"""Criteria that code computes from an output and its reference, each from 0 to 1."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

# Chinese and Japanese have no spaces, so each of their characters is a word.
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
# Combining marks are not \w, and Indic and Thai words are full of them.
_MARKS = r"\u0300-\u036f\u0900-\u0963\u0966-\u0e7f"
_WORD = re.compile(
    rf"(?:(?<!\w)-)?\d+(?:[.,]\d+)*(?![^\W{_UNSPACED}])|[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]+|[{_MARKS}])+"
)

_BLOCK_WORDS = 8192


# Each metric splits the same few texts of a case.
@lru_cache(maxsize=8)
def words(text: str) -> tuple[str, ...]:
    """Split into words, without letter case or punctuation. A number keeps its sign and point."""
    return tuple(_WORD.findall(_folded(text)))


def exact_match(output: str, reference: str) -> float:
    """The same text, but for letter case, spacing and a final full stop."""
    return float(_folded(output).removesuffix(".") == _folded(reference).removesuffix("."))


def token_f1(output: str, reference: str) -> float:
    given, wanted = words(output), words(reference)
    shared = (Counter(given) & Counter(wanted)).total()
    return 2 * shared / (len(given) + len(wanted)) if given and wanted else exact_match(output, reference)


def rouge_l(output: str, reference: str) -> float:
    """The F-measure of the longest common subsequence of words."""
    given, wanted = words(output), words(reference)
    if not given or not wanted:
        return exact_match(output, reference)
    return 2 * _common_subsequence_length(given, wanted) / (len(given) + len(wanted))


METRICS: dict[str, Callable[[str, str], float]] = {
    "exact_match": exact_match,
    "token_f1": token_f1,
    "rouge_l": rouge_l,
}


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _common_subsequence_length(first: Sequence[str], second: Sequence[str]) -> int:
    """The bit-parallel method: one row of the usual table is one integer, so long texts stay quick."""
    shorter, longer = sorted((first, second), key=len)
    length, carries = 0, [0] * len(longer)
    # In blocks, or the masks of a long text's words would take memory by the square.
    for start in range(0, len(shorter), _BLOCK_WORDS):
        block = shorter[start : start + _BLOCK_WORDS]
        places: dict[str, int] = {}
        for place, word in enumerate(block):
            places[word] = places.get(word, 0) | 1 << place
        row = full = (1 << len(block)) - 1
        for column, word in enumerate(longer):
            matches = row & places.get(word, 0)
            total = row + matches + carries[column]
            row, carries[column] = (total | (row - matches)) & full, total >> len(block)
        length += len(block) - row.bit_count()
    return length
