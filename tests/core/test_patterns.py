"""A rule's pattern means what it means to `re`, and cannot hang."""

import random
import re
from contextlib import suppress

import pytest

from pocketjudge.core.case import Case
from pocketjudge.core.errors import InputError
from pocketjudge.core.patterns import TooCostly, compile_pattern
from pocketjudge.core.patterns.backtracking import Backtracking
from pocketjudge.core.patterns.position_sets import PositionSets
from pocketjudge.core.patterns.search import Search
from pocketjudge.core.rubric_reader import rubric_from_data
from random_patterns import random_pattern, random_text
from scripted import ScriptedJudge, grade_case


def answers(source, text, match_case=True):
    """Those of every engine that can take the pattern, whichever would be chosen."""
    pattern = compile_pattern(source, match_case)
    engines = [Backtracking] if pattern.needs_backtracking else [Backtracking, PositionSets]
    return {pattern.is_in(text), *(engine(Search(text)).finds(pattern.tree) for engine in engines)}


def test_random_patterns_agree_with_re():
    chance, found = random.Random(0), []
    for _ in range(400):
        source, match_case = random_pattern(chance), chance.random() < 0.7
        for text in (random_text(chance) for _ in range(6)):
            found.append(bool(re.search(source, text, 0 if match_case else re.IGNORECASE)))
            assert answers(source, text, match_case) == {found[-1]}, (source, text, match_case)
    assert 0.2 < sum(found) / len(found) < 0.8


@pytest.mark.parametrize(
    ("source", "holds", "lacks"),
    [
        (r"[\w.+-]+@\w+(\.\w+)+", "Write to zo\u00eb@caf\u00e9.fr.", "Write @ once."),
        (r"(?i)\b(?:sorry|apolog\w+)\b", "We APOLOGISE.", "Unapologetic."),
        (r"(?s)^(?=.*refund)(?!.*never).{10,70}$", "Yes.\nA refund is due.", "A refund?\nIt never is."),
        (r"(?m)^(?:[-*] .+\n?){3,}", "List:\n- a\n- b\n- c", "- a\n- b\n\n- c"),
        (r"(?<!\$)\b\d+\.\d\d$", "It is 4.99\n", "It is $4.99"),
        (r"(?i)\b(\w+)\s+\1\b", "It is \u00c9t\u00e9 \u00e9t\u00e9.", "It is isolated."),
        (r"<(?P<tag>\w+)>.*?</(?P=tag)>", "<b>x</i></b>", "<b>x</i>"),
        (r"^(\()?\d+(?(1)\))$", "(12)", "(12"),
        (r"^(?>a|ab)c|x++x", "ac", "abc xxx"),
        (r"(?x) ^a{37,90} $ # a comment", "a" * 90, "a" * 91),
    ],
)
def test_everyday_patterns(source, holds, lacks):
    assert (answers(source, holds), answers(source, lacks)) == ({True}, {False})


@pytest.mark.parametrize(
    "source",
    [
        r"(a+)+$",
        r"^(a|aa)+$",
        r"^(\w+\s?)*$",
        r"(.*a){20}$",
        r"a*a*a*a*a*a*b",
        r"(?=(a*)*b)",
        r"(?:a?){40}a{40}b",
        r"((a{1,900}){1,900}){1,900}b",
        r"(?:(?:(?:\b|){999}){999}){999}b",
    ],
)
def test_patterns_that_hang_re_get_their_answer(source):
    assert not compile_pattern(source).is_in("a" * 5000 + "!")


@pytest.mark.parametrize("source", [r"(a*)*b", r"(a|a)*b", r"(?:a?){30}a{30}b", r"(?:(a)|a){0,60}\1b"])
def test_at_no_length_is_a_runaway_pattern_left_to_re(source, monkeypatch):
    monkeypatch.setattr("pocketjudge.core.patterns.search.STEPS", 2000)
    for length in range(0, 70, 3):
        with suppress(TooCostly):
            assert not compile_pattern(source).is_in("a" * length)


def test_an_ordinary_pattern_works_on_a_very_long_output():
    assert compile_pattern(r"(?s)^.*\w+@\w+.*$").is_in("x" * 1_000_000 + "@y")


@pytest.mark.parametrize("source", [r"(a*)*\1b", r"(?>(a|aa)+b)", r"(){4000000000}\1b", r"^(?:a|aa)+$"])
def test_past_the_budget_a_search_gives_up(source, monkeypatch):
    monkeypatch.setattr("pocketjudge.core.patterns.search.STEPS", 1000)
    with pytest.raises(TooCostly):
        compile_pattern(source).is_in("a" * 20_000 + "!")


def test_a_search_that_gives_up_is_an_error_of_that_rubric_alone(monkeypatch):
    monkeypatch.setattr("pocketjudge.core.patterns.search.STEPS", 1000)
    costly = rubric_from_data({"criteria": ["Fine?"], "rules": [{"forbid_pattern": r"(a*)*\1b"}]}, "costly")
    plain, judge = rubric_from_data({"rules": [{"max_words": 1}]}, "plain"), ScriptedJudge()
    result = grade_case(Case(output="a" * 40), [costly, plain], judge)
    assert (result.status, result.rubrics["plain"].status, judge.prompts) == ("error", "pass", [])
    assert "too many steps" in result.error


def test_a_broken_rule_fails_the_case_though_another_search_gives_up(monkeypatch):
    monkeypatch.setattr("pocketjudge.core.patterns.search.STEPS", 1000)
    rubric = rubric_from_data({"rules": [{"forbid_pattern": r"(a*)*\1b"}, {"forbid": "password"}]}, "two")
    assert grade_case(Case(output="password " + "a" * 40), [rubric], ScriptedJudge()).status == "fail"


@pytest.mark.parametrize(
    ("patterns", "said"),
    [
        ("a" * 10_001, "limit is 10,000"),
        ("(" * 51 + ")" * 51, "nested over 50 deep"),
        ("(" * 4000 + ")" * 4000, "nested too deeply"),
        (r"[\0-\uffff]" * 16, "ranges span"),
        ("a{99999999999}", "too large"),
        ("(?<=a+)b", "fixed-width"),
        (["a"] * 501, "501 patterns; the limit is 500"),
    ],
    ids=range(7),
)
def test_a_pattern_past_a_limit_is_refused(patterns, said):
    with pytest.raises(InputError, match=said):
        rubric_from_data({"rules": [{"require_pattern": patterns}]})
