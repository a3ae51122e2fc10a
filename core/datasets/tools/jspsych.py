"""jsPsych: a row for each screen, with a questionnaire's answers as JSON in one cell.

Source: the code of jsPsych 6.3 and 8.3, and of its Likert, choice, slider, button and key plugins.
"""

import re
from collections import Counter, defaultdict
from itertools import accumulate

from ..evidence import phrases, vocabulary
from ..evidence.reading import TEXTS
from ..tables import headers
from ..tables.numbers import parse_number
from ..tables.options import ColumnRole
from ..tables.packed import as_cell, from_json, spread, without_markup
from ..tables.table import Table
from .common import (
    QUESTION,
    as_trials,
    heading,
    is_a_scale_in_words,
    matching,
    saved_again,
    spelt_as,
    with_questions,
    with_typed_ids,
)

_OWN = (
    "rt|responses?|buttonpressed|keypress|trialtype|trialindex|timeelapsed|internalnodeid|success|"
    "timeout|failed(images|audio|video)|pluginversion|viewhistory|questionorder|sliderstart|"
    "startposition|runid|sourcecodeversion|ip|useragent|device|browser(version)?|recordedat|"
    "platform(version)?|referer|acceptlanguage|studyid|sessionid|responseindex|rtkeyduration|"
    "timelinevariables"
)
_FROM_ZERO = re.compile(r"likert|button-response")
"""These save the place of the chosen option, counted from 0."""
_MOST_REPEATS = 3

TrialAnswer = tuple[int, str, str]
"""Its row, its question and what was answered."""


def as_plain(table: Table) -> Table | None:
    """Return a row for each answer in the kinds of trial that have a scale."""
    table = spelt_as(table, "trial_type", "trial_index", "stimulus")
    if not {"trial_type", "trial_index"} <= set(table.header):
        return None
    table, rater = _with_participants(_with_timeline_variables(table))
    given = _answers(table)
    scales, runs = _on_a_scale(given), table.column(rater)
    table, answers = _as_shown(table, scales)
    rows = [row for row, _, _ in answers]
    questions, values = [name for _, name, _ in answers], [cell for _, _, cell in answers]
    own = {*matching(table, _OWN), rater}
    rating = heading(table, "response", "responses") or "response"
    table = _with_text_read_before(table, rows).take(rows)
    table = with_questions(table.with_columns({rating: values}), questions)
    further = _further_screens(table, rater)
    kinds = [
        k + ", a further question" * f
        for k, f in zip(table.column("trial_type"), further, strict=True)
    ]
    if len(set(kinds)) > 1:
        table = table.with_columns({headers.KIND_OF_TRIAL: kinds})
    # Q0 and Q1 name items only on a single page: the order of several may be random.
    pages = len(set(rows)) > len(set(table.column(rater)))
    numbered = all(re.fullmatch(r"(Q\d+)?", question) for question in questions)
    unnamed = pages and (numbered or len(set(questions)) == 1)
    if pages and numbered and len(set(questions)) > 1 and "stimulus" not in table.header:
        own.discard("trial_index")  # The user may know that the pages came in one order.
    typed = [
        (runs[r], name, c) for kind in given if kind not in scales for r, name, c in given[kind]
    ]
    return as_trials(
        with_typed_ids(table, rater, typed),
        "jsPsych",
        rater=rater,
        rating=rating,
        logged=[name for name in table.header if name not in own and name != rating],
        fallback=[] if unnamed else [QUESTION],
    )


def _further_screens(table: Table, rater: str) -> list[bool]:
    """Return which answers are to a second screen about an item, such as "How sure are you?"."""
    if "stimulus" not in table.header:
        return [False] * len(table.numbers)
    screens = list(zip(table.column(rater), table.column("stimulus"), strict=True))
    # A screen has a row for each of its questions.
    times = Counter(screen for screen, _ in set(zip(screens, table.numbers, strict=True)))
    again = [bool(screen[1]) and times[screen] > _MOST_REPEATS for screen in screens]
    design = headers.item_ids(table.header) + list(filter(vocabulary.is_condition, table.header))
    items = list(zip(*map(table.column, [rater, *design]), strict=True))
    follows = [
        bool(row and headers.item_ids(design) and items[row][1])
        and screens[row] != screens[row - 1]
        and screens[row][1].endswith(("?", "?</p>"))
        and all(now in (last, "") for last, now in zip(items[row - 1], items[row], strict=True))
        for row in range(len(items))
    ]
    further = [a or b for a, b in zip(again, follows, strict=True)]
    return (
        further if len(further) / 8 < sum(further) < 0.7 * len(further) else [False] * len(further)
    )


def _with_timeline_variables(table: Table) -> Table:
    """The option `save_timeline_variables` saves a trial's item as JSON in one cell."""
    if (saved := heading(table, "timelinevariables")) is None:
        return table
    columns = spread(list(map(from_json, table.column(saved))))
    return table.with_columns({name: columns[name] for name in columns if name not in table.header})


def _with_text_read_before(table: Table, rows: list[int]) -> Table:
    """A sentence may have a screen of its own, and the scale on the next only a fixed question."""
    if "stimulus" not in table.header or not rows or headers.find(table.header, ColumnRole.ID):
        return table
    shown, answered = table.column("stimulus"), set(rows)
    earlier = {shown[row - 1] for row in rows if row and row - 1 not in answered}
    texts = any(headers.find([*set(table.header) - {"stimulus"}], role) for role in TEXTS)
    if texts or len({shown[row] for row in rows}) > 1 or len(earlier) < 4:
        return table
    return table.with_columns({"stimulus": ["", *shown[:-1]]})


def _with_participants(table: Table) -> tuple[Table, str]:
    """Files without a participant's id may have been joined: each counts its trials anew."""
    named = headers.certain(table.header, ColumnRole.RATER)
    named += headers.possible(table.header, ColumnRole.RATER) + matching(table, "runid|sessionid")
    indices = [parse_number(cell) or 0 for cell in table.column("trial_index")]
    starts = (int(index <= last) for index, last in zip(indices[1:], indices, strict=False))
    runs = list(map(str, accumulate(starts, initial=1)))
    rows = list(zip(*table.columns, strict=True))
    again = saved_again(runs, rows) if "time_elapsed" in table.header else []
    by_run = table.with_columns({"run": runs}).without(again, "saved again further down")
    name = next((name for name in named if all(table.column(name))), None)
    if name and not _a_few_came_twice(by_run.column(name), by_run.column("run")):
        return table, name
    return by_run, "run"


def _a_few_came_twice(ids: list[str], runs: list[str]) -> bool:
    """Return whether a few ids have two runs. With runs as raters, the reader then asks."""
    people, count = len(set(ids)), len(set(runs))
    return len(set(zip(ids, runs, strict=True))) == count and 0 < 3 * (count - people) < people


def _answers(table: Table) -> dict[str, list[TrialAnswer]]:
    """Return the answers in each kind of trial."""
    columns = [table.column(name) for name in matching(table, "responses?|buttonpressed")]
    answers: dict[str, list[TrialAnswer]] = defaultdict(list)
    for row, kind in enumerate(table.column("trial_type")):
        value = from_json(next((c[row] for c in columns if c[row] not in ("", "null", '"')), ""))
        given = value if isinstance(value, dict) else {"": value}
        answers[kind] += [(row, name, as_cell(v)) for name, v in given.items() if as_cell(v)]
    if "stimulus" in table.header:
        for kind in [kind for kind in answers if "button" in kind]:
            answers[kind] = _without_instructions(answers[kind], table.column("stimulus"))
    return answers


def _on_a_scale(answers: dict[str, list[TrialAnswer]]) -> dict[str, list[TrialAnswer]]:
    """Return those of the kinds that have a good share of the numeric answers."""
    numbers = {
        kind: [n for _, _, cell in given if (n := parse_number(cell)) is not None]
        for kind, given in answers.items()
    }
    counts = {kind: len(given) for kind, given in numbers.items() if len({*given}) > 1}
    choices = {
        kind: [cell for *_, cell in answers[kind]] for kind in answers if "multi-choice" in kind
    }
    worded = {kind: len(cells) for kind, cells in choices.items() if is_a_scale_in_words(cells)}
    counts = counts | worded or {kind: len(cells) for kind, cells in choices.items()}
    often = [kind for kind, count in counts.items() if 2 * count >= max(counts.values())]
    # Beside a scale, a choice between two checks comprehension.
    graded = [kind for kind in often if kind in worded or len({*numbers[kind]}) > 2]
    return {kind: answers[kind] for kind in graded or often}


def _as_shown(
    table: Table, scales: dict[str, list[TrialAnswer]]
) -> tuple[Table, list[TrialAnswer]]:
    """Return the answers counted from 1, or by their buttons' labels where those say more."""
    answers = [(r, name, _from_one(kind, c)) for kind in scales for r, name, c in scales[kind]]
    saved, kinds = heading(table, "choices"), table.column("trial_type")
    buttons = table.column(saved) if saved else [""] * len(kinds)
    orders = _orders([buttons[r] * ("button-response" in kinds[r]) for r, _, _ in answers])
    if saved and orders:
        # A screen of consent or practice has other buttons.
        kinds = [
            k + ", other buttons" * (b not in orders) for k, b in zip(kinds, buttons, strict=True)
        ]
        table = table.without_columns([saved]).with_columns({"trial_type": kinds})
    if len(orders) > 1 or (orders and None not in map(parse_number, *orders.values())):
        shown = {(b, str(n)): each for b, own in orders.items() for n, each in enumerate(own, 1)}
        answers = [(r, name, shown.get((buttons[r], place), place)) for r, name, place in answers]
        return table.noting("A rating is the label of the button that was pressed."), answers
    if any(map(_FROM_ZERO.search, scales)):
        table = table.noting("jsPsych counts a scale's options from 0. Here they count from 1.")
    return table, answers


def _orders(buttons: list[str]) -> dict[str, list[str]]:
    """Return the labels in each order of the buttons that most answers were given on."""
    uses = Counter(buttons)
    labels = {cell: _labels(cell) for cell in uses}
    scale = set(labels[max(uses, key=uses.__getitem__)]) if uses else set()
    orders = {cell: own for cell, own in labels.items() if set(own) == scale}
    return orders if len(scale) > 1 and 2 * sum(uses[c] for c in orders) > len(buttons) else {}


def _labels(cell: str) -> list[str]:
    saved = from_json(cell)
    labels = map(as_cell, saved) if isinstance(saved, list) else cell.strip("[]").split(",")
    return [without_markup(label).strip("' ") for label in labels]


def _from_one(kind: str, cell: str) -> str:
    counted = _FROM_ZERO.search(kind) and re.fullmatch(r"(\d{1,3})(\.0)?", cell)  # pandas adds .0.
    return str(int(counted[1]) + 1) if counted else cell


def _without_instructions(answers: list[TrialAnswer], shown: list[str]) -> list[TrialAnswer]:
    """A screen with one button is always answered 0."""
    chosen = {shown[row] for row, _, cell in answers if cell != "0"}
    screens = {text for text in set(shown) - chosen if phrases.may_be_a_screen(text)}
    return [answer for answer in answers if shown[answer[0]] not in screens]
