from solution import is_sliding, pick_judge, spot_check


def test_agreement():
    """Agreement counts matching passes and matching fails"""
    result = spot_check({"a": True, "b": False}, {"b": False, "a": True})
    assert result == {"agreement": 1.0, "false_passes": []}, (
        "Match cases by id. Two fails agree as well."
    )


def test_false_passes():
    """False passes are listed"""
    result = spot_check(
        {"z": True, "m": False, "a": True, "k": True},
        {"z": False, "m": True, "a": False, "k": True},
    )
    wanted = {"agreement": 0.25, "false_passes": ["a", "z"]}
    assert result == wanted, (
        "List, sorted, only the ids that the judge passed and you failed."
    )


def test_rounding():
    """Agreement is rounded"""
    result = spot_check(
        {"a": True, "b": True, "c": False}, {"a": True, "b": True, "c": True}
    )
    assert result == {"agreement": 0.6667, "false_passes": []}, (
        "Round the agreement to 4 places."
    )


def test_unmatched_ids():
    """Only ids in both dicts are compared"""
    result = spot_check({"a": True, "unlabelled": True}, {"a": True, "ungraded": False})
    assert result == {"agreement": 1.0, "false_passes": []}, (
        "Leave out ids that only one side has."
    )


def test_nothing_to_compare():
    """With nothing to compare there is no agreement"""
    assert spot_check({}, {}) == {"agreement": None, "false_passes": []}, (
        "With no shared ids, use None."
    )


def test_other_family():
    """The judge comes from another family"""
    judge = pick_judge("Llama-3B", ["Llama-70B-chat", "Qwen-4B", "Phi-4B"])
    assert judge == "Qwen-4B", (
        "Take the first candidate whose family differs. A bigger relative won't do."
    )
    assert pick_judge("Llama-3B", ["LLAMA-8B", "Phi-4B"]) == "Phi-4B", (
        "Compare families in any letter case."
    )
    assert pick_judge("Phi-4B", ["Dolphin-8B"]) == "Dolphin-8B", (
        "Compare the whole family name."
    )


def test_no_other_family():
    """With no other family there is no judge"""
    for candidates in (["Llama-8B"], []):
        assert pick_judge("Llama-3B", candidates) is None, (
            "Return None rather than a relative."
        )


def test_slide():
    """Three low nights in a row are a slide"""
    assert is_sliding([0.9, 0.8, 0.82, 0.81], 0.85) is True, (
        "Each of the last three is below the floor."
    )


def test_one_bad_night():
    """One bad night, or an old dip, is not"""
    assert is_sliding([0.9, 0.9, 0.9, 0.4], 0.85) is False, (
        "One bad night is no slide, however bad it is."
    )
    assert is_sliding([0.7, 0.7, 0.7, 0.9], 0.85) is False, (
        "Look only at the most recent nights."
    )


def test_at_the_floor():
    """A rate at the floor is not below it"""
    assert is_sliding([0.85, 0.85, 0.85], 0.85) is False, (
        "At the floor is not below it: use `<`."
    )


def test_number_of_nights():
    """It takes `nights` nights"""
    for rates in ([0.5, 0.5], []):
        assert is_sliding(rates, 0.85) is False, (
            "With too few nights, there is no slide yet."
        )
    assert is_sliding([0.9, 0.5, 0.5], 0.85, nights=2) is True, (
        "Use the `nights` argument, not a fixed 3."
    )
