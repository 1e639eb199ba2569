"""Put a judge through each rubric's controls."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pocketjudge.core.case import Case
from pocketjudge.core.check import Check
from pocketjudge.core.controls import (
    Control,
    Trial,
    assess,
    assess_generally,
    controls_of,
    general_controls,
    general_scales,
)
from pocketjudge.core.judge import Usage
from pocketjudge.core.rubric import Rubric
from pocketjudge.core.scoring import judged_by_rubric
from pocketjudge.run.asking import Answers, Asker
from pocketjudge.run.workers import for_each

# Called with how many controls have been tried, and how many there are: first with none, then after each.
OnControl = Callable[[int, int], None]


async def check_judge(
    rubrics: tuple[Rubric, ...], asker: Asker, on_control: OnControl | None = None
) -> Check:
    """Raise OutageError if the judge does not answer on every control."""
    own = {rubric: list(controls_of(rubric)) for rubric in rubrics if rubric.judged}
    scales = [scale for rubric in own for scale in general_scales(rubric) if asker.mode == "read"]
    borrowed = {scale: general_controls(scale) for scale in scales}
    total = sum(map(len, [*own.values(), *borrowed.values()]))
    trials = _Trials(replace(asker, raises_outages=True), total, on_control)

    general = {scale: await trials.of(controls) for scale, controls in borrowed.items()}
    criteria = {}
    for rubric, judged in zip(rubrics, judged_by_rubric(rubrics), strict=True):
        tried = await trials.of(own.get(rubric, []))
        for place, (key, criterion) in enumerate(judged.items()):
            if criterion.scale in general and criterion.scale in general_scales(rubric):
                verdicts = [trial.verdict for [trial] in general[criterion.scale]]
                criteria[key] = assess_generally(criterion, verdicts)
            else:
                on_criterion = [by_criterion[place] for by_criterion in tried]
                criteria[key] = assess(criterion, on_criterion, correct_lean=asker.mode == "read")
    return Check(criteria, trials.usage)


class _Trials:
    """Asks the judge about controls, and keeps count of them and of their cost."""

    def __init__(self, asker: Asker, total: int, on_control: OnControl | None) -> None:
        self._asker, self._total, self._on_control = asker, total, on_control
        self._done = 0
        self.usage = Usage()
        self._report()

    async def of(self, controls: Sequence[Control]) -> list[list[Trial]]:
        """For each control, a trial of each criterion."""
        tried: list[list[Trial]] = [[] for _ in controls]

        async def try_one(number: int) -> None:
            rubric, case, padded = controls[number]
            answers = await self._ask(rubric, case)
            longer = await self._ask(rubric, padded) if padded else [None] * len(answers)
            tried[number] = [Trial(case, *both) for both in zip(answers, longer, strict=True)]
            self._done += 1
            self._report()

        await for_each(range(len(controls)), try_one, self._asker.judge.concurrency)
        return tried

    async def _ask(self, rubric: Rubric, case: Case) -> Answers:
        answers, usage = await self._asker.ask(rubric, case)
        self.usage += usage
        return answers

    def _report(self) -> None:
        if self._on_control and self._total:
            self._on_control(self._done, self._total)
