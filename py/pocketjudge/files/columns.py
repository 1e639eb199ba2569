"""Which column holds which field of a case."""

import difflib
import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from pocketjudge.core.case import OUTPUT_FIELDS, TEXT_FIELDS
from pocketjudge.core.errors import InputError

HUMAN = "human"
PAIR = ("output_a", "output_b")

_OTHER_NAMES = {
    "id": "custom_id case_id test_id",
    "input": "prompt query question user_input instruction input_text user_query user_prompt user_message",
    "context": "contexts retrieval_context retrieved_context retrieved_contexts",
    "reference": "reference_response reference_answer references ground_truth ground_truths expected "
    "expected_output expected_answer expected_response ideal gold gold_answer correct_answer target",
    "output": "response answer actual_output completion prediction reply model_output model_response "
    "model_answer generated_text generated_answer output_text provider_output",
    "output_a": "response_a answer_a output_1 response_1 answer_1 baseline_model_response",
    "output_b": "response_b answer_b output_2 response_2 answer_2 candidate_model_response",
    "group": "",
    "model": "model_name model_id model_identifier",
}
_LABEL_COLUMN = re.compile(
    r"human\s*[.:]\s*(?P<ours>.+)|(?P<vertex>.+)/human_(?:rating|pairwise_choice)", re.IGNORECASE
)


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A column's name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold()


_FIELD_OF = {plain(name): field for field, names in _OTHER_NAMES.items() for name in (field, *names.split())}


class MappingError(InputError):
    """The user has to say which column holds `field`."""

    code = "mapping"

    def __init__(self, message: str, field: str = "", candidates: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.field = field
        self.candidates = tuple(candidates)


class AmbiguousMappingError(MappingError):
    """Several columns could hold `field`."""


class Layout(NamedTuple):
    # Field to column. "human" is a column of objects, and "human.NAME" a column of labels.
    mapping: dict[str, str]
    ambiguous: dict[str, tuple[str, ...]]

    def require_settled(self, source: str, columns: Sequence[str]) -> None:
        for field, candidates in self.ambiguous.items():
            raise AmbiguousMappingError(
                f"{source}: more than one column could be the {field}: {listed(candidates)}. "
                f"Choose one, as in --map {_option(field, candidates[0])}",
                field,
                candidates,
            )
        halves = [field for field in PAIR if field not in self.mapping]
        if len(halves) == 1 or not self.mapping.keys() & {"input", *OUTPUT_FIELDS}:
            field = halves[0] if len(halves) == 1 else "output"
            raise MappingError(
                f"{source}: no column is known as the {field}. The columns are {listed(columns)}. "
                f"Give the file a header that names it, or use --map {field}=COLUMN",
                field,
                columns,
            )


def is_known(column: str) -> bool:
    return plain(column) in _FIELD_OF or _LABEL_COLUMN.fullmatch(column.strip()) is not None


def holds_cases(columns: Sequence[str], wanted: Collection[str]) -> bool:
    """Whether a header has every column that the user named or, with none named, an input or an answer."""
    if wanted := {plain(name) for name in wanted if name}:
        return wanted <= set(map(plain, columns))
    return any(field_of(column) in ("input", *OUTPUT_FIELDS) for column in columns)


def listed(names: Sequence[str], most: int = 20) -> str:
    shown = ", ".join(f'"{name[:60]}"' for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def suggestion(name: str, names: Collection[str]) -> str:
    nearest = difflib.get_close_matches(name[:200], names, n=1)
    return f' Did you mean "{nearest[0]}"?' if nearest else ""


def find_layout(columns: Sequence[str], chosen: Mapping[str, str], unused: Collection[str] = ()) -> Layout:
    """The user's choices come first, then our own names, then other tools' names.

    Choosing "" leaves a field out. `unused` columns hold no value, and are taken only when chosen.
    """
    mapping = {field: _chosen_column(field, name, columns) for field, name in _checked(chosen).items()}
    settled = set(mapping)
    # Choosing one answer rules out a pair, and the other way round.
    if mapping.get("output"):
        settled.update(PAIR)
    elif any(mapping.get(field) for field in PAIR):
        settled.add("output")

    taken = {*mapping.values(), *unused}
    found: dict[str, list[str]] = {}
    for column in columns:
        if column not in taken and (field := field_of(column)) and field not in settled:
            found.setdefault(field, []).append(column)
    instructions = [column for column in found.get("input", ()) if plain(column) == "instruction"]
    found = {field: _closest(field, candidates) for field, candidates in found.items()}
    if instructions and instructions[0] not in found["input"]:
        # In Alpaca's layout, `instruction` is what was asked, and `input` is the text that it is about.
        if "context" in found or "context" in settled:
            found["input"] += instructions
        else:
            found["input"], found["context"] = instructions, found["input"]
    _settle_pair(found, mapping)
    if not (found.keys() | settled) & {"input", *OUTPUT_FIELDS}:
        # Beside a summary or a translation, "text" is its source. Alone, it is what there is to grade.
        names = {plain(column): column for column in columns if column not in taken}
        if "text" in names and not any(word in name for name in names for word in ("summar", "translat")):
            found["output"] = [names["text"]]

    mapping.update({field: candidates[0] for field, candidates in found.items() if len(candidates) == 1})
    return Layout(
        {field: column for field, column in mapping.items() if column},
        {field: tuple(candidates) for field, candidates in found.items() if len(candidates) > 1},
    )


def _bare(column: str) -> str:
    """Drop the mark that tells a table's repeated headings apart."""
    return re.sub(r" \(column \d+\)$", "", column).strip()


@lru_cache(maxsize=4096)
def field_of(column: str) -> str | None:
    name = _bare(column)
    if label := _LABEL_COLUMN.fullmatch(name):
        return f"{HUMAN}.{label['ours'] or label['vertex']}"
    return HUMAN if plain(name) == HUMAN else _FIELD_OF.get(plain(name))


def _closest(field: str, candidates: list[str]) -> list[str]:
    return (
        [column for column in candidates if _bare(column) == field]
        or [column for column in candidates if plain(_bare(column)) == plain(field)]
        or candidates
    )


def _settle_pair(found: dict[str, list[str]], chosen: Mapping[str, str]) -> None:
    def is_ours(field: str) -> bool:
        return any(plain(_bare(column)) == plain(field) for column in found.get(field, ()))

    has_a, has_b = (field in found or bool(chosen.get(field)) for field in PAIR)
    if "output" not in found:
        return
    if has_a and has_b and is_ours("output") == all(map(is_ours, PAIR)):
        return
    if has_a and has_b and not is_ours("output"):
        del found["output"]
    elif not has_b and [plain(column) for column in found.get("output_a", ())] == ["baselinemodelresponse"]:
        # Vertex calls the second answer of a pair plain "response".
        found["output_b"] = found.pop("output")
    else:
        for field in PAIR:
            found.pop(field, None)


def _checked(chosen: Mapping[str, str]) -> dict[str, str]:
    checked = {}
    for given, column in chosen.items():
        kind, dot, criterion = given.strip().partition(".")
        field = kind.lower() + dot + criterion
        if field not in (*TEXT_FIELDS, HUMAN) and not (kind.lower() == HUMAN and criterion):
            raise InputError(
                f'A case has no field "{given}".{suggestion(field, TEXT_FIELDS)} The mapping goes from field '
                f"to column, and the fields are {', '.join(TEXT_FIELDS)} and human.CRITERION."
            )
        checked[field] = column
    return checked


def _chosen_column(field: str, name: str, columns: Sequence[str]) -> str:
    if not name or name in columns:
        return name
    alike = [column for column in columns if plain(column) == plain(name)]
    if len(alike) == 1:
        return alike[0]
    raise MappingError(
        f'There is no column "{name}" to use as the {field}.{suggestion(name, columns)} '
        f"The columns are {listed(columns)}.",
        field,
        columns,
    )


def _option(field: str, column: str) -> str:
    option = f"{field}={column}"
    return option if re.fullmatch(r"[\w.=/-]+", option) else f'"{option}"'
