import pytest

from judge_calls import WRITE, can_read, info, read, write, write_all
from pocketjudge.core.errors import GradingError, JudgeError
from pocketjudge.judges.function import FunctionJudge


async def echo(prompt):
    return prompt


@pytest.mark.parametrize("function", [str, echo, lambda prompt: echo(prompt)])
def test_a_function_gets_the_whole_conversation_as_text(function):
    judge = FunctionJudge(function)
    for _ in range(2):
        replies = write_all(judge, [WRITE] * 3)
        assert {reply.text for reply in replies} == {"\n\n".join(turn.content for turn in WRITE.messages)}


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda prompt: {}["sk-secret"], "raised KeyError"),
        (lambda prompt: next(iter([])), "raised StopIteration"),
        (lambda prompt: None, "returned NoneType"),
    ],
)
def test_a_failing_function_is_a_grading_error(function, said):
    with pytest.raises(GradingError, match=said) as caught:
        write(FunctionJudge(function))
    assert "secret" not in str(caught.value)


def test_functions_share_verdicts_only_under_a_version():
    strict, lenient = (lambda prompt, reply=reply: reply for reply in ("score: 1/5", "score: 5/5"))
    assert info(FunctionJudge(strict)) != info(FunctionJudge(lenient))
    assert info(FunctionJudge(echo, version="1")) == info(FunctionJudge(echo, version="1"))
    assert info(FunctionJudge(echo, version="1")) != info(FunctionJudge(echo, version="2"))


def test_a_function_cannot_be_read():
    assert can_read(FunctionJudge(echo)) is False
    with pytest.raises(JudgeError, match="no token probabilities"):
        read(FunctionJudge(echo))
