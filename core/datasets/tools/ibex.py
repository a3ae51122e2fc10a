"""Ibex and PCIbex: a log without a header, whose comments name the columns.

Sources: Ibex's manual and controllers (github.com/addrummond/ibex), and PennController's results.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from urllib.parse import unquote

from ..tables import headers
from ..tables.grid import HEADER_WITHIN, Grid, check_extent
from ..tables.numbers import is_missing, parse_number
from ..tables.table import Table
from .common import QUESTION, as_trials, last_answers, matching, saved_again, with_typed_ids

_COLUMN_NAME = re.compile(r"#\s*(\d{1,4})\. (.*?)\.?")
_PENN_COLUMNS = (
    "(results)?receptiontime|timeresultswerereceived",
    "md5.*",
    "controllername",
    "ordernumberofitem|itemnumber",
    "(inner)?elementnumber",
    "label|type",
    "latinsquaregroup",
    "pennelementtype",
    "pennelementname",
    "parameter",
    "value",
    "eventtime",
)
"""The experimenter's columns come after these, and PennController's comments last."""
_ANSWERS = {"Choice", "Selected", "Selection", "PressedKey", "Answer"}
_FORM = "Form"
_TYPED = (_FORM, "TextInput")
_APPENDED = re.compile(r"whetherornotanswer.*|timetakentoanswer|readingtime|newline|comments")
_UNNAMED = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
"""An element without a name gets a new one in every trial."""
_OWN = ("participant", "item number", "label", "group", "rating")

Record = dict[str, str]
LogLine = tuple[int, list[str], dict[int, str]]
"""Its number, its cells and their names."""


def from_log(grid: Grid) -> Table | None:
    """Return a row for each answer on a scale."""
    top = (row for row in grid.rows[: 4 * HEADER_WITHIN] if not row[0].startswith(("#", "`")))
    first = [[cell.strip() for cell in row] for row in islice(top, 6)]
    # A spreadsheet may have rewritten the time, as 1.7E+09.
    if not any(_is_result(row) and (parse_number(row[0]) or 0) > 1e9 for row in first):
        return None
    empty = Table(grid.name, (), (), [], (), grid.form, grid.notices)
    # The names of the columns change as the log is read, so the lines are walked twice.
    results = [(number, row) for number, row, _ in _lines(grid)]
    sendings = [f"{row[1]} {row[0]}" for _, row in results]
    again = {results[n][0] for n in saved_again(sendings, [tuple(row[1:]) for _, row in results])}
    table = _trials(empty, (line for line in _lines(grid) if line[0] not in again))
    return table.noting("Results that were sent twice count once.") if again else table


def as_plain(table: Table) -> Table | None:
    """Return the same for PCIbex's log under a header, as R's `read.pcibex` leaves it."""
    own = [matching(table, pattern)[:1] for pattern in _PENN_COLUMNS]
    if not all(own[n] for n in (1, 3, 7, 9, 10)):
        return None
    logged = [h for h in table.header if [h] not in own and not headers.is_index(h)]
    logged = list(filter(table.as_written, logged))
    blank = [""] * len(table.numbers)
    columns = [table.column(named[0]) if named else blank for named in own]
    columns[2] = ["PennController"] * len(blank)
    rows = zip(*columns, *map(table.column, logged), blank, strict=True)
    names = dict(enumerate(logged, len(own)))
    return _trials(table, ((n, [*row], names) for n, row in zip(table.numbers, rows, strict=True)))


def _trials(source: Table, lines: Iterable[LogLine]) -> Table:
    answers = list(_answers(lines))
    typed = [(r["participant"], r[QUESTION], r["rating"]) for _, k, r in answers if k in _TYPED]
    answers = [each for each in answers if each[1] != _FORM]
    # Keys and questions also move on to the next screen, or check comprehension.
    scales = [each for each in answers if each[1] == "Scale"]
    numeric = [each for each in answers if parse_number(each[2]["rating"]) is not None]
    # A scale that is seldom answered asks about the participant.
    answers = (numeric if 4 * len(scales) < len(numeric) else scales) or answers
    keys = tuple(dict.fromkeys([*_OWN, QUESTION, *(k for _, _, record in answers for k in record)]))
    check_extent(len(answers), len(keys), source.name)
    numbers = [number for number, _, _ in answers]
    columns = tuple([record.get(key, "") for _, _, record in answers] for key in keys)
    table = Table(source.name, keys, columns, numbers, keys, source.form, source.notices)
    table = _with_short_names(with_typed_ids(table, "participant", typed))
    table = last_answers(table, ["participant", "item number", QUESTION])
    logged = ["label", *keys[len(_OWN) :]]
    # The versions of an item share their group in Ibex's Latin square.
    if any(table.column("group")) and "sentence" in keys and not headers.item_ids(logged):
        name = "item" if any(table.column("sentence")) else "set"
        table, logged = table.with_columns({name: _groups(table)}), [*logged, name]
    return as_trials(
        table,
        "Ibex or PCIbex",
        rater="participant",
        rating="rating",
        logged=logged,
        fallback=["item number"],
    )


def _groups(table: Table) -> list[str]:
    """A filler has no group. If its sentence was not logged either, its number names it."""
    groups, questions = table.column("group"), table.column(QUESTION)
    usual = {question for group, question in zip(groups, questions, strict=True) if group}
    rows = zip(groups, questions, *map(table.column, ["sentence", "item number"]), strict=True)
    return [
        group or (f"no. {number}" if question in usual and is_missing(text, ["undefined"]) else "")
        for group, question, text, number in rows
    ]


def _is_result(row: list[str]) -> bool:
    """Return whether a row has a time, a hash, a controller, and an item's and element's number."""
    if len(row) < 8 or row[0].startswith("#") or not row[2][:1].isupper():
        return False
    return " " not in row[1] + row[2] and row[3].isdecimal() and row[4].isdecimal()


def _lines(grid: Grid) -> Iterator[LogLine]:
    names: dict[int, str] = {}
    for number, written in zip(grid.numbers, grid.rows, strict=True):
        row = [cell.strip() for cell in written]
        if named := _COLUMN_NAME.fullmatch(",".join(row).rstrip(", ")):
            names[int(named[1]) - 1] = named[2]
        if _is_result(row):
            while not row[-1]:
                row.pop()
            yield number, row, names


def _answers(lines: Iterable[LogLine]) -> Iterator[tuple[int, str, Record]]:
    """Return each answer's row, the kind of element that took it, and its cells."""
    shown: dict[tuple[str, str], str] = {}
    for number, row, names in lines:
        cells = ["" if cell == "NULL" else _decoded(cell) for cell in row]
        # People who share a network share the hash, but not the second at which they finished.
        who = f"{row[1]} {row[0]}"
        record = dict(zip(_OWN, [who, cells[3], *cells[5:7]], strict=False))
        trial, kind, own = (who, row[3]), row[2], cells[7:]
        if kind == "PennController" and len(cells) > 10:
            kind, element, parameter, value = own[:4]
            record |= _logged(cells, names)
            if parameter in _ANSWERS or (kind, parameter) == ("TextInput", "Final"):
                yield number, kind, record | {"rating": value, QUESTION: _UNNAMED.sub("", element)}
            elif kind == "Html":
                yield number, _FORM, record | {"rating": value, QUESTION: parameter}
            elif kind.startswith("Controller-") and not value:
                shown[trial] = parameter
            elif kind.startswith("Controller-") and not parameter.isdecimal():
                yield number, kind, _asked(record, shown.get(trial), parameter, value)
        elif kind == _FORM and len(own) == 2:
            yield number, kind, record | {"rating": own[1], QUESTION: own[0]}
        elif kind == "Scale" and len(own) == 4:  # Its text, its two ends, and the answer.
            text = "" if own[0] == "undefined" else own[0]
            yield number, kind, _asked(record, shown.get(trial), text, own[3])
        elif len(own) in (1, 5):  # A sentence that is shown whole, or word by word.
            shown[trial] = own[-1]
        elif len(own) == 4:
            question = own[0] * (kind == "Question" or trial in shown)
            yield number, kind, _asked(record, shown.get(trial), question, own[1])


def _logged(cells: list[str], names: dict[int, str]) -> Record:
    """Return the experimenter's columns. One of Ibex's controllers adds its own after them."""
    record = {}
    for n in range(len(_PENN_COLUMNS), len(cells) - 1):
        if not _APPENDED.fullmatch(headers.key(name := names.get(n, f"column {n + 1}"))):
            record[f"{name} (logged)" if name in (*_OWN, QUESTION) else name] = cells[n]
    return record


def _asked(record: Record, sentence: str | None, question: str, answer: str) -> Record:
    """Return an answer to a question about a sentence, or to one that is itself the sentence."""
    shown = {"sentence": sentence, QUESTION: question} if sentence else {"sentence": question}
    return shown | record | {"rating": answer}


def _decoded(cell: str) -> str:
    """Commas, line ends, tabs and some other signs are written as in an address."""
    return re.sub(r"%(?:2C|0[9AD]|25|22)", lambda code: unquote(code[0]), cell)


def _with_short_names(table: Table) -> Table:
    """The hash alone names a participant, unless two have it."""
    names = table.column("participant")
    uses = Counter(name.partition(" ")[0] for name in set(names))
    short = [name if uses[hashed := name.partition(" ")[0]] > 1 else hashed for name in names]
    return table.with_columns({"participant": short})
