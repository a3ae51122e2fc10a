"""Ratings that are listed in a cell, or given as marks."""

import pytest

from core.datasets import AmbiguousError
from core.runtime.errors import InputError
from tests.datasets.study import (
    ITEMS,
    LABELS,
    RATINGS,
    SIDES,
    TRIALS,
    WORDS,
    answers,
    assert_is_the_study,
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
