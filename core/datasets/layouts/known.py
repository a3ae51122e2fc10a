"""The columns whose role is known before the layout is: named, a tool's, empty or an index."""

from dataclasses import replace
from itertools import accumulate

from ..evidence import vocabulary
from ..evidence.reading import TEXTS, Reading
from ..evidence.values import SHORT_SCALE
from ..tables import headers
from ..tables.numbers import is_number
from ..tables.options import ColumnRole, Layout
from .lists import names_ratings


def give_known_roles(reading: Reading) -> None:
    """Give the user's roles, then the tool's. A role that the user gives goes to no other."""
    table = reading.table
    for name, role in reading.options.columns.items():
        for heading in table.find(name):
            if heading in table.unpacked and role is not ColumnRole.IGNORE:
                reading.give(ColumnRole.RATINGS, table.unpacked[heading], "your choice")
            else:
                reading.give(role, [heading], "your choice")
    if len(parts := reading.all(ColumnRole.RATER)) > 1:
        joined = " and ".join(parts)
        names = list(map("-".join, zip(*map(table.column, parts), strict=True)))
        reading.table, reading.rater_parts = table.with_columns({joined: names}), parts
        reading.derived.add(joined)
        reading.give(ColumnRole.IGNORE, parts, "it is part of the rater's name")
        reading.give(ColumnRole.RATER, [joined], "your choice")
    reading.named = set(reading.roles)
    if table.layout is Layout.SURVEY and reading.one(ColumnRole.RATING) and parts:
        reading.table = replace(reading.table, layout=Layout.LONG)  # A form sent for each item.
    taken = set(reading.roles.values())
    for heading in reading.free():
        if known := table.roles.get(heading):
            reading.give(
                ColumnRole.IGNORE if known in taken else known, [heading], "the file's format"
            )


def check_spilt(reading: Reading) -> None:
    """Ask about further cells in a row, unless they are plainly more ratings."""
    table = reading.table
    if table.spilt is None:
        return
    number, width = table.spilt
    further = [h for h in table.header[width:] if not table.as_written(h)]
    numeric = all(is_number(c) or not c for h in further for c in reading.values(h).counts)
    if not reading.named.isdisjoint(further) or (numeric and "commas" not in table.form):
        return
    before = [h for h in table.header[:width] if not (headers.is_id(h) or headers.is_design(h))]
    before = [h for h in before if reading.values(h).numeric and reading.values(h).whole]
    before = [heading for heading in before if not _is_index(reading, heading)]
    before = [h for h in before if not (vocabulary.is_summary(h) or headers.item_ids([h]))]
    reading.ask(
        f"row {number} has more than the {width} cells that are expected, reading it as "
        f"{table.form}. A cell may hold that separator, as a decimal comma does.",
        [reading.naming("The further cells are more ratings", ratings=[*before, *further])]
        if numeric
        else [reading.naming("The further cells are not needed", ignore=further)],
        "Put quotation marks around a cell that holds the separator, or name the separator "
        "(--delimiter).",
    )


def leave_out_unused(reading: Reading) -> None:
    """Set aside the columns that are empty, have no heading or only number the rows."""
    table, unused = reading.table, {}
    survey = reading.layout is Layout.SURVEY
    last_headed = max((n for n, heading in enumerate(table.written) if heading), default=-1)
    # A heading such as "Ratings" may be merged over several columns.
    over = list(accumulate((n * bool(own) for n, own in enumerate(table.written)), max))
    for heading in reading.free():
        values = reading.values(heading)
        if not values.filled and not headers.certain([heading], ColumnRole.RATING):
            unused[heading] = "empty"
        elif survey and heading == table.header[0] and not table.written[0] and last_headed > 0:
            continue  # The respondents' names, as pandas and R write them.
        elif _is_index(reading, heading):
            unused[heading] = "it only numbers the rows"
        elif last_headed >= 0 and not table.as_written(heading):
            place = table.position(heading)
            more_ratings = place > last_headed or names_ratings(table.written[over[place]])
            if not (reading.layout is Layout.WIDE and more_ratings and values.numeric):
                unused[heading] = "no heading"
    reading.set_aside(ColumnRole.IGNORE, unused, "Left out")


def _is_index(reading: Reading, heading: str) -> bool:
    table, values = reading.table, reading.values(heading)
    if not values.unique or not all(cell.isdecimal() and len(cell) < 19 for cell in values.cells):
        return False
    if headers.names_one_rater(heading) or headers.item_ids([heading]):
        return False
    written = table.as_written(heading)
    if (written and headers.is_index(written)) or (
        not written and heading == table.header[0] and any(table.written)
    ):
        return True
    if headers.find([heading], ColumnRole.RATER):
        return False
    leads = any(table.position(heading) < table.position(text) for text in reading.all(*TEXTS))
    numbers = list(map(int, values.cells))
    if len(numbers) > SHORT_SCALE:
        return leads or max(numbers) - min(numbers) == len(numbers) - 1
    return leads and any(numbers == list(range(n, n + len(numbers))) for n in (0, 1))
