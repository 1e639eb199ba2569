"""One row a case, for a spreadsheet."""

import csv
from collections.abc import Iterable
from typing import Any, TextIO

import msgspec

from pocketjudge.core.case import TEXT_FIELDS, HumanLabel
from pocketjudge.core.result import Result, Row
from pocketjudge.core.rubric import keyed_criteria
from pocketjudge.core.run import Run
from pocketjudge.files.exports.carried import carried_names
from pocketjudge.files.formula_guards import guarded

_FIELDS = (*TEXT_FIELDS, "drawn")


def write(run: Run, out: TextIO) -> None:
    scores = [f"score.{key}" for key in keyed_criteria(run.setup.rubrics)]
    used, carried = _columns_in_use(run.rows())
    ours = ["case_number", "id", "status", *scores, "broken", "error", "flags", *used]

    # Without the byte-order mark, Excel reads the file in the system's old code page.
    out.write("\ufeff")
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(map(_cell, (*ours, *carried_names(carried, {*ours, *TEXT_FIELDS}).values())))
    for row in run.rows():
        writer.writerow(map(_cell, (*map(_cells(row).get, ours), *map(row.case.extra.get, carried))))


def _columns_in_use(rows: Iterable[Row]) -> tuple[list[str], list[str]]:
    """Our columns that some case fills, and the carried fields. The last case may add one."""
    fields: set[str] = set()
    labels: dict[str, Any] = {}
    details: dict[str, Any] = {}
    carried: dict[str, Any] = {}
    for _, case, result in rows:
        fields.update(name for name in _FIELDS if getattr(case, name) is not None)
        labels.update(case.human)
        carried.update(dict.fromkeys(case.extra))
        if result:
            details.update(_details(result))
    texts = [name for name in _FIELDS if name in fields and name != "id"]
    return [*texts, *(f"human.{key}" for key in labels), *details], list(carried)


def _cells(row: Row) -> dict[str, Any]:
    position, case, result = row
    cells = {name: getattr(case, name) for name in _FIELDS}
    cells |= {f"human.{key}": _label(label) for key, label in case.human.items()}
    cells |= {"case_number": position + 1, "status": result.status if result else "pending"}
    if result:
        cells |= {f"score.{key}": found.score for key, found in result.criteria.items()}
        cells |= {"broken": "; ".join(result.broken), "error": result.error, "flags": "; ".join(result.flags)}
        cells |= _details(result)
    return cells


def _details(result: Result) -> dict[str, Any]:
    details: dict[str, Any] = {}
    if len(result.rubrics) > 1:
        details |= {f"status.{name}": rubric.status for name, rubric in result.rubrics.items()}
    for key, found in result.criteria.items():
        if verdict := found.verdict:
            if verdict.expected is not None:
                details[f"expected_score.{key}"] = round(verdict.expected, 4)
            if verdict.order_changed is not None:
                details[f"order_changed.{key}"] = verdict.order_changed
    return details


def _label(label: HumanLabel) -> HumanLabel:
    if isinstance(label, bool):
        return "yes" if label else "no"
    return int(label) if isinstance(label, float) and label.is_integer() else label


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return guarded(value)
    if value is None or type(value) in (int, float):
        return value
    return guarded(msgspec.json.encode(value).decode())
