"""The options that a question offers give the reading that they promise."""

import shlex

import pytest

from core.datasets import AmbiguousError, parse_where
from tests.datasets.study import (
    BY_RATER,
    FLUENCY,
    ITEMS,
    RATINGS,
    TEXTS,
    answers,
    assert_has_the_texts,
    form,
    load,
    matrix,
)


def two_tasks(heading, first, second, *more):
    rows = [["item", "rater", "rating", heading]]
    for task, given in zip((first, second, *more), (RATINGS, FLUENCY, FLUENCY), strict=False):
        rows += [[f"i{i}", f"p{n}", r, task] for i, _ in ITEMS for n, r in enumerate(given[i])]
    return rows


def pasted(rows, *typed):
    """What each printed choice of rows gives, when it is added to what was typed."""
    with pytest.raises(AmbiguousError) as question:
        load(rows, where=parse_where(typed))
    printed = [a.flags() for a in question.value.alternatives if list(a.options) == ["where"]]
    assert not any("\n" in flags for flags in printed)
    added = (shlex.split(flags)[1::2] for flags in printed)
    return [matrix(load(rows, where=parse_where([*typed, *more]))) for more in added]


@pytest.mark.parametrize("heading", ["task", "task (1=meaning, 2=form)", "task: a=b", "the\ntask"])
@pytest.mark.parametrize("tasks", [(1, 2), ("how similar they are", "how well they are written")])
def test_each_task_can_be_chosen_as_printed(heading, tasks):
    assert pasted(two_tasks(heading, *tasks)) == [sorted(RATINGS), sorted(FLUENCY)]


def test_a_printed_choice_narrows_the_rows_already_chosen():
    rows = two_tasks("block", "1.0", "2.0", "3.0")
    assert pasted(rows, "block=1", "block=2") == [sorted(RATINGS), sorted(FLUENCY)]


def test_an_equals_sign_in_brackets_is_part_of_the_heading():
    assert parse_where(["task (1=meaning)=a=b"]) == {"task (1=meaning)": ["a=b"]}


@pytest.mark.parametrize("worded", ["{0} {1}", "{0} / {1}", "{1}_{0}", "{0}_{1}"])
def test_the_chosen_criterion_is_no_part_of_the_sentence(worded):
    head = [worded.format(text, c) for c in ("Naturalness", "Plausibility") for text in TEXTS]
    rows = form(head, lambda n: BY_RATER[n] + [row[n] for row in FLUENCY])
    assert_has_the_texts(answers(rows)[0])


def test_scores_of_systems_on_segments_are_offered_as_items():
    rows = [[f"system {i % 3}", i // 3, sum(RATINGS[i]) / 6] for i, _ in ITEMS]
    means = [each.mean_ratings() for each in answers([["system", "seg_id", "avg_score"], *rows])]
    assert [row[2] for row in rows] in [list(each) for each in means]
