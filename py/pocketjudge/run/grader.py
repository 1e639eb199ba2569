"""Grade one case: rules first, then the judge."""

import asyncio
from collections.abc import Sequence

from pocketjudge.core.calibration import Calibration
from pocketjudge.core.case import Case
from pocketjudge.core.check import Check
from pocketjudge.core.errors import GradingError, InputError, OutageError
from pocketjudge.core.judge import Judge, Mode, Usage
from pocketjudge.core.lean import without_lean
from pocketjudge.core.prompt import PROMPT_VERSION
from pocketjudge.core.readiness import check_rubrics
from pocketjudge.core.result import Result, Verdict
from pocketjudge.core.rubric import Criterion, Rubric
from pocketjudge.core.scoring import broken_rules, judged_by_rubric, score_case, ungraded
from pocketjudge.core.setup import Setup
from pocketjudge.run.asking import Asker, Cache
from pocketjudge.run.checking import OnControl, check_judge
from pocketjudge.run.generating import Generator


class Grader:
    def __init__(self, setup: Setup, asker: Asker | None, generator: Generator | None = None) -> None:
        self.setup = setup
        self._asker = asker
        self._generator = generator
        self._judged = judged_by_rubric(setup.rubrics)
        # The check whose leans are taken off every verdict. A resumed run hands in its own.
        self.applied_check: Check | None = None
        self.on_control: OnControl | None = None
        self._checking = asyncio.Lock()
        self._outage: OutageError | None = None

    @classmethod
    async def start(
        cls,
        rubrics: Sequence[Rubric],
        judge: Judge | None,
        mode: Mode | None = None,
        cache: Cache | None = None,
        *,
        generator: Judge | None = None,
        calibration: Calibration | None = None,
    ) -> "Grader":
        """Load the judge, unless code alone can grade these rubrics, and settle the mode."""
        check_rubrics(rubrics)
        asker = None
        if any(rubric.judged for rubric in rubrics):
            if judge is None:
                raise InputError("The rubric has criteria that need a judge, and none was given.")
            asker = await Asker.start(judge, mode, cache)
        writer = Generator(generator, await generator.load()) if generator else None
        setup = Setup(
            rubrics=tuple(rubrics),
            judge=asker.info if asker else None,
            mode=asker.mode if asker else None,
            prompt_version=PROMPT_VERSION,
            generator=writer.info if writer else None,
            calibration=calibration,
        )
        if calibration:
            calibration.check(setup)
        return cls(setup, asker, writer)

    @property
    def concurrency(self) -> int:
        limits = [self._asker.judge.concurrency] if self._asker else []
        if self._generator:
            limits.append(self._generator.model.concurrency)
        return min(limits, default=1)

    @property
    def cached_verdicts(self) -> int:
        """How many of the cases' verdicts have come from the cache."""
        return self._asker.cached_verdicts if self._asker else 0

    async def check(self) -> Check:
        """Try the judge on the rubrics' controls, in any mode."""
        return (
            await check_judge(self.setup.rubrics, self._asker, self.on_control) if self._asker else Check({})
        )

    async def prepare(self) -> None:
        """The check runs unasked only in `read`, where it is cheap, and only once a case needs the judge."""
        if self.applied_check or self.setup.mode != "read":
            return
        earlier = self._outage
        async with self._checking:
            # Cases that waited on a check that failed share its outage, and later ones try again.
            if self._outage and self._outage is not earlier:
                raise self._outage
            try:
                self.applied_check = self.applied_check or await self.check()
            except OutageError as error:
                self._outage = error
                raise

    async def complete_and_grade(self, case: Case) -> tuple[Case, Result]:
        """Have the generator, if there is one, write a missing output first."""
        if self._generator is None or case.output:
            return case, await self.grade(case)
        try:
            case, usage = await self._generator.complete(case)
        except GradingError as error:
            return case, ungraded(self.setup.rubrics, f"The generator failed. {error}")
        return case, await self.grade(case, usage)

    async def grade(self, case: Case, usage: Usage = Usage()) -> Result:
        rubrics = self.setup.rubrics
        broken = [broken_rules(rubric, case) for rubric in rubrics]
        verdicts: dict[str, Verdict | str] = {}
        for rubric, judged, rules in zip(rubrics, self._judged, broken, strict=True):
            if self._asker and judged and not rules:
                try:
                    await self.prepare()
                except OutageError as error:
                    # Graded with no check, the case would keep the judge's lean.
                    verdicts |= dict.fromkeys(judged, str(error))
                    continue
                answers, spent = await self._asker.ask(rubric, case)
                usage += spent
                for (key, criterion), answer in zip(judged.items(), answers, strict=True):
                    verdicts[key] = (
                        answer if isinstance(answer, str) else self._corrected(case, key, criterion, answer)
                    )
        return score_case(case, rubrics, verdicts, usage, broken)

    def _corrected(self, case: Case, key: str, criterion: Criterion, verdict: Verdict) -> Verdict:
        if self.applied_check and key in self.applied_check.criteria:
            verdict = without_lean(criterion, verdict, self.applied_check.criteria[key].lean)
        calibration = self.setup.calibration
        return calibration.apply(case, key, verdict) if calibration else verdict
