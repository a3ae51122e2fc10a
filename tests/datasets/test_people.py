"""One person is one rater: responses that are sent twice, and ids that are shared or spoilt."""

import pytest

from core.runtime.errors import InputError
from tests.datasets.study import (
    BY_RATER,
    FLUENCY,
    ITEMS,
    RATERS,
    RATINGS,
    TEXTS,
    answers,
    assert_has_the_texts,
    form,
    load,
    matrix,
)

PEOPLE = range(len(BY_RATER))


def pcibex(sendings):
    lines = ["# 13. sentence."]
    for received, who, count in sendings:
        start = f"{1700000000 + received},samehash,PennController"
        for i, rating in enumerate(BY_RATER[who][:count]):
            lines.append(f"{start},{i},0,main,NULL,Scale,s,Choice,{rating},{i + 9},{TEXTS[i]},NULL")
    return "\n".join(lines)


def test_results_that_were_sent_midway_count_once():
    sendings = [(2 * n + whole, n, 12 if whole else 8) for n in PEOPLE for whole in (0, 1)]
    assert_has_the_texts(load(pcibex(sendings)))


def test_a_run_that_was_saved_midway_counts_once():
    rows = [["trial_index", "time_elapsed", "trial_type", "stimulus", "response"]]
    for n in PEOPLE:
        run = [[i, 900 * i + n, "html-slider-response", TEXTS[i], BY_RATER[n][i]] for i, _ in ITEMS]
        rows += run[:5] + run
    assert_has_the_texts(load(rows))


def test_a_form_that_was_sent_twice_at_once_counts_once():
    rows = form(TEXTS, BY_RATER.__getitem__)
    assert_has_the_texts(load([*rows, rows[-1]]))


@pytest.mark.parametrize("heading", ["token", "Please enter your Prolific ID"])
def test_two_responses_with_one_code_are_asked_about(heading):
    rows = form([heading, *TEXTS], lambda n: [f"tk{n}x", *BY_RATER[n]])
    again = ["2024-05-02 09:00:00", "tk1x", *BY_RATER[4][::-1]]
    one, two = answers([*rows, again])
    assert_has_the_texts(one)
    assert two.ratings["rater"].nunique() == len(PEOPLE) + 1


def test_ids_that_a_spreadsheet_has_rounded_do_not_make_one_rater():
    rows = [["Respondent ID", "Collector ID", *TEXTS], *(["1.18E+11", 4, *r] for r in BY_RATER)]
    assert_has_the_texts(answers(rows)[1])


def gorilla(heading, parts):
    head = ["Event Index", "Participant Private ID", heading, "Trial Number", "Zone Type"]
    rows = [[*head, "Response", "display", "sentence"]]
    for n, part, given in parts:
        scale = "response_rating_scale_likert"
        rows += [[1, 70 + n, part, i, scale, given[i][n], "trial", TEXTS[i]] for i, _ in ITEMS]
    return rows


def test_a_repeat_in_gorilla_does_not_replace_the_first_pass():
    passes = [
        (n, f"repeat#{k}", given) for n in PEOPLE for k, given in enumerate((RATINGS, FLUENCY))
    ]
    assert_has_the_texts(answers(gorilla("Repeat Key", passes))[-1])


def test_two_tasks_with_raters_of_their_own_are_not_pooled():
    tasks = [(n, "Meaning", RATINGS) if n < 3 else (n, "Fluency", FLUENCY) for n in PEOPLE]
    assert matrix(answers(gorilla("Task Name", tasks))[0]) == sorted(row[:3] for row in RATINGS)


def test_a_field_that_was_renamed_midway_is_asked_about():
    rows = [["HITId", "WorkerId", "Input.sentence", "Answer.rating", "Answer.score"]]
    for n in PEOPLE:
        rows += [
            [i, f"W{n}", TEXTS[i], *[r[n], ""][:: 1 if n < 4 else -1]]
            for i, r in enumerate(RATINGS)
        ]
    assert [len(each.ratings) for each in answers(rows)] == [48, 24, 72]


def test_a_second_header_with_other_columns_is_named():
    first, second = (form(texts, BY_RATER.__getitem__) for texts in (TEXTS, TEXTS[::-1]))
    with pytest.raises(InputError, match="row 8 is a second header"):
        load(first + second)


def test_an_address_in_other_capitals_is_the_same_person():
    rows = form(["Email", *TEXTS], lambda n: [f"p{n}@example.org", *BY_RATER[n]])
    assert_has_the_texts(
        load([*rows, ["2024-05-02 09:00:00", "P1@example.org", *BY_RATER[4][::-1]]])
    )


def test_work_that_a_later_download_rejects_is_left_out():
    rows = [["AssignmentId", "WorkerId", "AssignmentStatus", "Input.sentence", "Answer.rating"]]
    for n in PEOPLE:
        rows += [[f"A{n}-{i}", f"W{n}", "Approved", TEXTS[i], RATINGS[i][n]] for i, _ in ITEMS]
    rows += [["A9-0", "W9", status, TEXTS[0], 1] for status in ("Submitted", "Rejected")]
    assert_has_the_texts(load(rows))


@pytest.mark.parametrize("nobody", ["anonymous", "Anónimo", "N/A"])
@pytest.mark.parametrize("unsigned", [2, 3, 5])
def test_those_who_did_not_sign_in_are_not_one_rater(nobody, unsigned):
    rows = [["Id", "Start time", "Completion time", "Email", "Name", *TEXTS]]
    for n, name in enumerate(RATERS):
        who = [nobody, ""] if n < unsigned else [f"{name}@example.org", name]
        rows.append([n + 1, f"4/1{n}/25 9:10", f"4/1{n}/25 9:15", *who, *BY_RATER[n]])
    assert_has_the_texts(load(rows))


def test_two_respondents_with_one_name_may_be_two_people():
    names = ["Ana", *RATERS[:-1]]
    one, two = answers(form(["Name", *TEXTS], lambda n: [names[n], *BY_RATER[n]]))
    assert one.ratings["rater"].nunique() == len(RATERS) - 1
    assert_has_the_texts(two)


def ibex_with_a_form(people):
    lines = []
    for run, n in enumerate(people):
        start = f"{1500000000 + run},hash{run}"
        lines += [f"{start},Form,0,0,intro,NULL,{cells}" for cells in (f"worker_id,W{n}", "age,30")]
        for i, _ in ITEMS:
            trial = f"{start},AcceptabilityJudgment,{i + 1},0,main,NULL"
            lines += [f"{trial},{TEXTS[i]}", f"{trial},NULL,{BY_RATER[n][i]},NULL,900"]
    return "\n".join(lines)


def jspsych_with_a_form(people):
    rows = [["trial_index", "trial_type", "stimulus", "response"]]
    for n in people:
        rows.append([0, "survey-text", "", f'{{"prolificID": "W{n}", "age": "30"}}'])
        rows += ([i + 1, "html-slider-response", TEXTS[i], BY_RATER[n][i]] for i, _ in ITEMS)
    return rows


@pytest.mark.parametrize("export", [ibex_with_a_form, jspsych_with_a_form])
def test_an_id_that_was_typed_in_two_runs_is_asked_about(export):
    assert_has_the_texts(load(export(PEOPLE)))
    one, two = answers(export([*PEOPLE, 2]))
    assert_has_the_texts(one)
    assert two.ratings["rater"].nunique() == len(PEOPLE) + 1


def test_results_that_were_sent_again_to_the_millisecond_count_once():
    rows = [["trial_index", "time_elapsed", "trial_type", "stimulus", "response"]]
    for n in [*PEOPLE, PEOPLE[-1]]:
        kind = "html-slider-response"
        rows += ([i, 900 * i + i**2 + n, kind, TEXTS[i], BY_RATER[n][i]] for i, _ in ITEMS)
    assert_has_the_texts(load(rows))


def test_a_test_run_is_asked_about():
    rows = form(["Name", *TEXTS], lambda n: [RATERS[n], *BY_RATER[n]])
    assert_has_the_texts(answers([*rows, ["2024-05-02 09:00:00", "Proba 2", *[1] * 12]])[0])


def test_an_id_that_was_logged_in_two_runs_is_asked_about():
    rows = [["subject", "trial_index", "trial_type", "stimulus", "response"]]
    for n, given in [*enumerate(BY_RATER), (2, BY_RATER[4][::-1])]:
        rows += ([f"s{n}", i, "html-slider-response", TEXTS[i], given[i]] for i, _ in ITEMS)
    one, two = answers(rows)
    assert_has_the_texts(one)
    assert len(two.ratings) == len(rows) - 1


def test_a_run_that_was_saved_twice_leaves_the_raters_their_ids():
    rows = [["subject", "trial_index", "time_elapsed", "trial_type", "stimulus", "response"]]
    for n, count in [(0, 5), *((n, 12) for n in PEOPLE)]:
        kind, given = "html-slider-response", BY_RATER[n][:count]
        rows += ([RATERS[n], i, 900 * i, kind, TEXTS[i], rating] for i, rating in enumerate(given))
    dataset = load(rows)
    assert_has_the_texts(dataset)
    assert set(dataset.ratings["rater"]) == set(RATERS)
