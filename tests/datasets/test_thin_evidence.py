"""Files in which the values alone show little: a few rows, or headings that mislead."""

import pytest

from tests.datasets.study import (
    BY_RATER,
    ITEMS,
    LABELS,
    RATERS,
    RATINGS,
    TEXTS,
    WORDS,
    answers,
    assert_has_the_texts,
    assert_is_the_study,
    form,
    load,
    matrix,
    outcomes,
)

HEAD = ["sentence_a", "sentence_b"]


def test_a_9_among_a_few_ratings_up_to_5_may_be_a_code():
    given = [[5, 5, 5], [1, 1, 9], [1, 2, 1], [3, 3, 3], [9, 4, 4], [3, 4, 5]]
    rows = [[*HEAD, "r1", "r2", "r3"], *([*s, *given[i]] for i, s in ITEMS[:6])]
    assert matrix(answers(rows)[0]) == sorted([r % 9 for r in row] for row in given)


def test_a_latin_square_of_three_items_is_not_pooled():
    rows = [[f"p{n}", i, (n + i) % 2, RATINGS[i][n]] for n in range(4) for i in (1, 2, 3)]
    assert len(answers([["subj", "item", "dist", "rating"], *rows])[0].pairs) == 6


def test_a_first_row_of_ratings_in_words_is_no_header():
    rows = [[*s, *(WORDS[rating - 1] for rating in RATINGS[i])] for i, s in ITEMS]
    assert_is_the_study(load(rows, labels=LABELS))


@pytest.mark.parametrize("written", ["{}%", "{} %", "({}) Major.", "({}) alike"])
def test_a_number_with_a_sign_or_a_label_is_a_rating(written):
    rows = [[*s, *map(written.format, RATINGS[i])] for i, s in ITEMS]
    assert_is_the_study(load([[*HEAD, *RATERS], *rows]))


def test_a_numbered_example_is_no_rating():
    rows = [[f"({i + 1}) {TEXTS[i]}", *RATINGS[i]] for i in range(8)]
    assert matrix(load([["example", *RATERS], *rows])) == sorted(RATINGS[:8])


@pytest.mark.parametrize("statement", ["Falo galego a diario.", "I speak English at home."])
def test_a_statement_about_speaking_is_not_silently_an_item(statement):
    rows = form([statement, *TEXTS], lambda n: [n % 5 + 1, *BY_RATER[n]])
    assert_has_the_texts(outcomes(rows)[0])


def wide(headings, cells_of):
    return [[*HEAD, *headings], *([*s, *cells_of(RATINGS[i])] for i, s in ITEMS)]


@pytest.mark.parametrize("names", ["K L M N O P", "JM MD ID SE AB CR", "Max Min Ana Bo Cy Di"])
def test_a_rater_is_not_dropped_for_initials(names):
    assert sorted(RATINGS) in map(matrix, outcomes(wide(names.split(), list)))


def test_one_heading_may_stand_over_all_the_raters():
    assert_is_the_study(load(wide(["Ratings", *[""] * 5, "Mean"], lambda r: [*r, sum(r) / 6])))
    assert_is_the_study(answers(wide(["rating"] * 6, list))[0])


def test_a_list_that_the_mean_does_not_come_from_is_asked_about():
    rows = wide(["heads", "mean"], lambda r: [f"[2, 3, {r[0]}, 5]", round(sum(r) / 6, 2)])
    assert answers(rows)[0].mean_ratings() == pytest.approx([row[-1] for row in rows[1:]])


def test_the_lowest_and_the_highest_rating_are_not_silently_two_raters():
    rows = wide([], lambda r: [round(sum(r) / 6, 2), min(r), max(r)])[1:]
    assert answers(rows)[0].mean_ratings() == pytest.approx([row[2] for row in rows])
