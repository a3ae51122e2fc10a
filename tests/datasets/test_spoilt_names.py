"""Ids and sentences that a spreadsheet, or the joining of two files, has changed."""

import pytest

from core.datasets.questions import AmbiguousError
from tests.datasets.study import RATERS, TRIALS, answers, assert_is_the_study, load

LATE = RATERS[3:]


def long(item=lambda i, who: i, rater=lambda i, who: who):
    rows = ([rater(i, who), item(i, who), rating] for i, _, _, who, rating in TRIALS)
    return [["rater", "item", "rating"], *rows]


def rounded(i, who):
    return f"{[5.1, 5.2, 5.2, 6.3, 7.4, 8.5][RATERS.index(who)]}E+11"


SPOILT = {
    "dropped the last 0": long(item=lambda i, who: float(f"2.{i + 1}")),
    "rounded different ids": long(rater=rounded),
    "dragged one id": long(rater=lambda i, who: f"S{RATERS.index(who) + i * (who == 'Fiz')}"),
    "into the dates": long(
        item=lambda i, who: (
            f"2025-0{i // 2 + 1}-0{i % 2 + 1}" if who in LATE else f"{i // 2 + 1}/{i % 2 + 1}"
        )
    ),
    "no item in common": long(rater=lambda i, who: f"S{'0' * (i > 5)}{RATERS.index(who) + 1}"),
}


@pytest.mark.parametrize("cause", SPOILT)
def test_ids_that_may_be_spoilt_give_no_figure(cause):
    with pytest.raises(AmbiguousError, match=cause):
        load(SPOILT[cause], scale=(1, 5))
    assert len(answers(SPOILT[cause])) == 1


@pytest.mark.parametrize(
    "rows",
    [
        long(item=lambda i, who: f"{i // 4}.{i % 4}"),
        long(item=lambda i, who: f"2.{i + 1}"),
        long(item=lambda i, who: f"2025-01-{i + 1:02}"),
        long(rater=lambda i, who: f"{RATERS.index(who) + 1}.2E+11"),
        long(item=lambda i, who: f"pair_{i:03}" if who in LATE else f"pair{i}"),
    ],
)
def test_ids_that_still_tell_things_apart_are_read(rows):
    assert_is_the_study(load(rows), sentences=False)


def test_two_raters_with_like_codes_who_rated_the_same_items_stay_two():
    names = dict(zip(RATERS, ["S1", "S01", "S2", "S3", "S4", "S5"], strict=True))
    assert_is_the_study(load(long(rater=lambda i, who: names[who])), sentences=False)


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "mac-roman"])
def test_a_part_that_was_opened_in_another_encoding_has_the_same_items(encoding):
    garbled = "Raúl".encode().decode(encoding)
    rows = [["rater", "sentence_a", "sentence_b", "rating"]]
    for _, a, b, who, rating in TRIALS:
        rows.append([who, f"{a} {garbled if who in LATE else 'Raúl'} says so.", b, rating])
    dataset = load(rows)
    assert_is_the_study(dataset, sentences=False)
    assert all("Raúl" in pair.a.text for pair in dataset.pairs)


def test_words_that_differ_in_an_accented_letter_stay_apart():
    words = [f"{stem}{end}" for stem in ("av", "fal", "irm", "cant") for end in "óôã"]
    assert_is_the_study(load(long(item=lambda i, who: words[i])), sentences=False)
