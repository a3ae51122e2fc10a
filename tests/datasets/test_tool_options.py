"""What the tools' less usual options write."""

import json

import pytest

from core.datasets.reader import read_dataset
from core.runtime.errors import InputError
from tests.datasets.files import text
from tests.datasets.study import (
    BY_RATER,
    ITEMS,
    LABELS,
    RATERS,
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
    outcomes,
)
from tests.datasets.test_tools import JOINED, PEOPLE, WHEN, gorilla, qualtrics, qualtrics_of, turk

SENTENCES = [a for a, _ in SIDES[::2]] + [b for _, b in SIDES[1::2]]
CODES = [f"Q{i + 1}" for i, _ in ITEMS]
OWN_CODES = ["id", "submitdate", "lastpage", "startlanguage", "seed"]
OWN_TEXTS = ["Response ID", "Date submitted", "Last page", "Start language", "Seed"]
GRID = [f"How alike? [{pair}]" for pair in JOINED]


def sheet(cell):
    return [["subject", *CODES], *([who, *map(cell, BY_RATER[n])] for n, who in PEOPLE)]


def lime(headings, code="{}"):
    own = ([n + 1, WHEN, 3 - n % 2, "de", 881234567 + n] for n, _ in PEOPLE)
    return [headings, *([*o, *map(code.format, r)] for o, r in zip(own, BY_RATER, strict=True))]


def ibex(controller, lines):
    return "\n".join(
        f"1741000000,{RATERS.index(who):032x},{controller},{i + 3},0,test,NULL,{line}"
        for i, a, b, who, rating in TRIALS
        for line in lines(a, b, rating)
    )


BOTH = [f"{c}. {t}" for c, t in zip(OWN_CODES + CODES, OWN_TEXTS + GRID, strict=True)]
KEYS, *RESPONSES = lime(OWN_CODES + GRID)
STUDIES = {
    "LimeSurvey with codes and text": lime(BOTH, "AO0{}"),
    "LimeSurvey with underscores": lime([h.replace(" ", "_") for h in OWN_TEXTS + GRID], "L00{}"),
    "LimeSurvey in German": lime(["Antwort", "Datum", "Seite", "Sprache", "Startwert", *GRID]),
    "JSON with each row under its id": json.dumps(
        {"responses": [{row[0]: dict(zip(KEYS, row, strict=True))} for row in RESPONSES]}
    ),
    "Ibex with a tab": ibex(
        "AcceptabilityJudgment", lambda a, b, r: [f"{a}%0A%09{b}", f"Alike?,{r},NULL,900"]
    ),
    "jsPsych's timeline variables": json.dumps(
        [
            {"trial_type": "survey-likert", "trial_index": i, "subject": who}
            | {"response": {"Q0": r - 1}, "timeline_variables": {"s1": a, "s2": b}}
            for i, a, b, who, r in TRIALS
        ]
    ),
    "Turk with an earlier rating": turk(
        ["Input.s1", "Input.s2", "Input.rating", "Answer.q1"],
        lambda i, n: [*SIDES[i], 1 + i % 5, RATINGS[i][n]],
        range(12),
    ),
    "Qualtrics with synthetic responses": qualtrics(0, [256]),
    "a choice in a list of one": json.dumps(
        [
            {"s1": a, "s2": b, "options": [{"id": 1}, {"id": 2}], "accept": [r]}
            | {"answer": "accept", "annotator": who}
            for _, a, b, who, r in TRIALS
        ]
    ),
    "a sheet with a row of sentences": [sheet(str)[0], ["", *JOINED], *sheet(str)[1:]],
}
UNWORDED = {
    "Ibex's slider": ibex("Scale", lambda a, b, r: [f"undefined,1.00,5.00,{r}.00"]),
    "Ibex with quotation marks": ibex(
        "AcceptabilityJudgment", lambda a, b, r: [f'"{a}" she said', f"NULL,{r},NULL,900"]
    ),
    "Gorilla's short form": [
        [
            "Participant Private ID",
            "Task Version",
            *(q + e for q in CODES for e in ("", "-quantised")),
        ],
        *([9000 + n, 2, *(x for r in BY_RATER[n] for x in (r, 6 - r))] for n, _ in PEOPLE),
        ["", "END OF FILE"],
    ],
    "a sheet over its M and SD": [
        *sheet(str),
        ["M", *(round(sum(row) / len(row), 2) for row in RATINGS)],
        ["SD", *[0.61] * len(RATINGS)],
    ],
}


@pytest.mark.parametrize("shape", STUDIES | UNWORDED)
def test_a_shape_is_read_as_the_study(shape):
    assert_is_the_study(load((STUDIES | UNWORDED)[shape]), sentences=shape in STUDIES)


@pytest.mark.parametrize("shape", ["Gorilla's short form", "a sheet with a row of sentences"])
def test_the_raters_column_may_come_last(shape):
    rows = (STUDIES | UNWORDED)[shape][:8]
    moved = [[*row[1:], row[0]] for row in rows if len(row) == len(rows[0])]
    assert matrix(load(moved)) == sorted(RATINGS)


def test_sentences_that_an_export_cut_short_are_not_given_to_models():
    dataset = load(lime(OWN_TEXTS + [f"How alike? [{s[:18]}.. ]" for s in SENTENCES]))
    assert matrix(dataset) == sorted(RATINGS)
    assert not any(pair.a.text for pair in dataset.pairs)


def test_jspsych_trials_that_name_no_item_are_refused():
    trials = [
        {"trial_type": "survey-likert", "trial_index": i, "subject": who, "response": {"fit": r}}
        for i, _, _, who, r in TRIALS
    ]
    with pytest.raises(InputError, match="no column says which item"):
        load(json.dumps(trials))


def test_gorillas_rejected_participants_are_asked_about():
    head, *rows, _ = gorilla()
    others = [[row[0], 1, *row[2:], "rejected"] for row in rows[:36]]
    content = [[*head, "Participant Status"], *([*row, "complete"] for row in rows), *others]
    assert_is_the_study(answers(content)[0])


def test_durels_own_folders_give_the_sentences(tmp_path):
    uses = [["identifier", "context", "indexes_target_token"], ["u", "An arm.", "3:6"]]
    files = {
        "uses": [*uses, ["v", "Arm them.", "0:3"]],
        "judgments": [["identifier1", "identifier2", "annotator", "judgment"], ["u", "v", "A", 1]],
    }
    for folder, rows in files.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "arm.csv").write_text(text(rows, "\t"))
    [pair] = read_dataset(tmp_path / "judgments/arm.csv").pairs
    assert (pair.a.text, pair.a.span, pair.b.target) == ("An arm.", (3, 6), "Arm")


@pytest.mark.parametrize(
    ("question", "answer"),
    [("How sure are you?", 3), ("Confidence{}", 4), ("Was it about {}?", 1)],
)
def test_a_second_question_after_each_sentence_is_not_pooled_with_it(question, answer):
    asked = [each for n, s in enumerate(SENTENCES) for each in (s, question.format(n))]
    rows = ([WHEN, *(x for r in BY_RATER[n] for x in (r, answer + n % 2))] for n, _ in PEOPLE)
    assert matrix(answers([["Timestamp", *asked], *rows])[0]) == sorted(RATINGS)


def test_statements_about_oneself_are_asked_about():
    asked = ["Timestamp", "I read every day.", "I like grammar.", *SENTENCES]
    rows = ([WHEN, 1 + n % 5, 5 - n % 4, *BY_RATER[n]] for n, _ in PEOPLE)
    assert matrix(answers([asked, *rows])[0]) == sorted(RATINGS)


def test_qualtrics_codes_that_skip_are_asked_about():
    head, asked, *rows = qualtrics_of(
        CODES, SENTENCES, lambda n: [r + 3 * (r > 2) for r in BY_RATER[n]]
    )
    again = [[row[0], row[1] + copy, *row[2:]] for copy in "abc" for row in rows]
    renumbered, _ = answers([head, asked, *again])
    assert list(renumbered.mean_ratings()) == pytest.approx([sum(r) / len(r) for r in RATINGS])


def test_qualtrics_codes_that_start_late_are_asked_about():
    rows = qualtrics_of(CODES, SENTENCES, lambda n: [BY_RATER[n][0] + 20, *BY_RATER[n][1:]])
    assert matrix(answers(rows)[0]) == sorted(RATINGS[1:])


def test_turks_answers_may_be_headed_by_numbers_alone():
    content = turk([f"answer.{k}" for k in range(1, 13)], lambda _, n: BY_RATER[n], [0])
    assert_is_the_study(load(content), sentences=False)


@pytest.mark.parametrize("change", [(",", " , "), ("1741000000", "1.74E+09")])
def test_an_ibex_log_that_was_padded_or_saved_by_a_spreadsheet(change):
    assert_is_the_study(load(STUDIES["Ibex with a tab"].replace(*change)))


@pytest.mark.parametrize("is_first", [False, True])
def test_a_column_added_to_an_export_of_gorilla_counts(is_first):
    head, *rows, _ = gorilla()
    added = [["verb_type"], *([f"kind {SIDES.index(tuple(row[-2:])) % 2}"] for row in rows)]
    both = zip(added, [head, *rows], strict=True)
    dataset = load([new + row if is_first else row + new for new, row in both])
    assert_is_the_study(dataset)
    assert [pair.conditions["verb_type"] for pair in dataset.pairs] == ["kind 0", "kind 1"] * 6


def test_the_second_builders_questionnaire_is_read_by_its_wording():
    head = ["Participant Private ID", "Question", "Response Type", "Key", "Response", "Object Name"]
    rows = []
    for n, who in PEOPLE:
        rows += [[who, "", "info", "", "BEGIN", ""], [who, "Age", "response", "value", 20 + n, "a"]]
        rows.append([who, "Languages", "response", "German", n % 2, "l"])
        for i, pair in enumerate(JOINED):
            rows.append([who, pair, "response", "value", BY_RATER[n][i], f"s{i}"])
            rows.append([who, pair, "response", "quantised", 6 - BY_RATER[n][i], f"s{i}"])
    assert_is_the_study(load([head, *rows]))


def test_ibexs_fillers_count_though_they_have_no_group_and_no_sentence():
    rows = []
    for i, _, _, who, x in TRIALS:
        kind = ["target", i] if i < 8 else ["filler", "NULL"]
        start = [1700000000 + RATERS.index(who), f"hash{who}", "AcceptabilityJudgment", i, 0, *kind]
        rows += [[*start, "undefined"], [*start, "NULL", x, "NULL", 900]]
    assert_is_the_study(load(rows), sentences=False)


def test_a_form_may_rate_the_word_for_a_rater():
    words = ["forno", "juiz", *(f"pedra{letter}" for letter in "abcdefghij")]
    rows = form(words, BY_RATER.__getitem__)
    dataset = load([rows[0], *([f"{row[0]}{n}", *row[1:]] for n in range(3) for row in rows[1:])])
    assert [pair.a.text for pair in dataset.pairs] == words


def test_a_grids_question_that_is_run_together_with_its_row_is_no_part_of_the_sentence():
    questions = [f"Indique cuánto se parecen.{a} / {b}" for a, b in SIDES]
    assert_is_the_study(load(form(questions, BY_RATER.__getitem__)))


def test_pairs_of_words_after_a_question_can_be_read_whole():
    sides = [
        (first, second)
        for first in ("cup", "sea", "dog", "sun")
        for second in ["mug", "sky", "fox"]
    ]
    # As every word has the same partners, those might be criteria.
    rows = form([f"How alike are they? {a} - {b}" for a, b in sides], BY_RATER.__getitem__)
    assert [(pair.a.text, pair.b.text) for pair in answers(rows)[-1].pairs] == sides


@pytest.mark.parametrize("stem", ["", "How natural?"])
@pytest.mark.parametrize("cell", [lambda choice: choice, lambda choice: choice[0]])
def test_surveymonkeys_choices_may_have_a_dash_of_their_own(stem, cell):
    choices = ["1 - Odd", "2", "3", "4", "5 - Fine"]
    head = [stem, *[""] * 59] if stem else [each for t in TEXTS for each in (t, *[""] * 4)]
    under = [f"{t} - {choice}" if stem else choice for t in TEXTS for choice in choices]
    rows = (
        [1000 + n, 7, *(cell(c) * (c[0] == str(r)) for r in row for c in choices)]
        for n, row in enumerate(BY_RATER)
    )
    rows = [["Respondent ID", "Collector ID", *head], ["", "", *under], *rows]
    assert matrix(outcomes(rows)[0]) == sorted(RATINGS)


def test_surveymonkey_is_known_under_translated_headings():
    head = ["ID del encuestado", "ID del recopilador", "Fecha", "¿Se parecen?", *[""] * 11]
    rows = ([11400000000 + n, 4200001, WHEN, *BY_RATER[n]] for n, _ in PEOPLE)
    assert_is_the_study(load([head, ["", "", "", *JOINED], *rows]))


@pytest.mark.parametrize("button", ["Answer.{}.on", "Answer.s{}.on", "Answer.alike_{}.on"])
def test_turks_buttons_may_each_be_named_by_their_number(button):
    head = ["HITId", "WorkerId", "Input.s1", "Input.s2", *map(button.format, range(1, 6))]
    rows = ([f"H{i}", who, a, b, *(x == n for n in range(1, 6))] for i, a, b, who, x in TRIALS)
    assert_is_the_study(load([head, *rows]))


def test_a_row_of_the_items_grid_that_is_worded_like_background_is_asked_about():
    head = [f"How natural? - {t}" for t in (*TEXTS[:3], "What is your age?", *TEXTS[4:])]
    assert matrix(answers(form(head, BY_RATER.__getitem__))[-1]) == sorted(RATINGS)


@pytest.mark.parametrize("pair", ["{n}) 1. {a} 2. {b}", "{a} <br> {b}"])
def test_a_pairs_numbers_and_line_breaks_are_no_part_of_its_sentences(pair):
    head = [pair.format(n=i + 1, a=a, b=b) for i, (a, b) in ITEMS]
    assert_is_the_study(load(form(head, BY_RATER.__getitem__)))


def test_limesurveys_code_for_a_row_is_no_first_sentence():
    head = [f"G01Q05[SQ{i:03}]. How natural? [{t}]" for i, t in enumerate(TEXTS)]
    assert [pair.a.text for pair in load(lime(OWN_CODES + head)).pairs] == TEXTS


def test_the_number_of_a_repeated_heading_is_no_part_of_its_sentence():
    bare = [(a[:-1], b[:-1]) for a, b in SIDES]
    head = [f"{a} | {b}{copy}" for copy in ("", "2") for a, b in bare]
    second = load(form(head, lambda n: BY_RATER[n] * 2), columns={"14-25": "ratings"})
    assert [(pair.a.text, pair.b.text) for pair in second.pairs] == bare


@pytest.mark.parametrize("saved_as", [int, float])
@pytest.mark.parametrize("labels", [["1", "2", "3", "4", "5"], WORDS])
def test_buttons_in_another_order_are_read_by_their_labels(labels, saved_as):
    rows = [["trial_index", "trial_type", "stimulus", "response", "choices"]]
    for n, given in enumerate(BY_RATER):
        shown = labels[:: -1 if n % 2 else 1]
        for i, rating in enumerate(given):
            pressed = saved_as(shown.index(labels[rating - 1]))
            rows.append([i, "html-button-response", TEXTS[i], pressed, json.dumps(shown)])
    assert_has_the_texts(load(rows, labels=LABELS if labels == WORDS else {}))


def test_a_screen_with_other_buttons_is_not_put_on_the_scale():
    rows = [["trial_index", "trial_type", "stimulus", "response", "choices"]]
    for n, given in enumerate(BY_RATER):
        rows.append([0, "html-button-response", "A cat sat on a mat.", n % 3, "a,b,c"])
        for i, rating in enumerate(given):
            rows.append([i + 1, "html-button-response", TEXTS[i], 5 - rating, "5,4,3,2,1"])
    (scale,) = (each for each in answers(rows) if len(each.pairs) == len(TEXTS))
    assert_has_the_texts(scale)
