"""Files whose headings give little help, so that the values must tell what a column is."""

import random

import pytest

from core.datasets.questions import AmbiguousError
from tests.datasets.study import (
    BY_RATER,
    FLUENCY,
    ITEMS,
    RATERS,
    RATINGS,
    SIDES,
    TEXTS,
    TRIALS,
    answers,
    assert_has_the_texts,
    assert_is_the_study,
    form,
    load,
    matrix,
    outcomes,
)

MEANS = [round(sum(own) / len(own), 2) for own in RATINGS]
WORDS = [(f"{'abcdefghijkl'[i]}word", f"{'mnopqrstuvwx'[i]}word") for i, _ in ITEMS]


@pytest.mark.parametrize(
    "columns",
    [
        {"Menor": min, "Maior": max, "Típica": lambda own: sorted(own)[2]},
        {"Nivel": lambda own: 1 + sum(own) % 3, "Letras": lambda own: 3 + own[0] * own[2] % 5},
    ],
)
def test_columns_beside_an_unnamed_mean_are_not_silently_raters(columns):
    rows = [[TEXTS[i], MEANS[i], *(f(RATINGS[i]) for f in columns.values())] for i, _ in ITEMS]
    with pytest.raises(AmbiguousError):
        load(table := [["sentence", "Global", *columns], *rows])
    assert MEANS in [list(dataset.means.values()) for dataset in outcomes(table)]


@pytest.mark.parametrize(
    "made", [lambda own: round(sum(own) / 6), lambda own: 1 + 3 * (own[0] > 2) + 3 * (own[1] > 5)]
)
def test_a_rounded_mean_or_a_planned_level_beside_names_is_asked_about(made):
    draw = random.Random(5)
    centres = [draw.uniform(1, 7) for _ in range(16)]
    given = [[min(7, max(1, round(draw.gauss(c, 1.1)))) for _ in RATERS] for c in centres]
    rows = [[f"We saw {n}.", f"We met {n}.", *own, made(own)] for n, own in enumerate(given)]
    assert matrix(answers([["sentence_a", "sentence_b", *RATERS, "Gil"], *rows])[0]) == sorted(
        given
    )


def test_a_time_in_words_is_a_tense():
    rows = [
        [f"{who}{half}", i // 2, ["pres", "pas"][i % 2], x]
        for i, _, _, who, x in TRIALS
        for half in [(i // 2 + i) % 2]
    ]
    assert len(load([["rater", "item", "Tiempo", "rating"], *rows]).pairs) == len(SIDES)


def test_numbers_on_which_nobody_agrees_are_not_silently_the_rating():
    draw = random.Random(1)
    rows = [[TEXTS[i], who, draw.randint(20, 90)] for i, _, _, who, _ in TRIALS]
    with pytest.raises(AmbiguousError, match="which column holds the ratings"):
        load([["texto", "anotador", "xyz"], *rows])


def test_a_list_that_goes_round_is_not_silently_the_only_rater():
    with pytest.raises(AmbiguousError, match="go round in turn"):
        load([["sentence_a", "sentence_b", "lst"], *([*s, 1 + i % 4] for i, s in ITEMS)])


def test_a_question_after_all_the_trials_is_asked_about():
    rows = [[who, TEXTS[i], x] for i, _, _, who, x in TRIALS]
    rows += [[who, "How tiring was it?", 2 + n % 3] for n, who in enumerate(RATERS)]
    assert_has_the_texts(answers([["rater", "stimulus", "response"], *rows])[0])


def test_two_columns_of_words_in_either_order_are_the_pair():
    rows = [[who, *WORDS[i][:: 1 if who < "D" else -1], x] for i, _, _, who, x in TRIALS]
    assert_is_the_study(load([["rater", "izq", "der", "rating"], *rows]), sentences=False)


def test_words_that_come_again_with_a_number_are_a_second_task():
    head = [a + again for again in ("", ".1") for a, _ in WORDS]
    first, second, _ = answers(form(head, lambda n: [*BY_RATER[n], *(own[n] for own in FLUENCY)]))
    assert (matrix(first), matrix(second)) == (sorted(RATINGS), sorted(FLUENCY))


@pytest.mark.parametrize(
    "text", ["The instructions were easy to follow.", "Indique o seu à-vontade com a gramática."]
)
def test_a_statement_about_the_task_at_an_end_is_asked_about(text):
    assert_has_the_texts(answers(form([*TEXTS, text], lambda n: [*BY_RATER[n], 1 + n % 4]))[0])


def test_a_statement_about_a_native_speaker_among_the_items_is_one():
    texts = [*TEXTS[:5], "The native speaker finished the course.", *TEXTS[6:]]
    assert_is_the_study(load(form(texts, BY_RATER.__getitem__)), sentences=False)


def test_raters_who_answer_in_words_are_asked_for_their_numbers():
    scale = ["Péssima", "Fraca", "Razoável", "Boa", "Ótima"]
    rows = [
        ["frase", *RATERS],
        *([TEXTS[i], *(scale[x - 1] for x in RATINGS[i])] for i, _ in ITEMS),
    ]
    with pytest.raises(AmbiguousError) as question:
        load(rows)
    assert set(question.value.words) == set(scale)
    assert_has_the_texts(load(rows, labels={word: n for n, word in enumerate(scale, 1)}))
    assert load(rows, pairs_only=True).ratings.empty


def test_a_second_text_in_a_tools_export_is_not_silently_a_condition():
    rows = [[who, n, a, b, x] for n, (_, a, b, who, x) in enumerate(TRIALS)]
    assert_is_the_study(
        answers([["annotator", "annotation_id", "text", "rewrite", "sim"], *rows])[0]
    )


def test_a_time_with_two_levels_is_a_factor():
    rows = [[f"{w}{(i // 2 + i) % 2}", i // 2, 500 * (i % 2), x] for i, _, _, w, x in TRIALS]
    assert len(load([["rater", "item", "delay_ms", "rating"], *rows]).pairs) == len(SIDES)


@pytest.mark.parametrize(("codes", "step"), [((8, 9), 1), ((-7, -8), 1), ((-1, -1), 19)])
def test_codes_that_are_cut_off_from_the_scale_are_asked_about(codes, step):
    given = [[step * x + (step > 1) * n for n, x in enumerate(own)] for own in RATINGS]
    given[2][1], given[7][4] = codes
    rows = [[*pair, *own] for pair, own in zip(SIDES, given, strict=True)]
    without, _ = answers([["sentence_a", "sentence_b", *RATERS], *rows])
    assert len(without.ratings) == len(TRIALS) - 2


def test_a_mean_in_halves_is_no_rater():
    rows = [[*pair, *RATINGS[i], round(2 * MEANS[i]) / 2] for i, pair in ITEMS]
    assert_is_the_study(outcomes([["sentence_a", "sentence_b", *RATERS, "Aprox"], *rows])[0])


@pytest.mark.parametrize("cell", ["{:.2f} (0.99)", "{:.2f} ± 0.5"])
def test_a_mean_with_its_spread_in_one_cell_is_the_mean(cell):
    rows = [[text, 7 + i % 3, cell.format(MEANS[i])] for i, text in enumerate(TEXTS)]
    dataset = load([["Sentence", "Words", "Acceptability M (SD)"], *rows])
    assert list(dataset.means.values()) == MEANS


def test_an_item_that_is_worded_like_background_is_not_silently_dropped():
    texts = [*TEXTS[:5], "¿Cuántos años tiene el hijo de la jueza?", *TEXTS[6:]]
    assert sorted(RATINGS) in map(matrix, answers(form(texts, BY_RATER.__getitem__)))


def test_consent_that_everyone_gave_is_not_silently_an_item():
    rows = form(["I have read the sheet and wish to go on.", *TEXTS], lambda n: [1, *BY_RATER[n]])
    assert_has_the_texts(answers(rows)[0])


def test_the_ends_of_a_scale_are_no_pair():
    head = [*map(" | ".join, SIDES), "Your Galician (1 = beginner | 5 = native)"]
    assert_is_the_study(outcomes(form(head, lambda n: [*BY_RATER[n], 1 + n % 5]))[0])


def test_single_words_in_a_form_are_the_items_texts():
    words = [word for word, _ in WORDS]
    dataset = load(form(words, BY_RATER.__getitem__))
    assert [(pair.id, pair.a.text) for pair in dataset.pairs] == [(word, word) for word in words]


def test_a_further_answer_in_a_hit_is_no_item():
    numbered = [*(f"Input.sent{n}" for n in range(1, 13)), *(f"Answer.q{n}" for n in range(1, 14))]
    rows = [[who, *TEXTS, *own, 3] for who, own in zip(RATERS, BY_RATER, strict=True)]
    assert_has_the_texts(load([["WorkerId", *numbered], *rows]))


def test_a_rating_beside_two_numeric_conditions_needs_no_question():
    rows = [[*pair, 1 + i * i % 3, 1 + i % 5, MEANS[i]] for i, pair in ITEMS]
    dataset = load([["sentence_a", "sentence_b", "level", "frame", "rating"], *rows])
    assert list(dataset.means.values()) == MEANS


def test_lettered_factors_do_not_displace_named_raters():
    draw = random.Random(2)
    rows = [[*pair, *(draw.randint(1, 4) for _ in range(3)), *RATINGS[i]] for i, pair in ITEMS]
    read = outcomes([["sentence_a", "sentence_b", "F1", "F2", "F3", *RATERS], *rows])
    assert sorted(RATINGS) in map(matrix, read)


def test_a_label_among_sentences_is_no_item_though_a_sentence_follows_it():
    head = [*TEXTS, "Irmáns", "O questionário foi fácil."]
    assert_has_the_texts(outcomes(form(head, lambda n: [*BY_RATER[n], 1 + n % 3, 2 + n % 4]))[0])


def test_two_groups_means_are_asked_about():
    rows = [[TEXTS[i], MEANS[i], round(sum(FLUENCY[i]) / 6, 2)] for i, _ in ITEMS]
    young, old = answers([["frase", "media_novos", "media_maiores"], *rows])
    assert list(young.means.values()) == MEANS != list(old.means.values())


def test_a_slots_number_may_stand_inside_its_heading():
    inputs = [f"Input.sent_{n}_{side}" for n in range(1, 13) for side in "ab"]
    rows = [
        [who, *(s for pair in SIDES[n:] + SIDES[:n] for s in pair), *own[n:], *own[:n]]
        for n, (who, own) in enumerate(zip(RATERS, BY_RATER, strict=True))
    ]
    assert_is_the_study(
        load([["WorkerId", *inputs, *(f"Answer.q{n}" for n in range(1, 13))], *rows])
    )


def test_two_words_that_a_hit_shows_are_its_pair():
    rows = [[who, *WORDS[i], x] for i, _, _, who, x in TRIALS]
    dataset = load([["WorkerId", "Input.left", "Input.right", "Answer.Q1"], *rows])
    assert [(pair.a.text, pair.b.text) for pair in dataset.pairs] == WORDS


def test_a_code_before_a_sentence_is_not_its_partner():
    assert_has_the_texts(load([[f"s{i}", TEXTS[i], *RATINGS[i]] for i, _ in ITEMS]))


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize(
    "sentence",
    [
        "What year did the miller sell the cart?",
        "¿Qué edad tiene tu gato?",
        "Why did the native speaker leave?",
        "How many years did the war last?",
        "The native speaker left early.",
    ],
)
def test_a_word_in_a_sentence_at_either_end_does_not_drop_it(sentence, first):
    texts = [sentence, *TEXTS[1:]] if first else [*TEXTS[:-1], sentence]
    read = outcomes(form(texts, BY_RATER.__getitem__))
    assert len(TEXTS) in [len(dataset.pairs) for dataset in read]


def test_counts_of_votes_give_way_to_their_mean_even_where_one_column_is_unlike_the_rest():
    rows = [["sentence_a", "sentence_b", "n1", "n2", "n3", "n4", "n5", "mean"]]
    for i, sides in ITEMS:
        votes = [41 - 2 * i, 0, 0, 2 * i, 0] if i % 2 else [41 - 2 * i, 0, i, 0, i]
        rows.append([*sides, *votes, round(sum(n * v for n, v in enumerate(votes, 1)) / 41, 2)])
    assert list(answers(rows)[0].mean_ratings()) == [row[-1] for row in rows[1:]]
