"""Tools' exports in which a trial's number, a screen or a slot does not name an item alone."""

import json

import pytest

from tests.datasets.study import (
    BY_RATER,
    FLUENCY,
    ITEMS,
    RATINGS,
    SIDES,
    TEXTS,
    answers,
    assert_has_the_texts,
    assert_is_the_study,
    form,
    load,
    matrix,
    outcomes,
)

GORILLA = ["Event Index", "Participant Private ID", "Trial Number", "Zone Name", "Zone Type"]
JSPSYCH = ["trial_index", "subject", "trial_type"]
PEOPLE = range(len(BY_RATER))


def gorilla(trials):
    rows = (
        [1, 7000 + n, k, "Zone1", "response_rating_scale_likert", *rest] for n, k, *rest in trials
    )
    return [[*GORILLA, "Response", "display", "sentence"], *rows]


def test_gorilla_may_number_the_trials_anew_in_each_display():
    trials = (
        (n, i % 6, RATINGS[i][n], f"part{i // 6}", TEXTS[i]) for n in PEOPLE for i, _ in ITEMS
    )
    assert_has_the_texts(load(gorilla(trials)))


def test_two_displays_of_the_same_sentences_are_two_tasks():
    tasks = {"meaning": RATINGS, "fluency": FLUENCY}
    trials = ((n, i, tasks[t][i][n], t, TEXTS[i]) for n in PEOPLE for t in tasks for i, _ in ITEMS)
    assert [*map(matrix, answers(gorilla(trials))[:2])] == [sorted(RATINGS), sorted(FLUENCY)]


@pytest.mark.parametrize("question", ["What is your gender?", "¿Cuántos años tiene?"])
def test_a_question_to_the_rater_before_the_items_is_asked_about(question):
    rows = [[*JSPSYCH, "stimulus", "response"]]
    for n in PEOPLE:
        screens = [(question, n % 4), *zip(TEXTS, BY_RATER[n], strict=True)]
        rows += [[k, f"s{n}", "html-slider-response", *each] for k, each in enumerate(screens)]
    assert_has_the_texts(answers(rows)[0])


def test_two_pages_of_numbered_questions_can_be_read_as_one_list():
    rows = [[*JSPSYCH, "response"]]
    for n in PEOPLE:
        pages = ({f"Q{q}": BY_RATER[n][6 * page + q] - 1 for q in range(6)} for page in (0, 1))
        rows += [[k, f"s{n}", "survey-likert", json.dumps(page)] for k, page in enumerate(pages)]
    assert sorted(RATINGS) in map(matrix, outcomes(rows))


def test_two_pairs_in_a_hit_are_two_items():
    inputs = [f"Input.s{slot}{side}" for slot in (1, 2) for side in "ab"]
    rows = [["HITId", "WorkerId", *inputs, "Answer.sim1", "Answer.sim2"]]
    for n in PEOPLE:
        rows += [
            [i, f"W{n}", *SIDES[i], *SIDES[i + 1], *BY_RATER[n][i : i + 2]] for i in range(0, 12, 2)
        ]
    assert_is_the_study(load(rows))


def test_two_outputs_of_one_source_are_two_items():
    inputs = ["Input.source", "Input.output1", "Input.output2"]
    rows = [["HITId", "WorkerId", *inputs, "Answer.score1", "Answer.score2"]]
    for n in PEOPLE:
        rows += [
            [i, f"W{n}", SIDES[i][0], *TEXTS[i : i + 2], *BY_RATER[n][i : i + 2]]
            for i in range(0, 12, 2)
        ]
    assert_is_the_study(load(rows), sentences=False)


def test_branches_that_share_every_sentence_can_be_one_list():
    blank = [""] * len(TEXTS)
    rows = form(TEXTS * 2, lambda n: BY_RATER[n] + blank if n % 2 else blank + BY_RATER[n])
    together = answers(rows)[-1]
    assert list(together.mean_ratings()) == pytest.approx([sum(row) / 6 for row in RATINGS])


@pytest.mark.parametrize("screen", ["<p>Trial {0} of 12</p><p>{1}</p>", "<p>{1}</p><p>{0}/12</p>"])
def test_a_counter_on_the_screen_is_no_part_of_the_item(screen):
    rows = [[*JSPSYCH, "stimulus", "response"]]
    for n in PEOPLE:
        for k, i in enumerate([*range(n, 12), *range(n)]):
            rows.append(
                [k, f"s{n}", "html-slider-response", screen.format(k + 1, TEXTS[i]), RATINGS[i][n]]
            )
    assert_has_the_texts(load(rows))
