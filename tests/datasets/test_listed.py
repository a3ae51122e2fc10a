"""Ratings in lists or marks, and options that work as they are printed."""

import shlex

import pytest

from core.datasets import AmbiguousError, parse_where
from core.runtime.errors import InputError
from tests.datasets.study import (
    BY_RATER,
    FLUENCY,
    ITEMS,
    LABELS,
    RATINGS,
    SIDES,
    TEXTS,
    TRIALS,
    WORDS,
    answers,
    assert_has_the_texts,
    assert_is_the_study,
    form,
    load,
    matrix,
)

HEAD = ["sentence_a", "sentence_b"]


@pytest.mark.parametrize("heading", ["ratings", "rating", "scores"])
def test_two_listed_ratings_are_not_taken_for_decimals(heading):
    rows = [[*HEAD, heading], *([*s, "{},{}".format(*RATINGS[i])] for i, s in ITEMS)]
    listed, means = answers(rows)
    assert matrix(listed) == sorted(row[:2] for row in RATINGS)
    assert means.mean_ratings() == pytest.approx([row[0] + row[1] / 10 for row in RATINGS])


def test_means_with_one_decimal_after_a_comma_raise_no_question():
    means = [round(sum(row) / len(row), 1) for row in RATINGS]
    rows = [[*HEAD, "rating"], *([*s, str(means[i]).replace(".", ",")] for i, s in ITEMS)]
    assert load(rows).mean_ratings() == pytest.approx(means)


@pytest.mark.parametrize("gap", [";", ", ", " | "])
def test_listed_words_are_asked_for_their_numbers(gap):
    cells = [gap.join(WORDS[rating - 1] for rating in row) for row in RATINGS]
    rows = [[*HEAD, "ratings"], *([*s, cells[i]] for i, s in ITEMS)]
    with pytest.raises(AmbiguousError) as question:
        load(rows)
    assert set(question.value.words) == set(WORDS)
    assert_is_the_study(load(rows, labels={word.lower(): n for word, n in LABELS.items()}))


def test_a_first_pair_with_a_list_or_a_word_is_no_header():
    assert_is_the_study(answers([[",".join(map(str, RATINGS[i])), *s] for i, s in ITEMS])[0])
    rows = [[WORDS[i % 5], *s] for i, s in ITEMS]
    columns = {1: "rating", 2: "sentence_a", 3: "sentence_b"}
    means = load(rows, labels=LABELS, columns=columns).mean_ratings()
    assert list(means) == [i % 5 + 1 for i, _ in ITEMS]


def test_minus_beside_plus_is_a_point_of_the_scale():
    marks = {"--": 1, "-": 2, "0": 3, "+": 4, "++": 5}
    rows = [[*HEAD, "rater", "rating"], *([a, b, w, [*marks][r - 1]] for _, a, b, w, r in TRIALS)]
    for labels, unknown in (({}, {"--", "-", "+", "++"}), ({"+": 4, "++": 5}, {"--", "-"})):
        with pytest.raises(AmbiguousError) as question:
            load(rows, labels=labels)
        assert set(question.value.words) == unknown
    assert_is_the_study(load(rows, labels=marks))


def test_a_word_cannot_have_two_numbers():
    with pytest.raises(InputError, match="“no” has two numbers"):
        load([HEAD, *SIDES], labels={"no": 1, "NO": 2})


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
