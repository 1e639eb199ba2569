from asyncio import run

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pocketjudge.core.errors import GradingError, JudgeError
from pocketjudge.core.judge import Message, Question, ReadPrompt
from pocketjudge.judges.tokens import EncodedQuestion, PromptEncoder, reusable_length, shared_length
from toy_tokenizers import CONTROLS, TEMPLATES, ToyTokenizer

YES_NO = ("Yes", "No")
builds = pytest.mark.parametrize("build", ["byte-level", "sentencepiece"])


def prompt(labels=YES_NO, case="Paris. "):
    return ReadPrompt((Message("system", "Judge."),), case, (Question("Right?", labels),))


def encode(tokenizer, read, window=4096):
    return run(PromptEncoder(tokenizer, CONTROLS, window).encode_read(read))[0]


@builds
@pytest.mark.parametrize("template", TEMPLATES)
@pytest.mark.parametrize("labels", [YES_NO, tuple("12345"), ("A", "B")])
def test_prompt_and_label_token_are_the_ids_of_the_answered_conversation(build, template, labels):
    tokenizer, read = ToyTokenizer(build, template), prompt(labels)
    question = encode(tokenizer, read)
    *earlier, last = tokenizer.template(read.messages(read.questions[0]))
    gap = " " if template == "space left to the model" else ""
    for label in labels:
        answered = run(tokenizer.encode([*earlier, last + gap + label]))
        assert [*question.ids, question.label_ids[label][0]] == answered
        for token in question.label_ids[label]:
            assert tokenizer.decode([token]).strip().casefold() == label.casefold()


def test_a_space_that_is_its_own_token_joins_the_prompt():
    tokenizer = ToyTokenizer("sentencepiece", "space left to the model")
    assert tokenizer.decode(encode(tokenizer, prompt(tuple("12345"))).ids).endswith("[/INST] ")


@builds
def test_a_space_that_belongs_to_the_label_leaves_the_prompt(build):
    tokenizer = ToyTokenizer(build, "trailing space")
    assert tokenizer.decode(encode(tokenizer, prompt()).ids).endswith("[/INST]")


@builds
def test_other_spellings_of_one_token_count_for_their_label(build):
    tokenizer = ToyTokenizer(build)
    spellings = {tokenizer.decode([token]) for token in encode(tokenizer, prompt()).label_ids["Yes"]}
    assert spellings == {"Yes", " Yes", "yes", " yes"}


@builds
def test_a_label_of_several_tokens_is_read_by_its_first(build):
    tokenizer = ToyTokenizer(build)
    label_ids = encode(tokenizer, prompt(("Good", "Weak"))).label_ids
    assert {label: tokenizer.decode(ids) for label, ids in label_ids.items()} == {"Good": "G", "Weak": "W"}


@builds
@pytest.mark.parametrize("labels", [("Good", "Great", "Weak"), ("G", "Good")])
def test_labels_that_start_alike_are_refused(build, labels):
    with pytest.raises(JudgeError, match="same token"):
        encode(ToyTokenizer(build), prompt(labels))


@builds
@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from([*CONTROLS, "@", "<", " ", "Yes", "\n"]), max_size=8).map("".join))
def test_judged_text_adds_no_control_token(build, case):
    tokenizer = ToyTokenizer(build)

    def controls(text):
        return [token for token in encode(tokenizer, prompt(case=text)).ids if token < len(CONTROLS)]

    assert controls(case) == controls("")


def test_a_prompt_past_the_window_names_both_sizes():
    tokenizer = ToyTokenizer()
    size = len(encode(tokenizer, prompt()).ids)
    assert len(encode(tokenizer, prompt(), window=size).ids) == size
    with pytest.raises(GradingError, match=f"{size} tokens.*holds {size - 1}"):
        encode(tokenizer, prompt(), window=size - 1)


def test_a_written_reply_needs_room_too():
    encoder = PromptEncoder(ToyTokenizer(), CONTROLS, 100)
    with pytest.raises(GradingError, match=r"plus 99 for the reply.*holds 100"):
        run(encoder.encode_chat([Message("user", "Yes")], reply_tokens=99))


def test_probabilities_are_summed_by_label():
    question = EncodedQuestion((1,), {"Yes": (7, 8), "No": (9,)})
    assert question.by_label([0.5, 0.25, 0.125]) == {"Yes": 0.75, "No": 0.125}


def test_reuse_stops_where_ids_part_and_leaves_a_token_to_run():
    assert shared_length([1, 2, 3], [1, 2, 4], [1, 2]) == 2
    assert reusable_length([1, 2, 3], [1, 9, 3]) == 1
    assert reusable_length([1, 2, 3], [1, 2, 3]) == 2
    assert reusable_length([], [1]) == 0
