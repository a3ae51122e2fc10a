"""Numbered columns, such as `worker1`, `rating1`, `worker2` and `rating2`, become rows."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from .table import Table

_NUMBERED = re.compile(r"(?P<stem>.+?)[-_. ]*(?P<number>\d+|(?<=[-_.])[a-hA-H])(?P<rest>)")
_INSIDE = re.compile(r"(?P<stem>\D+?)[-_.]?(?P<number>\d+)(?P<rest>[-_.][A-Za-z]+|[abAB])")

HeadingsByNumber = dict[str, str]
"""The heading of each number."""


def numbered_columns(table: Table) -> dict[str, HeadingsByNumber]:
    """Return the columns of unknown role that have a number or a last letter, by the rest."""
    stems: dict[str, HeadingsByNumber] = defaultdict(dict)
    for heading in filter(table.as_written, table.header):
        slot = _INSIDE.fullmatch(heading[:200]) or _NUMBERED.fullmatch(heading[:200])
        if slot and heading not in table.roles:
            stems[slot["stem"] + slot["rest"]][slot["number"]] = heading
    return stems


def stacked(table: Table, stems: Mapping[str, HeadingsByNumber], slots: Sequence[str]) -> Table:
    """Return the table with a row for each slot, and one column for each stem."""
    rows = range(len(table.numbers))
    columns = {
        stem: [table.column(headings[slot])[row] for row in rows for slot in slots]
        for stem, headings in stems.items()
    }
    table = table.without_columns({h for headings in stems.values() for h in headings.values()})
    return table.take([row for row in rows for _ in slots]).with_columns(columns)
