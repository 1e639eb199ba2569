"""Write the form's changes into the rubric's TOML, keeping the user's comments and layout."""

from contextlib import suppress
from typing import Any, Literal

import tomlkit
from tomlkit.items import AoT

from pocketjudge.browser.host import Host
from pocketjudge.browser.open_run import RunPath
from pocketjudge.browser.rubric_data import data_of, toml_data
from pocketjudge.browser.rubric_form import entries
from pocketjudge.browser.rubrics import Typed
from pocketjudge.core.errors import InputError
from pocketjudge.core.rules import RULE_KINDS

_EXAMPLES = ("examples", "controls")
_BLANK: dict[type, object] = {str: "", int: 1, bool: True, list: []}
_REMOVED = "pocketjudge: this table is being removed"


class Edit(Typed, frozen=True, kw_only=True):
    action: Literal["set", "add", "remove"]
    # None for the top of the rubric.
    section: Literal["criteria", "rules"] | None = None
    index: int = 0
    key: str = ""
    value: str = ""
    # Whether a run has used this text, so that there may be labels for it.
    graded: bool = False


async def edit(request: Edit, host: Host) -> str:
    is_toml = toml_data(request.text) is not None
    document = tomlkit.parse(request.text if is_toml else tomlkit.dumps(data_of(request.rubric())))
    if request.section is None:
        _set(document, request.key, request.value)
        return tomlkit.dumps(document)
    if request.graded or any(section in document for section in _EXAMPLES):
        _pin_names(document, request)
    tables = _tables(document, request.section)
    if request.action == "add":
        return _added(document, request.section)
    table = tables[request.index]
    name = table.get("name") if request.section == "criteria" else None
    if request.action == "remove":
        _remove(table)
        _rename_labels(document, name, None)
    elif request.key != "name" or request.value.strip():
        _set(table, request.key, request.value)
        if request.key == "name" and sum(one.get("name") == table["name"] for one in tables) == 1:
            _rename_labels(document, name, table["name"])
    lines = tomlkit.dumps(document).splitlines(keepends=True)
    return "".join(line for line in lines if _REMOVED not in line)


async def of_run(request: RunPath, host: Host) -> list[str]:
    return [tomlkit.dumps(data_of(rubric)) for rubric in request.open().file.setup.rubrics]


def _tables(document: Any, section: str) -> Any:
    """A section that was written as an inline list is given a table for each entry."""
    if section in document and not isinstance(document[section], AoT):
        if listed := entries(document.unwrap(), section):
            del document[section]
            document[section] = listed
        else:
            del document[section]
    return document.get(section, [])


def _pin_names(document: Any, typed: Typed) -> None:
    """A criterion with no name is named for its question. Labels go by that name, so it must not drift."""
    with suppress(InputError):
        criteria = typed.rubric().criteria
        for table, criterion in zip(_tables(document, "criteria"), criteria, strict=True):
            table.setdefault("name", criterion.name)


def _added(document: Any, section: str) -> str:
    # A new criterion gets no name, since one like "criterion_1" would inherit another question's labels.
    entry = {"question": ""} if section == "criteria" else {"require": ""}
    # At the end of the text, it cannot come between another table and the comment above that.
    return f"{tomlkit.dumps(document).rstrip()}\n\n{tomlkit.dumps({section: [entry]})}".lstrip()


def _remove(table: Any) -> None:
    """Deleting it outright would take the comments above the next table, which tomlkit keeps in this one."""
    for key in list(table):
        del table[key]
    table.comment(_REMOVED)


def _rename_labels(document: Any, old: str | None, new: str | None) -> None:
    """Examples name the criteria that they give verdicts for."""
    for section in _EXAMPLES if old and old != new else ():
        for example in _tables(document, section):
            if isinstance(labels := example.get("human"), dict) and old in labels:
                renamed = {new if name == old else name: label for name, label in labels.items()}
                renamed.pop(None, None)
                if renamed:
                    example["human"] = _inline(renamed)
                else:
                    _remove(example)


def _inline(values: dict[Any, Any]) -> Any:
    table = tomlkit.inline_table()
    table.update(values)
    return table


def _set(table: Any, key: str, text: str) -> None:
    group, _, member = key.partition(".")
    if group == "scores":
        _describe_score(table, member, text)
    elif group == "kind":
        old, holds = table.pop(member), RULE_KINDS[text].value_type
        table[text] = old if holds is RULE_KINDS[member].value_type else _BLANK[holds]
    elif key in RULE_KINDS:
        holds = RULE_KINDS[key].value_type
        if holds is list or isinstance(table[key], list):
            table[key] = [line for line in text.splitlines() if line.strip()]
        else:
            table[key] = _number(text) if holds is int else text
    elif not text:
        table.pop(key, None)
    elif key in ("threshold", "weight"):
        table[key] = _number(text)
    elif key == "auto_fail":
        table[key] = True
    else:
        table[key] = text.strip() if key == "name" else tomlkit.string(text, multiline="\n" in text.strip())
    if key in ("scale", "metric"):
        # A pass mark belongs to its scale.
        table.pop("threshold", None)


def _describe_score(table: Any, score: str, text: str) -> None:
    if text:
        if isinstance(table.get("scores"), dict) and score in table["scores"]:
            table["scores"][score] = text
            return
        described = {**table.pop("scores", {}), score: text}
    else:
        described = {name: meaning for name, meaning in table.pop("scores", {}).items() if name != score}
    if described:
        table["scores"] = _inline(described)


def _number(text: str) -> float | str:
    """What is no number stays text, for the rubric's reader to point out."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text
