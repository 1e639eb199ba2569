"""Grade one case: rules first, then the judge."""

from collections.abc import Sequence

from pocketjudge.core.case import Case
from pocketjudge.core.errors import InputError
from pocketjudge.core.judge import Judge, Mode, Usage
from pocketjudge.core.prompt import PROMPT_VERSION
from pocketjudge.core.readiness import check_rubrics
from pocketjudge.core.result import Result, Verdict
from pocketjudge.core.rubric import Rubric
from pocketjudge.core.scoring import broken_rules, criteria_by_rubric, score_case
from pocketjudge.core.setup import Setup
from pocketjudge.run.asking import Asker, Cache


class Grader:
    def __init__(self, setup: Setup, asker: Asker | None) -> None:
        self.setup = setup
        self._asker = asker
        self._keys = [
            [key for key, criterion in keyed.items() if not criterion.metric]
            for keyed in criteria_by_rubric(setup.rubrics)
        ]

    @classmethod
    async def start(
        cls,
        rubrics: Sequence[Rubric],
        judge: Judge | None,
        mode: Mode | None = None,
        cache: Cache | None = None,
    ) -> "Grader":
        """Load the judge, unless code alone can grade these rubrics, and settle the mode."""
        check_rubrics(rubrics)
        if not any(rubric.judged for rubric in rubrics):
            return cls(
                Setup(rubrics=tuple(rubrics), judge=None, mode=None, prompt_version=PROMPT_VERSION), None
            )
        if judge is None:
            raise InputError("The rubric has criteria that need a judge, and none was given.")
        asker = await Asker.start(judge, mode, cache)
        return cls(
            Setup(rubrics=tuple(rubrics), judge=asker.info, mode=asker.mode, prompt_version=PROMPT_VERSION),
            asker,
        )

    @property
    def concurrency(self) -> int:
        return self._asker.judge.concurrency if self._asker else 1

    async def grade(self, case: Case) -> Result:
        rubrics = self.setup.rubrics
        broken = [broken_rules(rubric, case) for rubric in rubrics]
        verdicts: dict[str, Verdict | str] = {}
        usage = Usage()
        for rubric, keys, rules in zip(rubrics, self._keys, broken, strict=True):
            if self._asker and keys and not rules:
                answers, spent = await self._asker.ask(rubric, case)
                verdicts.update(zip(keys, answers, strict=True))
                usage += spent
        return score_case(case, rubrics, verdicts, usage, broken)
