"""What the page asks to have graded, and by whom."""

from collections import deque

from pocketjudge.browser.cases import CasesFile
from pocketjudge.browser.host import Host
from pocketjudge.browser.judges import Server, start_grader
from pocketjudge.browser.rubrics import Typed
from pocketjudge.core.calibration import Calibration
from pocketjudge.core.case import Case
from pocketjudge.core.judge import Mode
from pocketjudge.core.readiness import check_rubrics
from pocketjudge.core.rubric import Rubric
from pocketjudge.core.value import Value
from pocketjudge.judges.authors import Authors
from pocketjudge.run.grader import Grader


class Judging(Value, frozen=True, kw_only=True):
    rubrics: list[Typed]
    # None for the model in the tab.
    server: Server | None = None
    mode: Mode | None = None
    calibration: str | None = None

    def parsed(self) -> tuple[Rubric, ...]:
        rubrics = tuple(typed.rubric() for typed in self.rubrics)
        check_rubrics(rubrics)
        return rubrics

    async def grader(self, host: Host) -> Grader:
        calibration = Calibration.from_json(self.calibration) if self.calibration else None
        return await start_grader(host, self.parsed(), self.server, self.mode, calibration)


class Plan(Judging, frozen=True, kw_only=True):
    cases: CasesFile
    allow_self_grading: bool = False

    def refuse_self_grading(self, cases: list[Case], judge: str) -> None:
        if not self.allow_self_grading:
            authors = Authors()
            deque(authors.noting(cases), maxlen=0)
            authors.refuse_as_judge(judge, None, 'tick "Let a model grade its own outputs"')
