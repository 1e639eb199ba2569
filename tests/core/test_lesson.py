import pytest
from hypothesis import given
from hypothesis import strategies as st

from pocketjudge import aggregate, build_judge_prompt, parse_judge_scores


def test_the_prompt_is_exactly_as_taught():
    assert build_judge_prompt("Paris.", ["Is it factually correct?", "Is it concise?"]) == (
        "You are a strict grader. Score the answer against the rubric.\n\n"
        "RUBRIC:\n1. Is it factually correct?\n2. Is it concise?\n\n"
        "ANSWER:\nParis.\n\n"
        "For each rubric item, reply on its own line as 'score: N/5'."
    )


@given(st.text(), st.lists(st.text()))
def test_the_prompt_holds_any_text_unchanged(answer, rubric):
    prompt = build_judge_prompt(answer, rubric)
    assert f"ANSWER:\n{answer}\n" in prompt
    assert all(f"{number}. {item}\n" in prompt for number, item in enumerate(rubric, 1))


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("Score: 4/5\nSCORE:2/5", [4, 2]),
        ("1. **Score:** 4 / 5\n2. score: **3**/5", [4, 3]),
        ("score: 4/5\nSpelling subscore: 1/5", [4]),
        ("score: 0/5", [0]),
        ("score: 45/5", []),
        ("score: 4/50", []),
        ("score: 4.5/5", []),
        ("score: 4/5.5", []),
        ("score: N/5", []),
        ("score:\u00a04/5 and score:\u200b2/5.", [4, 2]),
        ("", []),
    ],
)
def test_scores_are_parsed(text, scores):
    assert parse_judge_scores(text) == scores


@given(st.lists(st.integers(0, 5)), st.sampled_from(["\n", " because. ", ", "]))
def test_written_scores_come_back_in_order(scores, between):
    assert parse_judge_scores(between.join(f"score: {score}/5" for score in scores)) == scores


def test_aggregate_rounds_and_counts_the_threshold_as_a_pass():
    assert aggregate([5, 3, 2]) == {"mean": 3.3333, "pass_rate": 0.6667}
    assert aggregate([5, 3, 2], threshold=4) == {"mean": 3.3333, "pass_rate": 0.3333}
    assert aggregate([]) == {"mean": 0.0, "pass_rate": 0.0}
