"""The rubric form and the text, kept in step."""

import pytest
import tomlkit

from page_requests import ask
from pocketjudge.browser.rubric_data import data_of
from pocketjudge.core.rubric_reader import parse_rubric
from pocketjudge.files.rubrics import builtin_names, builtin_source
from pocketjudge.files.samples import SAMPLE_RUBRIC

SAMPLE = SAMPLE_RUBRIC.read_text(encoding="utf-8")


def edit(text, action="set", **change):
    return ask("forms.edit", text=text, action=action, **change)


def comments(text):
    return [line for line in text.splitlines() if line.startswith("#")]


@pytest.mark.parametrize(
    "source", [SAMPLE, *map(builtin_source, builtin_names())], ids=lambda text: text[8:20]
)
def test_a_rubric_survives_being_written_out(source):
    rubric = parse_rubric(source)
    assert parse_rubric(tomlkit.dumps(data_of(rubric))) == rubric


@pytest.mark.parametrize("name", ["correctness", "preference", "harmfulness"])
def test_setting_each_field_to_its_own_value_changes_nothing(name):
    text = builtin_source(name)
    form = ask("rubrics.outline", text=text)["form"]
    places = [({}, form["top"])] + [
        ({"section": section, "index": index}, fields)
        for section in ("criteria", "rules")
        for index, fields in enumerate(form[section])
    ]
    for place, fields in places:
        for field in fields:
            text = edit(text, **place, key=field["key"], value=field["value"])
    assert parse_rubric(text) == parse_rubric(builtin_source(name))


def test_edits_keep_comments_and_the_examples_labels():
    text = edit(SAMPLE, section="criteria", index=0, key="name", value="true")
    text = edit(text, section="criteria", index=1, key="threshold", value="4")
    text = edit(text, section="criteria", index=1, key="scores.2", value='Curt, as in "no".')
    text = edit(text, section="rules", key="kind.require", value="forbid")
    rubric = parse_rubric(text)
    assert rubric.examples[0].human == {"true": True, "polite": 5}
    assert (rubric.criteria[1].threshold, rubric.criteria[1].scores["2"]) == (4, 'Curt, as in "no".')
    assert rubric.rules[0].describe() == 'must not contain "Acme Inc." in the first sentence'

    text = edit(edit(text, "remove", section="criteria", index=1), "remove", section="rules")
    rubric = parse_rubric(text)
    assert ([one.name for one in rubric.criteria], rubric.rules) == (["true"], ())
    assert comments(text) == comments(SAMPLE)


@pytest.mark.parametrize(
    "start", ["Is it true?", 'criteria = ["Is it true?"]', '[[criteria]]\nquestion = "Is it true?"']
)
def test_any_way_of_writing_a_rubric_takes_edits(start):
    text = edit(edit(start, "add", section="rules", graded=True), "add", section="criteria")
    outline = ask("rubrics.outline", text=text)
    assert "needs a question" in outline["mistake"]
    assert len(outline["form"]["criteria"]) == 2

    text = edit(text, section="criteria", index=1, key="question", value="Is it short?")
    text = edit(text, section="criteria", index=0, key="question", value="Is it really true?")
    text = edit(text, section="rules", key="kind.require", value="max_words")
    text = edit(text, section="rules", key="max_words", value="30")
    rubric = parse_rubric(edit(text, key="instructions", value='One "line"\nand\\another'))
    assert [one.question for one in rubric.criteria] == ["Is it really true?", "Is it short?"]
    assert rubric.criteria[0].name == "is_it_true", "labels go by the name, so a new question must keep it"
    assert rubric.criteria[1].name == "is_it_short"
    assert (rubric.rules[0].value, rubric.instructions) == (30, 'One "line"\nand\\another')


def test_a_blank_rubric_has_a_form_and_broken_toml_has_a_line():
    blank = ask("rubrics.outline", text="")
    assert (blank["mistake"], blank["form"]["criteria"]) == (None, [])
    broken = ask("rubrics.outline", text='name = "a"\nscale = binary')
    assert (broken["form"], broken["line"]) == (None, 2)
