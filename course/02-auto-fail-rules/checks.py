from solution import grade, names_company_first

RUBRICS = {"tone": "Polite?", "policy": "Right policy?", "length": "Brief?"}
GOOD = "Acme Inc. refunds within 30 days."


def scripted_judge(says_no_to=()):
    """Return a judge, and the list of what it was asked."""
    asked = []

    def judge(question, answer):
        asked.append((question, answer))
        return question not in says_no_to

    return judge, asked


def test_name_in_first_sentence():
    """The name in the first sentence keeps the rule"""
    assert names_company_first(GOOD) is True, (
        "Return True here: the dot in `Acme Inc.` is part of the name."
    )
    kept = names_company_first("Here at Acme Inc. we refund it. Ask us!")
    assert kept is True, "The name may stand anywhere in the first sentence."


def test_name_too_late():
    """The name in a later sentence breaks it"""
    assert names_company_first("Thanks. Acme Inc. refunds it.") is False, (
        "Only the first sentence counts."
    )
    for answer in ("Hello! Acme Inc. refunds it.", "A refund? Acme Inc. gives them."):
        assert names_company_first(answer) is False, "`!` and `?` end a sentence too."


def test_name_missing():
    """A missing or misspelled name breaks it"""
    for answer in ("We refund within 30 days", ""):
        assert names_company_first(answer) is False, (
            "An answer without the name breaks the rule."
        )
    for answer in ("Acme refunds it.", "acme inc. refunds it.", "Acme Inc refunds it."):
        assert names_company_first(answer) is False, (
            "The name must be spelled exactly `Acme Inc.`"
        )


def test_code_before_models():
    """A broken rule fails without a call to the judge"""
    judge, asked = scripted_judge()
    result = grade("We refund within 30 days.", RUBRICS, judge)
    assert result == {"passed": False, "failed": ["company name"]}, (
        "A broken rule fails the answer."
    )
    assert len(asked) == 0, (
        "The judge was called although the rule was broken. Check the rule first."
    )


def test_each_rubric_is_asked():
    """The judge is asked each question once"""
    judge, asked = scripted_judge()
    result = grade(GOOD, RUBRICS, judge)
    wanted = [(question, GOOD) for question in RUBRICS.values()]
    assert sorted(asked) == sorted(wanted), (
        "Call `judge(question, answer)` once for each rubric's question."
    )
    assert result == {"passed": True, "failed": []}, (
        "An answer that fails nothing passes."
    )


def test_one_failure_is_enough():
    """One failed rubric fails the answer"""
    judge, _ = scripted_judge(says_no_to=["Right policy?"])
    result = grade(GOOD, RUBRICS, judge)
    assert result == {"passed": False, "failed": ["policy"]}, (
        "One failure is enough. List it by its name."
    )


def test_every_failure_is_listed():
    """Every failed rubric is listed"""
    judge, _ = scripted_judge(says_no_to=["Polite?", "Brief?"])
    result = grade(GOOD, RUBRICS, judge)
    assert result == {"passed": False, "failed": ["tone", "length"]}, (
        "List every failed rubric, in order."
    )
