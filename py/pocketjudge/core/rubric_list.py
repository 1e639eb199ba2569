"""A rubric typed as a plain list, and prose that only looks like one."""

import json
import re
from typing import Any

from pocketjudge.core.rubric_table import RubricError

_BULLET = re.compile(r"^(?:[-*+\u2022\u2013]|\(?\d{1,3}[.)])\s+")
_NAMED = re.compile(r"\**(\w[\w-]{0,39})\**:\**\s+(.+)")

# Lines that say how to grade, rather than what to look for. Scored from 1 to 5, they would be nonsense.
_AUTO_FAIL = re.compile(
    r"\bauto(?:matic(?:ally)?)?[ -]?fail|^fails?(?: it)?:? (?:if|when|unless)\b"
    r"|\b(?:score[sd]?|graded?|gives?|gets?|rate|award|assign|mark)(?: it| of| as| an?)*:? (?:0|zero)\b"
    r"|^(?:0|zero)(?: points?)?:? (?:if|when|unless)\b",
    re.IGNORECASE,
)
_REPLY_FORMAT = re.compile(r"</?(?:thinking|verdict)>|score: ?N/5", re.IGNORECASE)
_SCORING = re.compile(
    r"^otherwise\b"
    r"|^(?:(?:score|give|rate|award|assign)(?: it| an?)* )?\d(?:/5| points?)? ?(?:[=:]|- |if\b|when\b)"
    r"|\b(?:in)?correct(?: only)? (?:if|when|unless)\b",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"(?<!\w)[\"'\u2018\u201c](.{1,200}?)[\"'\u2019\u201d](?!\w)")
_ABSENT = re.compile(r"\b(?:not|never|unless|without|omits?|lacks?|missing)\b|n['\u2019]t\b", re.IGNORECASE)
_PLACES = {
    "first_sentence": re.compile(r"\b(?:first|opening) sentence", re.IGNORECASE),
    "last_sentence": re.compile(r"\b(?:last|closing|final) sentence", re.IGNORECASE),
}


def list_to_data(text: str, name: str) -> dict[str, Any]:
    """Return the list in the TOML's shape. A line may start with a bullet, a number, or "name:"."""
    lines = {
        number: _BULLET.sub("", line.strip())
        for number, line in enumerate(text.split("\n"), start=1)
        if any(map(str.isalnum, line))
    }
    headings = [line for line in lines.values() if line.startswith("#") or line.endswith(":")]
    items = {n: line for n, line in lines.items() if not line.startswith("#") and not line.endswith(":")}
    for number, line in items.items():
        if _is_direction(line):
            raise RubricError(
                f"Rubric {name}, line {number}: this line says how to grade, so it is not a criterion "
                f"to score from 1 to 5. Write the rubric as TOML, starting from this:\n\n"
                + _suggested_toml(list(items.values())),
                number,
            )
    named = [_NAMED.fullmatch(line) for line in items.values()]
    distinct = len({match[1].lower() for match in named if match}) == sum(map(bool, named))
    criteria = [
        {"name": match[1].lower(), "question": match[2] if match[2].endswith("?") else line}
        if match and distinct
        else {"question": line}
        for line, match in zip(items.values(), named, strict=True)
    ]
    # A heading can say what the questions under it are about, so the judge sees it.
    return {"instructions": "\n".join(heading.lstrip("# ") for heading in headings), "criteria": criteria}


def _is_direction(line: str) -> bool:
    return not line.endswith("?") and any(kind.search(line) for kind in (_AUTO_FAIL, _REPLY_FORMAT, _SCORING))


def _suggested_toml(lines: list[str]) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    tables, guidance = [], []
    for line in lines:
        if _AUTO_FAIL.search(line) and (text := _QUOTED.search(line)):
            rule = f"[[rules]]\n{'require' if _ABSENT.search(line) else 'forbid'} = {quoted(text[1])}"
            places = [f'\nwithin = "{place}"' for place, words in _PLACES.items() if words.search(line)]
            tables.append(rule + "".join(places[:1]))
        elif _AUTO_FAIL.search(line):
            question = quoted(f"Does this apply to the answer? {line}")
            tables.append(
                f'[[criteria]]\nquestion = {question}\nscale = "binary"\n'
                'direction = "yes_is_bad"\nauto_fail = true'
            )
        elif not _is_direction(line):
            tables.append(f"[[criteria]]\nquestion = {quoted(line)}")
        elif not _REPLY_FORMAT.search(line):
            guidance.append(line)
    binary = any(re.search(r"\b(?:in)?correct\b", line) for line in lines if _is_direction(line))
    top = ['scale = "binary"' if binary else 'scale = "likert"']
    if guidance:
        top.append(f"instructions = {quoted(' '.join(guidance))}")
        if all(map(_is_direction, lines)):
            question = "Is the answer correct?" if binary else "How good is the answer?"
            tables.append(f'[[criteria]]\nquestion = "{question}"')
    return "\n\n".join(["\n".join(top), *tables])
