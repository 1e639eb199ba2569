"""What every format is read into, before its columns are mapped to a case's fields."""

import datetime
import math
from collections.abc import Iterator, Mapping
from decimal import Decimal
from enum import Enum
from typing import Any, NamedTuple

from pocketjudge.files.limits import MAX_NESTING, TOO_DEEP

Record = dict[str, Any]


class Problem(NamedTuple):
    """Why a row cannot be read."""

    reason: str


# Each record, or what is wrong with it, after its line or row number.
Numbered = Iterator[tuple[int, Record | Problem]]


class Source(NamedTuple):
    rows: Numbered
    # What the numbers count.
    unit: str = "line"
    # A table's header. Other sources have whatever keys their records have.
    header: tuple[str, ...] | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


def json_value(value: Any, depth: int = 0) -> Any:
    """Return a value that any JSON encoder takes. NaN and its kin are missing values."""
    if type(value) is str and value.isascii():
        return value
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, str):
        # Half an emoji, as left by cutting a JavaScript string, becomes U+FFFD.
        return str(value) if value.isascii() else _whole_characters(value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else float(value) if math.isfinite(value) else str(value)
    if depth >= MAX_NESTING:
        raise ValueError(TOO_DEEP)
    if isinstance(value, Mapping):
        return {json_value(str(key)): json_value(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_value(item, depth + 1) for item in value]
    return _foreign_value(value, depth)


def _whole_characters(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _foreign_value(value: Any, depth: int) -> Any:
    """Numpy, pandas and pydantic values are known by their looks, so that none need be imported."""
    kind = type(value).__name__
    if kind in ("NAType", "NaTType") or (kind in ("datetime64", "timedelta64") and str(value) == "NaT"):
        return None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, Decimal):
        return None if value.is_nan() else str(value)
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, set | frozenset):
        return json_value(sorted(value, key=str), depth)
    if kind in ("float16", "float32", "longdouble"):
        return json_value(float(str(value)))
    if hasattr(value, "tolist") and kind not in ("datetime64", "timedelta64"):
        return json_value(value.tolist(), depth + 1)
    if hasattr(value, "model_dump"):
        return json_value(value.model_dump(), depth + 1)
    return json_value(str(value))
