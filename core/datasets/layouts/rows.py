"""The rows to read: those that the user asks for, less any totals under the table."""

from itertools import accumulate, pairwise

import numpy as np

from ...display.phrasing import listed, shortened
from ...runtime.errors import InputError
from ..evidence import vocabulary
from ..evidence.reading import TEXTS
from ..evidence.values import ColumnValues, spelling
from ..tables import headers
from ..tables.numbers import is_number, parse_number
from ..tables.options import ColumnRole, ReadOptions
from ..tables.table import Table

_LONGEST_FOOTER = 20


def wanted_rows(table: Table, options: ReadOptions) -> Table:
    """Return the table's rows of data that have the values that `where` asks for."""
    if table.numbers:
        below = _second_table(table) or _footer(table)
        table = _filled_down(table.without(below, "a summary or a note under the table"))
    if not table.numbers:
        raise InputError(f"{table.name} has no rows of pairs or ratings.", "Add at least one.")
    for name, values in options.where.items():
        heading, negated = table.find_condition(name)
        cells = table.column(heading)
        if all(values) and vocabulary.names_a_kind(heading) and _heads_groups(cells):
            raise InputError(
                f"{table.name}: {listed([heading])} seems to be written only in the first row of "
                "each group, so it cannot choose the rows.",
                "Write it in every row.",
            )
        named = {cell for value in values for cell in _meant(table, heading, value)}
        rows = [row for row, cell in enumerate(cells) if (cell in named) != negated]
        if not rows:
            raise InputError(f"No row of {table.name} is left.", "Leave out fewer rows (--where).")
        which = "not " * negated + " or ".join(f"“{shortened(value)}”" for value in values)
        notice = f"Only the rows where “{shortened(heading)}” is {which} were used"
        table = table.take(rows).noting(f"{notice} ({len(rows):,} of {len(cells):,}).", method=True)
    return table


def _heads_groups(cells: list[str]) -> bool:
    """Return whether each label stands once above empty cells, as merged cells are saved."""
    labels = [cell for cell in cells if cell]
    is_spaced = bool(cells[0]) and not any(map(all, pairwise(cells))) and not cells[-1]
    is_each_once = 1 < len(set(labels)) == len(labels)
    return is_spaced and is_each_once and not all(map(vocabulary.marks_no_item, labels))


def _meant(table: Table, heading: str, value: str) -> list[str]:
    """Return the cells that are this value, or failing that, that are another spelling of it."""
    cells = dict.fromkeys(table.column(heading))
    if value in cells:
        return [value]
    number = parse_number(value) if is_number(value) else None
    alike = [
        cell
        for cell in cells
        if spelling(cell) == spelling(value) or (is_number(cell) and parse_number(cell) == number)
    ]
    if not alike:
        raise InputError(
            f"{table.name} has no row where “{shortened(heading)}” is “{shortened(value)}”.",
            f"That column has {listed(cells, 12)}.",
        )
    return alike


def _filled_down(table: Table) -> Table:
    """In a sheet made by hand, a rater or an item may be written only in its first row."""
    rater = headers.find(table.header, ColumnRole.RATER)
    if not (rater and headers.find(table.header, ColumnRole.RATING)):
        return table
    item = [*headers.item_ids(table.header), *(headers.find(table.header, r) for r in TEXTS)]
    for group in ([rater], [heading for heading in item if heading]):
        rows = list(zip(*map(table.column, group), strict=True))
        written = [row for row in rows if any(row)]
        if rows and all(rows[0]) and 1 < len(set(written)) == len(written) <= len(rows) / 2:
            above = accumulate((n * any(row) for n, row in enumerate(rows)), max)
            filled = table.take(list(above))
            columns = {heading: filled.column(heading) for heading in group}
            said = f"Empty cells under {listed(group)} were taken to repeat the one above."
            return table.with_columns(columns).noting(said)
    return table


def _second_table(table: Table) -> list[int]:
    """Return the rows after an empty one, if they leave out both ids and sentences."""
    for row in np.flatnonzero(np.diff(table.numbers) > 1)[-1:].tolist():
        left = [c for c in table.columns[:2] if all(c[: row + 1]) and not any(c[row + 1 :])]
        if len(left) == 2 and any(ColumnValues(c[: row + 1], (), {}).prose for c in left):
            return list(range(row + 1, len(table.numbers)))
    return []


def _footer(table: Table) -> list[int]:
    """Return the last rows, where they hold totals or a remark in place of a pair or a rater."""
    start = end = len(table.numbers)
    while start > max(1, end - _LONGEST_FOOTER):
        cells = [column[start - 1] for column in table.columns if column[start - 1]]
        if len(cells) > 1 and not (vocabulary.is_total(cells[0]) or _is_mean(table, start - 1)):
            break
        start -= 1
    # A lone cell right under the table may be a pair that was cut short.
    for row in range(start, end):
        cells = [column[row] for column in table.columns if column[row]]
        apart = table.numbers[row] > table.numbers[row - 1] + 1 and len(table.header) > 1
        total = cells and (_is_mean(table, row) or _is_total(table, row, cells[0]))
        if (apart and len(cells) < 2) or total:
            return list(range(row, end))
    return []


def _is_mean(table: Table, row: int) -> bool:
    """Return whether a row, whatever its label, has the means of several columns of ratings."""
    matched = 0
    for cells in table.columns:
        value, first = parse_number(cells[row]), parse_number(cells[0])
        if value and value % 1 and not (first or 0) % 1:
            above = ColumnValues(cells[:row], (), {})
            if above.whole and above.given.size:
                if abs(value - above.given.mean()) > 0.051:
                    return False
                matched += 1
    return matched > 1


def _is_total(table: Table, row: int, label: str) -> bool:
    """A word such as "mean" or "count" is also rated, so the row's cells must bear it out."""
    again = next(cells for cells in table.columns if cells[row]).count(label) > 1
    if again or not vocabulary.is_total(label):
        return False
    totals = []
    for cells in table.columns:
        above, value = ColumnValues(cells[:row], (), {}), parse_number(cells[row])
        if above.filled == 1 and not cells[row] and (above.textual or above.unique):
            return True
        if above.numeric and value is not None:
            given = above.given
            results = (given.mean(), given.sum(), np.median(given), given.size, given.std())
            close = any(abs(value - result) < 0.051 for result in results)
            totals.append(close or (above.whole and value % 1 != 0) or value > 2 * given[-1])
        elif cells[row] not in ("", label) and above.textual:
            return False
    return bool(totals) and 4 * sum(totals) >= 3 * len(totals)
