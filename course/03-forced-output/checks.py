from solution import build_verdict_prompt, parse_verdict, summarise


def test_prompt():
    """The prompt gives the case and names the format"""
    prompt = build_verdict_prompt("Who wrote Emma?", "Jane Austen.")
    assert isinstance(prompt, str), "Return the prompt as one string."
    assert "Who wrote Emma?" in prompt, "The judge needs to see the question."
    assert "Jane Austen." in prompt, "The judge needs to see the answer."
    assert "<verdict>" in prompt, "Ask for the `<verdict>` tag."
    assert "incorrect" in prompt.lower(), "Offer the label `incorrect`."
    assert "correct" in prompt.lower().replace("incorrect", ""), (
        "Offer the label `correct` too."
    )


def test_both_labels():
    """Both labels are read"""
    assert parse_verdict("<verdict>correct</verdict>") == "correct", (
        "Return the label in the tag."
    )
    verdict = parse_verdict("<verdict>incorrect</verdict>")
    assert verdict == "incorrect", (
        "Compare the whole label: `incorrect` has `correct` inside it."
    )


def test_untidy_label():
    """Letter case, spaces and outside text are ignored"""
    assert parse_verdict("<verdict>CORRECT</verdict>") == "correct", (
        "Accept the label in any letter case."
    )
    assert parse_verdict("<verdict> correct </verdict>") == "correct", (
        "Ignore spaces around the label."
    )
    assert parse_verdict("<verdict>\ncorrect\n</verdict>") == "correct", (
        "Ignore line breaks around the label."
    )
    verdict = parse_verdict("Nothing is incorrect. <verdict>correct</verdict> Done.")
    assert verdict == "correct", "Text outside the tag does not count."


def test_no_tag():
    """A reply with no verdict is an error"""
    for reply in (
        "The dates look doubtful.",
        "That is correct.",
        "",
        "<verdict>correct",
    ):
        assert parse_verdict(reply) == "error", (
            "With no complete tag there is no verdict: that is an error."
        )


def test_other_label():
    """Any other label is an error"""
    for label in ("maybe", "not correct", "correct or incorrect"):
        assert parse_verdict(f"<verdict>{label}</verdict>") == "error", (
            "Only the two labels are allowed."
        )


def test_two_tags():
    """More than one tag is an error"""
    for second in ("incorrect", "correct"):
        verdict = parse_verdict(
            f"<verdict>correct</verdict> <verdict>{second}</verdict>"
        )
        assert verdict == "error", (
            "There must be exactly one tag. Don't pick one of several."
        )


def test_errors_are_set_aside():
    """Errors are counted apart from the pass rate"""
    summary = summarise(["correct", "error", "incorrect", "error", "error"])
    wanted = {"graded": 2, "errors": 3, "pass_rate": 0.5}
    assert summary == wanted, (
        "An error is neither a pass nor a fail: divide by the number graded."
    )


def test_rounding():
    """The pass rate is rounded"""
    summary = summarise(["correct", "correct", "incorrect"])
    assert summary == {"graded": 3, "errors": 0, "pass_rate": 0.6667}, (
        "Round the pass rate to 4 places."
    )


def test_nothing_graded():
    """With nothing graded there is no pass rate"""
    for verdicts in (["error", "error"], []):
        wanted = {"graded": 0, "errors": len(verdicts), "pass_rate": None}
        assert summarise(verdicts) == wanted, (
            "Use None: a rate of 0 would say that every answer was wrong."
        )
