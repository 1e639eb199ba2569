from solution import aggregate, build_judge_prompt, parse_judge_scores

PROMPT = """You are a strict grader. Score the answer against the rubric.

RUBRIC:
1. Is it factually correct?
2. Is it concise?

ANSWER:
Paris.

For each rubric item, reply on its own line as 'score: N/5'."""


def test_prompt_contents():
    """The prompt holds the answer and the numbered rubric"""
    prompt = build_judge_prompt("Call us today.", ["Polite?", "Clear?", "Brief?"])
    assert isinstance(prompt, str), "Return the prompt as one string."
    assert "Call us today." in prompt, "The answer must be in the prompt, unchanged."
    assert "0. Polite?" not in prompt, "Number the rubric from 1, not from 0."
    assert "1. Polite?\n2. Clear?\n3. Brief?" in prompt, (
        "Put every rubric item on its own numbered line."
    )


def test_prompt_layout():
    """The prompt matches the example exactly"""
    prompt = build_judge_prompt(
        "Paris.", ["Is it factually correct?", "Is it concise?"]
    )
    assert prompt != PROMPT + "\n", "The prompt must not end with a newline."
    lines = str(prompt).split("\n")
    for number, (line, wanted) in enumerate(
        zip(lines, PROMPT.split("\n"), strict=False), start=1
    ):
        assert line == wanted, f"Line {number} of the prompt differs from the example."
    assert prompt == PROMPT, "The prompt has more or fewer lines than the example."


def test_one_score():
    """A score is read as an integer"""
    scores = parse_judge_scores("score: 4/5")
    advice = (
        "Convert each score with `int`."
        if scores == ["4"]
        else "Return the scores in a list."
    )
    assert scores == [4], advice


def test_every_score():
    """Every score is read, in order"""
    scores = parse_judge_scores("score: 4/5\nscore: 2/5\nscore: 4/5")
    advice = (
        "You stop at the first match."
        if scores == [4]
        else "Keep every score, in the reply's order."
    )
    assert scores == [4, 2, 4], advice
    assert parse_judge_scores("score: 1/5 and score: 5/5") == [1, 5], (
        "Two scores can share a line."
    )


def test_letter_case():
    """Letter case does not matter"""
    assert parse_judge_scores("Score: 5/5\nSCORE: 1/5") == [5, 1], (
        "Match `score` in any letter case."
    )


def test_other_text():
    """Other text and numbers are ignored"""
    reply = "1. It names 3/5 of the cities. score: 2/5"
    assert parse_judge_scores(reply) == [2], (
        "Take only the number in `score: N/5`, wherever it stands."
    )
    assert parse_judge_scores("score: 3/10") == [], (
        "A score counts only if it is out of 5."
    )
    assert parse_judge_scores("Looks fine.") == [], (
        "A reply with no score gives an empty list."
    )


def test_mean_and_pass_rate():
    """The summary holds the mean and the pass rate"""
    summary = aggregate([5, 4, 4, 1])
    assert summary == {"mean": 3.5, "pass_rate": 0.75}, (
        "Return the mean, and the share that pass (0 to 1)."
    )


def test_threshold():
    """A score at the threshold passes"""
    assert aggregate([3, 2]) == {"mean": 2.5, "pass_rate": 0.5}, (
        "A 3 is at the threshold, so it passes: `>=`."
    )
    summary = aggregate([3, 4], threshold=4)
    assert summary == {"mean": 3.5, "pass_rate": 0.5}, (
        "Use the `threshold` argument, not a fixed 3."
    )


def test_rounding():
    """Both figures are rounded"""
    assert aggregate([5, 4, 1]) == {"mean": 3.3333, "pass_rate": 0.6667}, (
        "Round both figures to 4 places."
    )


def test_no_scores():
    """An empty list gives zeros"""
    assert aggregate([]) == {"mean": 0.0, "pass_rate": 0.0}, (
        "With no scores, return 0.0 for both."
    )
