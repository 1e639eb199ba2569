"""Put a judge through each rubric's controls."""

from collections.abc import Sequence
from dataclasses import replace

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
from pocketjudge.core.result import Verdict
from pocketjudge.core.rubric import Rubric, Scale
from pocketjudge.core.scoring import judged_by_rubric
from pocketjudge.run.asking import Asker
from pocketjudge.run.workers import for_each


async def check_judge(rubrics: tuple[Rubric, ...], asker: Asker) -> Check:
    """Raise OutageError if the judge does not answer on every control."""
    asker = replace(asker, raises_outages=True)
    criteria, usage = {}, Usage()
    general: dict[Scale, list[Verdict | str]] = {}
    for rubric, judged in zip(rubrics, judged_by_rubric(rubrics), strict=True):
        if not judged:
            continue
        tried, spent = await _try_controls(list(controls_of(rubric)), asker)
        usage += spent
        for place, (key, criterion) in enumerate(judged.items()):
            trials = [by_criterion[place] for by_criterion in tried]
            criteria[key] = assess(criterion, trials, correct_lean=asker.mode == "read")
        for scale in general_scales(rubric) if asker.mode == "read" else ():
            if scale not in general:
                tried, spent = await _try_controls(general_controls(scale), asker)
                general[scale] = [trial.verdict for [trial] in tried]
                usage += spent
            on_scale = {key: criterion for key, criterion in judged.items() if criterion.scale == scale}
            criteria |= {
                key: assess_generally(criterion, general[scale]) for key, criterion in on_scale.items()
            }
    return Check(criteria, usage)


async def _try_controls(controls: Sequence[Control], asker: Asker) -> tuple[list[list[Trial]], Usage]:
    tried: list[list[Trial]] = [[] for _ in controls]
    spent: list[Usage] = []

    async def try_one(number: int) -> None:
        rubric, case, padded = controls[number]
        answers, usage = await asker.ask(rubric, case)
        spent.append(usage)
        tried[number] = [Trial(case, answer, None) for answer in answers]
        if padded:
            longer, usage = await asker.ask(rubric, padded)
            spent.append(usage)
            tried[number] = [Trial(case, *both) for both in zip(answers, longer, strict=True)]

    await for_each(range(len(controls)), try_one, asker.judge.concurrency)
    return tried, sum(spent, Usage())
