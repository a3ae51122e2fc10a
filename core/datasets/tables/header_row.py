"""Which row of a file holds its headings, if any does."""

import re
from itertools import chain

from ...runtime.errors import InputError
from . import headers
from .grid import HEADER_WITHIN, Grid
from .numbers import is_missing, is_number
from .options import ColumnRole

_LIST = re.compile(r"\d[,;| ] ?\d|\w;\w")


def header_position(grid: Grid, header_row: int | None) -> int | None:
    """Return the header's place among the grid's rows, or None for a file without one."""
    if grid.keyed:
        return 0
    if header_row is not None:
        if header_row and header_row not in grid.numbers:
            raise InputError(
                f"{grid.name} has nothing in row {header_row}.",
                "Give the number of the row with the headings, or 0 if there is none.",
            )
        return grid.numbers.index(header_row) if header_row else None
    top = [[cell.strip() for cell in row] for row in grid.rows[:HEADER_WITHIN]]
    filled = [sum(map(bool, row)) for row in top]
    usual = sorted(filled)[len(filled) // 2]
    full = [position for position, count in enumerate(filled) if count >= max(usual - 1, 2)]
    # Words such as "judge" and "score" are also rated, so the values have their say.
    named = [p for p, row in enumerate(top) if headers.evidence(row) >= 2 and not _is_data(top, p)]
    if named:
        first = next((position for position in named if position in full), named[0])
        # In a header of two rows, with some cells merged, the lower has the raters' names.
        shared = set(top[first]) & set(top[first + 1]) if first + 1 in named else set()
        return first + (headers.evidence(list(shared)) >= 2)
    if not top[0][0] and filled[0] == len(top[0]) - 1 == usual - 1 and not _is_data(top, 0):
        return 0  # Only an index lacks a heading.
    first = next((p for p in full if not top[p][0].startswith("#")), 0)
    # One heading may stand for all the numbers that follow the texts.
    ends_at_numbers = [*map(is_number, top[first])][: filled[0]][-2:] == [False, True]
    is_wide = 2 * filled[0] >= usual or (ends_at_numbers and all(top[0][: filled[0]]))
    is_header = filled[0] > 1 and (is_wide or headers.evidence(top[0]))
    if first and is_header and _is_data(top, first):
        first = 0  # There are fewer headings than cells.
    return None if _is_data(top, first) else first


def _is_data(top: list[list[str]], position: int) -> bool:
    """Return whether a row is like those around it, as no header would be."""
    row, others = top[position], top[position + 1 :] or top[:position]
    if all(headers.certain(row, role) for role in (ColumnRole.SENTENCE_A, ColumnRole.SENTENCE_B)):
        return False
    numbers = [cell for cell in row if is_number(cell)]
    if not others:
        return bool(numbers)
    columns = [[other[n] for other in others if n < len(other)] for n in range(len(row))]
    numeric = [2 * sum(map(is_number, c)) > sum(not is_missing(x) for x in c) for c in columns]
    cells = list(zip(row, numeric, columns, strict=True))
    words = sum(number and not (is_number(cell) or is_missing(cell)) for cell, number, _ in cells)
    # One slip among the ratings does not make a header.
    if words and (
        words > 1 or len(numbers) < 3 or numbers == sorted(set(numbers), key=lambda n: (len(n), n))
    ):
        return False
    # pandas heads stacked values 0. The items and raters come again, and their headings do not.
    names = [(cell, column) for cell, number, column in cells if not number]
    if numbers == ["0"] and names[1:] and all(_is_new_to(column, cell) for cell, column in names):
        return False
    if numbers:
        like_the_last = position and [*map(is_number, top[position - 1])] == [*map(is_number, row)]
        return any(numeric) and bool(like_the_last or not _are_headings(row, numbers))
    # A pair whose ratings are words, or a list.
    below = set(chain(*others)) - {""}
    rest = [(cell, *c) for cell, _, c in cells if not (cell in below or _LIST.search(cell))]
    are_phrases = all(own[0].count(" ") > 1 and all(" " in c for c in own) for own in rest)
    if 0 < len(rest) < min(3, len(row)) and are_phrases and not headers.evidence(row):
        return True
    # A pair without a score, or a file of pairs alone.
    if all(" " in cell and not is_missing(cell) for cell, number, _ in cells if not number):
        long = all(len(cell.split()) >= 3 for cell, number, _ in cells if not number)
        if not headers.evidence(row) and (long or any(numeric)):
            return True
    blank = [column for _, number, column in cells if number]
    counts = any(c in ([str(n + s) for n in range(len(c))] for s in (0, 1)) for c in blank)
    return bool(blank) and not counts and headers.evidence(row) < 2


def _is_new_to(column: list[str], cell: str) -> bool:
    """Return whether a cell is short, over a column that keeps repeating other values."""
    repeats = len(column) >= 12 and 2 * len(set(column)) <= len(column)
    return repeats and cell not in column and cell.count(" ") < 2


def _are_headings(row: list[str], numbers: list[str]) -> bool:
    """Return whether a row's numbers are those of raters or of items: 1, 2, 3, or 101, 107, 112."""
    if len(numbers) == len(row) or not all(n.isdecimal() and len(n) < 19 for n in numbers):
        return False
    values = list(map(int, numbers))
    if len(values) >= 3 and values == list(range(1, len(values) + 1)):
        return True
    rising = len(values) >= 2 and values == sorted(set(values))
    return rising and bool(headers.evidence(row))
