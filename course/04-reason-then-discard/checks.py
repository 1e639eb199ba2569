from solution import build_reasoning_prompt, discard_thinking, make_record


def kept(reply):
    rest = discard_thinking(reply)
    return rest.strip() if isinstance(rest, str) else rest


def test_prompt():
    """The prompt asks for reasoning, then a verdict"""
    prompt = build_reasoning_prompt("Who wrote Emma?", "Jane Austen.")
    assert isinstance(prompt, str), "Return the prompt as one string."
    assert "Who wrote Emma?" in prompt, "The judge needs to see the question."
    assert "Jane Austen." in prompt, "The judge needs to see the answer."
    assert "<thinking>" in prompt, "Ask for reasoning in a `<thinking>` tag."
    assert "<verdict>" in prompt, "Ask for the `<verdict>` tag."
    order = sorted(["<thinking>", "<verdict>"], key=prompt.index)
    assert order == ["<thinking>", "<verdict>"], (
        "Ask for the reasoning first, so the verdict can build on it."
    )


def test_one_block():
    """The reasoning is removed"""
    assert kept("<thinking>Hmm.</thinking>Done.") == "Done.", (
        "Remove the tags and all that is between them."
    )
    rest = kept("<thinking>One.\nTwo.</thinking>\nDone.")
    assert rest == "Done.", (
        "Reasoning can span lines. In a pattern, that takes `re.DOTALL`."
    )


def test_the_rest_is_kept():
    """Everything else is kept"""
    assert kept("Done.") == "Done.", "A reply with no reasoning stays as it is."
    assert kept("Done.<thinking>Hmm.</thinking>") == "Done.", (
        "Keep the text before a block too."
    )


def test_several_blocks():
    """Several blocks are removed one by one"""
    rest = kept("<thinking>A</thinking>Done.<thinking>B</thinking>")
    assert rest == "Done.", "Remove every block, and keep the text between two blocks."
    assert kept("<thinking>A</thinking><thinking>B</thinking>Done.") == "Done.", (
        "Remove every block."
    )


def test_unclosed_block():
    """Reasoning that was cut short is removed"""
    rest = kept("Well.<thinking>So far it lo")
    assert rest == "Well.", (
        "This block never closes: drop everything from its opening tag on."
    )


def test_record():
    """The record holds only the id and the verdict"""
    record = make_record(
        "a", "<thinking>It adds up.</thinking><verdict>correct</verdict>"
    )
    assert record == {"id": "a", "verdict": "correct"}, (
        "Store the id and the verdict, and no reasoning."
    )


def test_verdict_in_reasoning():
    """A verdict inside the reasoning does not count"""
    musing = "<thinking>Maybe <verdict>correct</verdict>?"
    record = make_record("b", musing + " No.</thinking><verdict>incorrect</verdict>")
    assert record == {"id": "b", "verdict": "incorrect"}, (
        "Discard the reasoning before you parse."
    )
    assert make_record("c", musing) == {"id": "c", "verdict": "error"}, (
        "A reply cut short has no verdict."
    )
