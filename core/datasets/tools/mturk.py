"""Mechanical Turk: a row for each assignment, which may hold one item or a list of them.

Sources: `Assignment` in Amazon's API reference, and "Reviewing Assignments Offline" in its guide.
The `Input.` and `Answer.` columns are as requesters' published scripts read them.
"""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import zip_longest

from ..evidence import vocabulary
from ..evidence.reading import SIDES
from ..evidence.values import ColumnValues
from ..tables import headers
from ..tables.cells import is_numeric
from ..tables.numbers import is_missing
from ..tables.options import ColumnRole
from ..tables.packed import from_json, spread
from ..tables.stacking import HeadingsByNumber, numbered_columns, stacked
from ..tables.table import Table, unique_headings
from .common import as_trials, matching, shares_items, spelt_as

_PREFIX = re.compile(r"^(input|answer)\.", re.IGNORECASE)
_OWN = (
    r"(hit|hittype|assignment|worker)id|title|description|keywords|reward|maxassignments|"
    r"requester\w+|\w+inseconds|(creation|accept|submit|(auto)?approval|rejection)time|expiration|"
    r"numberofsimilarhits|assignmentstatus|\w+approvalrate|approve|reject|slot"
)
_CHECKED = re.compile(r"(Answer\..+)\.([^.]+)")
_NAMED_BY_NUMBER = re.compile(r"(Answer\..*?)[-_]?(\d+)\.on")


def as_plain(table: Table) -> Table | None:
    """Return a row for each item of each assignment that was not rejected."""
    table = spelt_as(table, "WorkerId", "HITId", "AssignmentStatus")
    header = (_PREFIX.sub(lambda prefix: f"{prefix[1].title()}.", h) for h in table.header)
    table = replace(table, header=unique_headings(list(enumerate(header, 1))))
    if "WorkerId" not in table.header or not any(h.startswith("Answer.") for h in table.header):
        return None
    cells = dict(zip(table.header, table.columns, strict=True))
    # In a review offline, the reason goes under Reject, and the status is still "Submitted".
    reviews = zip_longest(cells.get("AssignmentStatus", ()), cells.get("Reject", ()))
    rows = [
        n
        for n, (status, why) in enumerate(reviews)
        if status == "Rejected" or (status == "Submitted" and not is_missing(why or ""))
    ]
    if rows:
        # A batch that was also downloaded before its review has the same work as "Submitted".
        work = list(
            zip(*map(table.column, matching(table, "(hit|assignment|worker)id")), strict=True)
        )
        rejected = {work[row] for row in rows} if "AssignmentId" in cells else set()
        rows = sorted({*rows, *(row for row, own in enumerate(work) if own in rejected)})
        table = table.without(rows, "rejected assignments")
        table = table.noting("Rejected assignments were left out.", method=True)
    table = _with_radio_buttons_joined(_with_task_answers(table))
    table = _with_a_row_for_each_slot(table)
    # Any column that is not Amazon's is the experimenter's, such as a condition added afterwards.
    own = {*table.roles, *(h for h in matching(table, _OWN) if not _PREFIX.match(h))}
    logged = [heading for heading in table.header if heading not in own]
    fallback: list[str] = [heading for heading in ("HITId", "slot") if heading in table.header]
    # Inputs that name no sentence or item still fix it: a list may be posted as several HITs.
    inputs = [heading for heading in logged if heading.startswith("Input.")]
    logged += [h for h in matching(table, "title") if h in own and shares_items(table, h, inputs)]
    if inputs:
        fallback = [*inputs, *(heading for heading in table.roles if heading == "slot")]
    texts = [heading for heading in inputs if not is_numeric(table.column(heading))]
    if len(texts) == 2 and all(cell.isalpha() for h in texts for cell in set(table.column(h))):
        fallback = []  # They are a pair of words, which the reader finds.
    # An input that is headed as a rating is an earlier one, and not this worker's.
    earlier = [h for h in inputs if vocabulary.is_score(h) and is_numeric(table.column(h))]
    table = table.with_role(ColumnRole.CONDITION, earlier)
    return as_trials(
        table, "Mechanical Turk", rater="WorkerId", rating=None, logged=logged, fallback=fallback
    )


def _with_task_answers(table: Table) -> Table:
    """A form of crowd elements saves all its answers as JSON in one cell."""
    if "Answer.taskAnswers" not in table.header:
        return table
    columns = spread(list(map(_form, table.column("Answer.taskAnswers"))))
    return table.with_columns(columns).with_role(ColumnRole.IGNORE, ["Answer.taskAnswers"])


def _form(cell: str) -> dict[str, object]:
    forms = from_json(cell)
    if not (isinstance(forms, list) and forms and isinstance(forms[0], dict)):
        return {}
    return {f"Answer.{name}": _chosen(value) for name, value in forms[0].items()}


def _chosen(value: object) -> object:
    """A classifier saves a label, and a group of buttons saves true or false for each."""
    if not isinstance(value, dict):
        return value
    return value.get("label") or [key for key, on in value.items() if on is True] or ""


def _with_radio_buttons_joined(table: Table) -> Table:
    """Each button of a group may have a column of truths: `Answer.rating.7` or `Answer.r7.on`."""
    joined: dict[str, list[str]] = defaultdict(lambda: [""] * len(table.numbers))
    buttons = []
    for heading in table.header:
        cells = [cell.lower() for cell in table.column(heading)]
        button = _NAMED_BY_NUMBER.fullmatch(heading) or _CHECKED.fullmatch(heading)
        if button and {*cells} <= {"true", "false", ""}:
            buttons.append(heading)
            name = "Answer.rating" if button[1] == "Answer." else button[1]
            for row in (row for row, cell in enumerate(cells) if cell == "true"):
                # Boxes that are ticked together give no number.
                joined[name][row] += " and " * bool(joined[name][row]) + button[2]
    return table.with_columns(joined).with_role(ColumnRole.IGNORE, buttons)


def _with_a_row_for_each_slot(table: Table) -> Table:
    stems = numbered_columns(table)
    answers = [
        list(slots)
        for stem, slots in stems.items()
        if stem.startswith("Answer") and any(is_numeric(table.column(h)) for h in slots.values())
    ]
    slots = max(answers, key=len) if answers else []
    shown = max(
        (own for stem, own in stems.items() if stem.startswith("Input.")), key=len, default={}
    )
    if len(shown) > max(2, len(slots) / 2) and set(shown) < set(slots):
        slots = list(shown)  # The further answers are to questions about the worker.
    if slots[:1] == ["1"]:  # The inputs may be counted from 0, and the answers from 1.
        from_zero = [str(n) for n in range(len(slots))]
        for stem in (stem for stem in stems if list(stems[stem]) == from_zero):
            stems[stem] = dict(zip(slots, stems[stem].values(), strict=True))
    whole = {
        "Answer.rating" if stem == "Answer" else stem: headings
        for stem, headings in stems.items()
        if set(slots) <= set(headings)
    }
    inputs = sum(stem.startswith("Input.") for stem in whole)
    # Two sentences and two questions are one item, and not a list of two.
    if len(slots) < 2 or (len(slots) == 2 and inputs < 2 and not _rates_outputs(table, whole)):
        return table
    table = stacked(table, whole, slots).with_columns({"slot": slots * len(table.numbers)})
    # The place in the list is part of the item only if the list's items are not inputs.
    return table if inputs else table.with_role(ColumnRole.ID, ["slot"])


def _rates_outputs(table: Table, stems: dict[str, HeadingsByNumber]) -> bool:
    """Return whether two numbered texts each have a score, and share a third text."""
    numbered = {heading for own in stems.values() for heading in own.values()}
    inputs = [h for h in table.header if h.startswith("Input.")]
    texts = [h for h in inputs if ColumnValues(table.column(h), (), {}).prose]
    scored = any(stem.startswith("Answer") and vocabulary.is_score(stem) for stem in stems)
    are_sides = any(headers.certain(texts, side) for side in SIDES)
    return scored and not are_sides and len(texts) == 3 == len(numbered.intersection(texts)) + 1
