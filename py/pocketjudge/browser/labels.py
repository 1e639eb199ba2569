"""A person's labels. They go into the run, and the page also keeps them apart, to follow their cases."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from pocketjudge.browser.host import Host
from pocketjudge.browser.open_run import OpenRun, RunPath, population
from pocketjudge.core.calibration import case_mark
from pocketjudge.core.case import Case, Drawn, HumanLabel
from pocketjudge.core.errors import InputError
from pocketjudge.core.labels import human_label, label_score, read_label
from pocketjudge.core.rubric import Criterion, Rubric, keyed_criteria
from pocketjudge.core.value import Value
from pocketjudge.trust.human import label_scale


class Given(Value, frozen=True):
    """One label, as the browser stores it. It holds none of the case's text."""

    mark: str
    rubric: str
    criterion: str
    scale: str
    # None once it has been taken back.
    label: HumanLabel | None


class Draw(Value, frozen=True):
    """How a case came to be labelled, and the set of cases that it was drawn from."""

    mark: str
    drawn: Drawn | None
    among: str


class Stored(Value, frozen=True):
    labels: list[Given]
    draws: list[Draw]


class Labelling(RunPath, frozen=True):
    position: int
    # By criterion key, as typed. None takes a label back.
    labels: dict[str, str | None]
    drawn: Drawn | None


async def give(request: Labelling, host: Host) -> Stored:
    run = request.open()
    case = run.file.row(request.position).case
    human = dict(case.human)
    for key, typed in request.labels.items():
        if (label := read_label(typed)) is None:
            human.pop(key, None)
        elif label_score(label, run.criteria[key]) is None:
            raise InputError(f'"{typed}" is not a label for {key}.')
        else:
            human[key] = label
    case = replace(case, human=human, drawn=request.drawn)
    run.file.record_case(request.position, case)
    run.update(run.file.row(request.position))
    labels = [one for key, one in _given(run, case).items() if key in request.labels]
    return Stored(labels, [Draw(case_mark(case), case.drawn, run.population)])


async def in_run(request: RunPath, host: Host) -> Stored:
    """The labels of a run's spot checks, for a run that was made elsewhere."""
    run = request.open()
    drawn = [row.case for row in run.file.rows() if row.case.drawn]
    return Stored(
        [one for case in drawn for one in _given(run, case).values() if one.label is not None],
        [Draw(case_mark(case), case.drawn, run.population) for case in drawn],
    )


def _given(run: OpenRun, case: Case) -> dict[str, Given]:
    mark = case_mark(case)
    return {
        key: Given(mark, rubric.name, one.name, label_scale(one), human_label(case, key, one))
        for key, (rubric, one) in keyed_criteria(run.file.setup.rubrics).items()
    }


def with_labels(cases: Sequence[Case], rubrics: Sequence[Rubric], stored: Stored) -> Sequence[Case]:
    """Give each case the labels that it had before, for criteria of the same name and scale."""
    draws = {draw.mark: draw for draw in stored.draws}
    if not draws:
        return cases
    given: dict[str, list[Given]] = defaultdict(list)
    for one in stored.labels:
        given[one.mark].append(one)
    marks = [case_mark(case) for case in cases]
    among, keyed = population(marks), keyed_criteria(rubrics)

    def labelled(case: Case, mark: str) -> Case:
        # Only one copy of a case takes the labels, or one label would count many times.
        if (draw := draws.pop(mark, None)) is None:
            return case
        found = {key: _match(given[mark], key, *pair) for key, pair in keyed.items()}
        # Cases taken from a run come with their labels, and a 1 out of 5 must not turn into a yes.
        kept = {
            key: label
            for key, label in case.human.items()
            if key not in keyed or not _is_of_another_scale(label, given[mark], keyed[key][1])
        }
        case = replace(case, human=kept | {key: one for key, one in found.items() if one is not None})
        # A random draw from other cases is no random draw from these.
        holds = case.human and (draw.drawn == "uncertain" or draw.among == among)
        return replace(case, drawn=draw.drawn) if holds and draw.drawn else case

    return [labelled(case, mark) for case, mark in zip(cases, marks, strict=True)]


def _is_of_another_scale(label: HumanLabel, given: list[Given], criterion: Criterion) -> bool:
    return any(
        (one.criterion, one.label) == (criterion.name, label) and one.scale != label_scale(criterion)
        for one in given
    )


def _match(given: list[Given], key: str, rubric: Rubric, criterion: Criterion) -> HumanLabel | None:
    alike = [one for one in given if (one.criterion, one.scale) == (criterion.name, label_scale(criterion))]
    own = [one for one in alike if one.rubric == rubric.name]
    # A rubric may have been renamed, but two rubrics of one run do not share labels.
    labels = {one.label for one in own or (alike if key == criterion.name else [])}
    return labels.pop() if len(labels) == 1 else None
