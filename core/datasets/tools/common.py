"""What the tools' files share: finding a tool's columns, and keeping the trials that are items."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from ...runtime.errors import InputError
from ..evidence import phrases, vocabulary
from ..evidence.values import SHORT_SCALE
from ..tables import headers
from ..tables.grid import check_extent
from ..tables.numbers import is_missing, parse_number
from ..tables.options import ColumnRole, Layout
from ..tables.packed import without_markup
from ..tables.table import Table

QUESTION = "question"

_MOST_PROMPTS = 6
_BOLD = re.compile(r"<(?:b|strong|u)>([^\W\d_]+)</\w+>")
_COUNTER = re.compile(r"^{0}\n|\n{0}$".format(r"(?:\w+ )?\d+(?: of | de | ?/ ?)\d+"))
"""A screen's first or last line may show the progress, as "Trial 3 of 20"."""
_TEXTS = (ColumnRole.SENTENCE_A, ColumnRole.SENTENCE_B, ColumnRole.SENTENCE)


def heading(table: Table, *keys: str) -> str | None:
    """Return the heading that is spelt like the first of these keys that the table has."""
    spelt = {headers.key(each): each for each in reversed(table.header)}
    return next((spelt[key] for key in keys if key in spelt), None)


def spelt_as(table: Table, *names: str) -> Table:
    """Return the table with these headings as their tool spells them: R and people change that."""
    spellings = {headers.key(name): name for name in names if name not in table.header}
    renamed = {heading(table, key): name for key, name in spellings.items()}
    header = tuple(renamed.get(each, each) for each in table.header)
    return replace(table, header=header)


def matching(table: Table, pattern: str) -> list[str]:
    """Return the headings whose keys match a pattern."""
    return [each for each in table.header if re.fullmatch(pattern, headers.key(each))]


def as_survey(table: Table, tool: str, own: Iterable[str], rater: str | None = None) -> Table:
    """Return a table with a row for each respondent, whose tool's `own` columns are no items."""
    table = table.with_role(ColumnRole.IGNORE, own)
    table = table.with_role(ColumnRole.RATER, [rater] if rater else [])
    return replace(table, layout=Layout.SURVEY).noting(f"Read as an export from {tool}.")


def as_trials(
    table: Table,
    tool: str,
    *,
    rater: str,
    rating: str | None,
    logged: Sequence[str],
    labels: Sequence[str] = (),
    fallback: Sequence[str] = (),
) -> Table:
    """Return a table with a row for each answer to an item.

    `logged` are the experimenter's columns, and `labels` the tool's for a kind of trial.
    The `fallback` columns make the item where none of the experimenter's does.
    """
    table = table.with_columns({h: _shown(table.column(h), _names_stimulus(h)) for h in logged})
    table = _with_prompts_apart(table, logged)
    kinds = (table.column(h) for h in (*logged, *labels) if not _names_stimulus(h))
    marks = ((cells, {*filter(_is_practice, {*cells})}) for cells in kinds)
    practice = {n for cells, own in marks if own for n, cell in enumerate(cells) if cell in own}
    table = table.without(sorted(practice), "practice trials")
    stimuli = [h for h in logged if _is_stimulus(table, h, rater)]
    table = table.without(_background(table, rater, stimuli), "answers that are about no item")
    if not table.numbers:
        raise InputError(
            f"{table.name} is an export from {tool}, but it has no ratings.",
            "Check that the experiment saves the answers on its scale, and export it again.",
        )
    logged = [name for name in logged if name != QUESTION or any(table.column(name))]
    table = table.with_role(ColumnRole.IGNORE, set(table.header).difference(logged))
    table = table.with_role(ColumnRole.RATER, [rater])
    table = table.with_role(ColumnRole.RATING, [rating] if rating else [])
    table = table.with_role(ColumnRole.ID, [] if stimuli else fallback)
    return replace(table, layout=Layout.LONG).noting(f"Read as an export from {tool}.")


def with_questions(table: Table, names: list[str]) -> Table:
    """Return the table with the tool's name for each question, and the experimenter's own."""
    own = table.column(QUESTION) if QUESTION in table.header else []
    # A column of many questions holds each item's check of understanding.
    if 1 < len(set(own) - {""}) <= _MOST_PROMPTS:
        is_one = len(set(names)) == 1
        names = [a if is_one else f"{a} {b}".strip() for a, b in zip(own, names, strict=True)]
    return table.with_columns({QUESTION: names})


def with_typed_ids(table: Table, rater: str, typed: Iterable[tuple[str, str, str]]) -> Table:
    """Return the table with the ids that people typed in a form, which show who came twice.

    Each of the `typed` is a run, a field and the answer. A run with no answer keeps its own name.
    """
    fields: dict[str, dict[str, str]] = defaultdict(dict)
    for run, name, answer in typed:
        if answer.strip() and vocabulary.names_a_person(name):
            fields[f"{name} (typed)" if name in table.header else name][run] = (
                answer.strip().lower()
            )
    runs = table.column(rater)
    check_extent(len(runs), len(fields), table.name)
    return table.with_columns({n: [own.get(run, run) for run in runs] for n, own in fields.items()})


def is_a_scale_in_words(answers: Collection[str]) -> bool:
    """Return whether these answers are a few words, of which there are more than yes and no."""
    words = {answer for answer in answers if parse_number(answer) is None}
    return 2 < len(words) <= min(SHORT_SCALE + 1, len(answers) / 2)


def shares_items(table: Table, kind: str, logged: Sequence[str]) -> bool:
    """Return whether most items come under several values of a column, as under two tasks."""
    shown = [h for h in logged if _names_stimulus(h)] or logged
    rows = set(zip(table.column(kind), *map(table.column, shown), strict=True))
    kinds = Counter(row[1:] for row in rows if any(row[1:]))
    return 2 * sum(count > 1 for count in kinds.values()) > len(kinds)


def saved_again(runs: Sequence[str], rows: Sequence[tuple[str, ...]]) -> list[int]:
    """Return the rows of each run with which another begins, as when it is saved midway."""
    places = defaultdict(list)
    for place, run in enumerate(runs):
        places[run].append(place)
    # In order, a run comes just before the longer ones that begin with it.
    ordered = sorted(([rows[place] for place in own], own) for own in places.values())
    early = (
        own
        for (run, own), (after, _) in pairwise(ordered)
        # Two people may give the same answers, but not in the same milliseconds.
        if run == after[: len(run)] and (run != after or _is_timed(run))
    )
    return sorted(place for own in early if len(own) > 3 for place in own)


def _is_timed(run: Sequence[tuple[str, ...]]) -> bool:
    """Return whether some column has long numbers that follow no step, as times do."""
    for column in zip_longest(*run, fillvalue=""):
        times = [int(cell) for cell in column if cell.isdecimal() and 2 < len(cell) < 15]
        if len({after - before for before, after in pairwise(times)}) > 3:
            return True
    return False


def last_answers(table: Table, trial: Sequence[str]) -> Table:
    """Return each trial's last row, as a participant may click several times before going on."""
    keys = zip(*map(table.column, trial), strict=True)
    return table.take(sorted({key: row for row, key in enumerate(keys)}.values()))


def _shown(cells: list[str], stimulus: bool) -> list[str]:
    shown = {cell: without_markup(cell) for cell in set(cells)}
    # A word in bold is the target, unless it is the same throughout, as in an instruction.
    bold = {cell: _BOLD.findall(cell) for cell in shown if stimulus}
    if len({word for words in bold.values() for word in words}) > 2:
        shown = {cell: without_markup(_BOLD.sub(r"**\1**", cell)) for cell in shown}
    uncounted = {cell: _COUNTER.sub("", text) for cell, text in shown.items() if stimulus}
    if len(set(uncounted.values())) > _MOST_PROMPTS:  # Or else the number names a recording.
        shown = uncounted
    return [shown[cell] for cell in cells]


def _with_prompts_apart(table: Table, logged: Sequence[str]) -> Table:
    """A screen may have one of a few questions above or below its sentence."""
    for name in filter(_names_stimulus, logged if QUESTION in table.header else ()):
        screens = {cell: cell.split("\n") for cell in set(table.column(name))}
        uses = Counter(line for lines in screens.values() if lines[1:] for line in lines)
        prompts = {line for line in uses if uses[line] > 3 and phrases.instructs(line)}
        asked = {cell: " ".join(p for p in own if p in prompts) for cell, own in screens.items()}
        if 1 < len(set(asked.values()) - {""}) <= _MOST_PROMPTS:
            rest = {cell: [x for x in own if x not in prompts] for cell, own in screens.items()}
            rows = list(zip(table.column(name), table.column(QUESTION), strict=True))
            texts = ["\n".join(rest[cell]) for cell, _ in rows]
            questions = [f"{asked[cell]} {question}".strip() for cell, question in rows]
            return table.with_columns({name: texts, QUESTION: questions})
    return table


def _is_practice(cell: str) -> bool:
    """In other files, "training" may be a split of the data."""
    return vocabulary.marks_practice(re.sub("(?i)^(training|treino)", "practice", cell))


def _names_stimulus(name: str) -> bool:
    return bool(headers.item_ids([name])) or any(headers.find([name], role) for role in _TEXTS)


def _is_stimulus(table: Table, name: str, rater: str) -> bool:
    """Return whether a column says what was shown. An `id` may as well be the participant's."""
    cells = table.column(name)
    if name == QUESTION or not (_names_stimulus(name) or 2 * _phrases(cells) > len(cells)):
        return False
    given = {(who, cell) for who, cell in zip(table.column(rater), cells, strict=True) if cell}
    return len(given) > len({who for who, _ in given}) or len(given) == len(cells)


def _phrases(cells: list[str]) -> int:
    return sum(cell.count(" ") >= 2 for cell in cells)


def _background(table: Table, rater: str, stimuli: Sequence[str]) -> list[int]:
    """Return the rows with no stimulus, or with a question asked once among repeated ones."""
    rows = range(len(table.numbers))
    shown = zip(*map(table.column, stimuli), strict=True)
    blank = {n for n, cells in enumerate(shown) if all(is_missing(c, ["undefined"]) for c in cells)}
    if "stimulus" in stimuli and (own := [table.column(h) for h in stimuli if h != "stimulus"]):
        # The tool shows every screen's text there, and the experimenter logs only the items.
        bare = [row for row in rows if not any(cells[row] for cells in own)]
        texts = table.column("stimulus")
        blank.update(r for r in bare if 4 * len(bare) < len(rows) and texts[r].endswith("?"))
    if QUESTION in table.header:
        questions = table.column(QUESTION)
        asked = Counter(zip(table.column(rater), questions, strict=True))
        often = {question for (_, question), count in asked.items() if count > 1}
        # Where most questions are asked once, each is an item.
        if 2 * sum(question in often for question in questions) > len(questions):
            blank.update(row for row in rows if questions[row] not in often)
    return sorted(blank)
