"""The first screen: the lesson's three steps, on a sample verdict or a live one."""

from pocketjudge.browser.host import Host
from pocketjudge.core.lesson import aggregate, build_judge_prompt, parse_judge_scores
from pocketjudge.core.value import Value


class Sample(Value, frozen=True):
    answer: str
    rubric: str
    verdict: str


async def run(request: Sample, host: Host) -> dict[str, object]:
    criteria = [line.strip() for line in request.rubric.splitlines() if line.strip()]
    scores = parse_judge_scores(request.verdict)
    return {
        "prompt": build_judge_prompt(request.answer, criteria),
        "scores": scores,
        "figures": aggregate(scores),
        "warning": None,
    }
