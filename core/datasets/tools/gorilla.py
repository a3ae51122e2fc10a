"""Gorilla: a row for each event, of which a few are answers. Both task builders are read.

Source: Gorilla's guide to data, for the long and short forms. The headings and the zones' names
are as experimenters' published scripts read them.
"""

from collections import defaultdict
from dataclasses import replace

from ..tables.grid import check_extent
from ..tables.numbers import is_number
from ..tables.packed import without_markup
from ..tables.table import Table, unique_headings
from .common import (
    QUESTION,
    as_survey,
    as_trials,
    heading,
    is_a_scale_in_words,
    last_answers,
    matching,
    shares_items,
    with_questions,
)

_OWN = (
    "eventindex|(utc|local)(time|date).*|experiment(id|version)|(treenode|repeat)key|scheduleid|"
    "participant.*|checkpoint.*|room(id|order)|task(name|version)|(begin|end)questionnaire"
)
_ASSIGNED = "assigned to"
_NO_ANSWER = ("-quantised", "END QUESTIONNAIRE")
_ZONES = ("response_rating_scale", "response_slider_endValue", "response_button", "response_key")
"""The first builder's zones that can hold a scale. Its slider also logs every move."""


def as_plain(table: Table) -> Table | None:
    """Return each trial's last answer on a scale."""
    rater, rating = heading(table, "participantprivateid"), heading(table, "response")
    if rater and "E+" in table.column(rater)[0]:  # A spreadsheet has rounded the ids.
        rater = heading(table, "participantpublicid") or rater
    kind = heading(table, "zonetype", "responsetype", "questionkey")
    if not (rater and rating and kind):
        return _short_form(table, rater) if rater else None
    kinds, answers = table.column(kind), table.column(rating)
    if kind == heading(table, "questionkey"):
        rows = [n for n, key in enumerate(kinds) if answers[n] and not key.endswith(_NO_ANSWER)]
    else:
        rows = [n for n, of in enumerate(kinds) if of == "response" or of.startswith(_ZONES)]
    if form := heading(table, "key"):  # A questionnaire has each answer as a value and as a place.
        rows = [row for row in rows if table.column(form)[row] != "quantised"]
        if (wording := heading(table, "question")) and not heading(table, "trialnumber"):
            return _by_participant(table.take(rows), rater, wording, rating)
    named = heading(table, "zonename", "objectname", "questionkey") or kind
    # The buttons of one scale are zones of their own.
    questions = [
        "buttons" if "button" in k else n for k, n in zip(kinds, table.column(named), strict=True)
    ]
    if screen := heading(table, "screenname", "screen", "screennumber"):
        questions = [
            f"{s} {q}".strip() for s, q in zip(table.column(screen), questions, strict=True)
        ]
    rows = _on_a_scale(rows, questions, answers)
    logged = _spreadsheet(table)
    table = with_questions(table.take(rows), [questions[row] for row in rows])
    table, logged = _counterbalanced(table, logged)
    if status := heading(table, "participantstatus"):
        # The experimenter may have chosen to include them, so the reader asks.
        rejected = ["yes" if "reject" in cell.lower() else "no" for cell in table.column(status)]
        if "yes" in rejected:
            table, logged = table.with_columns({"rejected": rejected}), [*logged, "rejected"]
    # Trials are numbered anew in each task, repeat and display.
    trial = matching(table, "treenodekey|repeatkey|trialnumber|spreadsheetrow|display")
    logged += [h for h in matching(table, "display|taskname") if shares_items(table, h, logged)]
    if (task := heading(table, "taskname")) in logged and task:
        people, tasks = table.column(rater), table.column(task)
        if len({*zip(people, tasks, strict=True)}) == len({*people}):
            # Each had one, so they may be two orders of one task. The ratings tell.
            table = table.with_columns({_ASSIGNED: tasks})
            logged[logged.index(task)] = _ASSIGNED
    if heading(table, "trialnumber"):
        table = last_answers(table, [rater, *trial, QUESTION])
    return as_trials(
        table,
        "Gorilla",
        rater=rater,
        rating=rating,
        logged=[*logged, QUESTION],
        labels=matching(table, "display|taskname"),
        fallback=matching(table, "spreadsheetname|spreadsheetrow|questionkey") or [QUESTION],
    )


def _on_a_scale(rows: list[int], questions: list[str], answers: list[str]) -> list[int]:
    """Return the rows of the questions that are answered in numbers or in a scale's words."""
    given = defaultdict(list)
    for row in rows:
        given[questions[row]].append(answers[row])
    numeric = {q: len(own) for q, own in given.items() if any(map(is_number, own))}
    most = max(numeric.values(), default=0)
    worded = {q for q, own in given.items() if is_a_scale_in_words(own) and len(own) >= most}
    return [
        row for row in rows if questions[row] in numeric or questions[row] in worded or not most
    ]


def _by_participant(table: Table, rater: str, wording: str, rating: str) -> Table:
    """Return the second builder's questionnaire with a column for each question, as a form has."""
    parts = [wording, *matching(table, "objectname|objectid"), *matching(table, "key")]
    people = {name: row for row, name in enumerate(table.column(rater))}
    answers: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for who, cell, *question in zip(*map(table.column, [rater, rating, *parts]), strict=True):
        if question[-1] == "value":  # Other keys are boxes to tick.
            answers[*question][who] = cell
    check_extent(len(people), len(answers), table.name)
    written = (rater, *(without_markup(question[0]) for question in answers))
    plain = replace(
        table,
        header=unique_headings(list(enumerate(written, 1))),
        written=written,
        columns=([*people], *([own.get(who, "") for who in people] for own in answers.values())),
        numbers=[table.numbers[row] for row in people.values()],
    )
    return as_survey(plain, "Gorilla", [], rater)


def _short_form(table: Table, rater: str) -> Table | None:
    """Return a questionnaire with a row for each participant, without each answer's place."""
    if not (places := matching(table, ".+quantised")):
        return None
    own = [*places, *matching(table, _OWN)]
    ends = [row for row, name in enumerate(table.column(rater)) if not name]
    return as_survey(table.without(ends, "no participant"), "Gorilla", own, rater)


def _spreadsheet(table: Table) -> list[str]:
    """Return the experimenter's columns: marked in the second builder, and last in the first."""
    marked = [name for name in table.header if name.startswith("Spreadsheet: ")]
    last = max(map(table.position, matching(table, "response|correct|timedout|display")))
    own = matching(table, "display|randomise(blocks|trials)|questionkey")
    # A column before Gorilla's first, or after the marked ones, was added to the file by hand.
    first = min(map(table.position, matching(table, _OWN)))
    later = table.header[(table.position(marked[-1]) if marked else last) + 1 :]
    added = [name for name in later if not (marked and ": " in name)]
    return [name for name in (*table.header[:first], *marked, *added) if name not in own]


def _counterbalanced(table: Table, logged: list[str]) -> tuple[Table, list[str]]:
    """A counterbalance may name the spreadsheet's column that a participant was shown."""
    named = {name.removeprefix("Spreadsheet: "): name for name in logged}
    for node in matching(table, "counterbalance.*"):
        choices = table.column(node)
        if len({*choices}) > 1 and {*choices} <= set(named):
            shown = [table.column(named[choice])[row] for row, choice in enumerate(choices)]
            name = "shown" if "stimulus" in table.header else "stimulus"
            unused = {named[choice] for choice in choices}
            kept = [each for each in logged if each not in unused]
            return table.with_columns({name: shown}), [*kept, name]
    return table, logged
