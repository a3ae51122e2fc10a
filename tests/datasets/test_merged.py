"""Files that were merged, melted or corrected on their way, and files that only look so."""

import pytest

from core.runtime.errors import InputError
from tests.datasets.study import (
    BY_RATER,
    ITEMS,
    RATERS,
    RATINGS,
    TEXTS,
    TRIALS,
    answers,
    assert_has_the_texts,
    assert_is_the_study,
    load,
    outcomes,
)

HEAD = ["sentence_a", "sentence_b"]


def test_corrected_ratings_beside_the_first_are_asked_about():
    rows = [[a, b, who, 1 if i == 3 else rating, rating] for i, a, b, who, rating in TRIALS]
    assert_is_the_study(answers([[*HEAD, "rater", "rating", "rating_corrected"], *rows])[1])


def test_ratings_under_two_headings_can_be_joined():
    rows = [[a, b, who, *(r, "NA")[:: 1 if who < "D" else -1]] for _, a, b, who, r in TRIALS]
    assert_is_the_study(answers([[*HEAD, "rater", "rating.x", "rating.y"], *rows])[-1])


def test_a_column_that_a_merge_has_doubled_is_asked_about():
    rows = [[*s, *RATINGS[i], RATINGS[i][-1]] for i, s in ITEMS]
    assert_is_the_study(answers([[*HEAD, *RATERS[:-1], "Fiz_x", "Fiz_y"], *rows])[0])


def test_a_melted_fact_about_the_items_is_asked_about():
    rows = [row[1:] for row in TRIALS] + [[*s, "n_words", 3 + i % 3] for i, s in ITEMS]
    assert_is_the_study(answers([[*HEAD, "rater", "rating"], *rows])[0])


def test_a_surveys_flag_for_the_rows_to_keep_is_asked_about():
    rows = [[name, *own, "yes"] for name, own in zip(RATERS, BY_RATER, strict=True)]
    rows.append(["Xan", *BY_RATER[0][::-1], "no"])
    assert_has_the_texts(answers([["participant", *TEXTS, "keep"], *rows])[0])


def test_a_percentage_beside_plain_ratings_stays_a_condition():
    rows = [[*s, *RATINGS[i], f"{10 * sum(RATINGS[i]) // 3}%"] for i, s in ITEMS]
    dataset = load([[*HEAD, *RATERS, "word match"], *rows])
    assert_is_the_study(dataset)
    assert dataset.pairs[0].conditions == {"word match": rows[0][-1]}


def test_halves_after_a_comma_are_no_second_rating():
    means = [max(row) - 0.5 * (i % 2) for i, row in enumerate(RATINGS)]
    rows = [[*s, f"{means[i]:.1f}".replace(".", ",")] for i, s in ITEMS]
    assert load([[*HEAD, "ratings"], *rows]).mean_ratings() == pytest.approx(means)


def test_the_votes_behind_a_mean_opinion_score_are_no_rater():
    means = [round(sum(row) / 6, 2) for row in RATINGS]
    rows = [[text, 6 + i % 4, means[i]] for i, text in enumerate(TEXTS)]
    dataset = load([["Sentence", "Votes_Clarity", "MOS_Clarity"], *rows])
    assert dataset.mean_ratings() == pytest.approx(means)


def test_a_part_whose_scale_has_another_top_is_asked_about():
    rows = [["rater", "item", "rating", "out of"]]
    rows += ([who, i, rating, 5] for i, _, _, who, rating in TRIALS)
    rows += ([f"{who}na", i, rating + (rating > 3) * 2, 7] for i, _, _, who, rating in TRIALS)
    assert_is_the_study(answers(rows)[1], sentences=False)


def test_ratings_that_were_filled_in_with_a_mean_are_asked_about():
    rows = [["rater", "item", "rating", "filled"], *([w, i, r, 0] for i, _, _, w, r in TRIALS)]
    rows += (["Gael", i, round(sum(RATINGS[i]) / 6 + 0.01, 2), 1] for i, _ in ITEMS[:6])
    assert_is_the_study(answers(rows)[0], sentences=False)


def test_a_stacked_table_keeps_its_header():
    rows = [["level_0", "level_1", 0], *([f"{a} | {b}", w, r] for _, a, b, w, r in TRIALS)]
    assert_is_the_study(next(each for each in outcomes(rows) if len(each.ratings)))


@pytest.mark.parametrize("place", [0, 2, 5])
@pytest.mark.parametrize("shape", ["~{}", "maybe {}", "{0} or {0}+"])
def test_a_rater_who_writes_more_than_a_number_is_not_dropped(place, shape):
    rows = [["sentence_a", "sentence_b", *RATERS]]
    for i, sides in ITEMS:
        rows.append(
            [*sides, *(shape.format(r) if n == place else r for n, r in enumerate(RATINGS[i]))]
        )
    with pytest.raises(InputError, match=RATERS[place]):
        load(rows)


def test_rows_are_not_chosen_by_a_label_that_only_heads_its_group():
    rows = [["type", *HEAD, *RATERS]]
    rows += ([{0: "target", 8: "filler"}.get(i, ""), *sides, *RATINGS[i]] for i, sides in ITEMS)
    with pytest.raises(InputError, match="only in the first row of each group"):
        load(rows, where={"type": "target"})
