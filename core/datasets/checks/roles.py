"""Whether the roles fit together: most belong to one column."""

from collections import Counter

from ...display.phrasing import listed
from ..evidence.reading import Reading
from ..tables.options import ColumnRole, Layout

_SHARED = (
    *(ColumnRole.ID, ColumnRole.RATINGS, ColumnRole.CONDITION, ColumnRole.IGNORE),
    *(ColumnRole.POSITION_A, ColumnRole.POSITION_B),
)
"""The roles that several columns can have."""


def check_roles(reading: Reading) -> None:
    """Refuse a role that two columns have, and a used heading that two columns have."""
    table = reading.table
    for role, count in Counter(reading.roles.values()).items():
        if count > 1 and role not in _SHARED:
            reading.doubt = None  # Whatever else is in doubt may follow from this.
            reading.refuse(
                f"{table.name}: {listed(reading.all(role))} cannot all be the column {role}.",
                "Give that role to one column.",
            )
    if reading.layout is Layout.SURVEY:
        return
    spelt = {h: table.as_written(h).casefold() for h in table.header if h not in reading.named}
    counts = Counter(spelt[h] for h in spelt if spelt[h] and reading.values(h).filled)
    for heading, spelling in spelt.items():
        used = reading.roles.get(heading) not in (None, ColumnRole.CONDITION, ColumnRole.IGNORE)
        if counts[spelling] > 1 and used:
            alike = [other for other in spelt if spelt[other] == spelling]
            are_many = reading.layout is Layout.WIDE and heading in reading.rated and alike[2:]
            reading.ask(
                f"it has {counts[spelling]} columns headed {listed([heading])}.",
                [reading.naming("Each is a rater", ratings=alike)] if are_many else [],
                "Give each a heading of its own, or leave one out (--column NUMBER=ignore).",
            )
            break
