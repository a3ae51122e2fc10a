"""Whether a comma between digits marks decimals, or parts two ratings."""

import re

from ..tables import headers
from ..tables.numbers import is_missing
from ..tables.table import Table
from . import vocabulary
from .values import ColumnValues, correlation

_TWO_ENTRIES = re.compile(r"(?:100|[1-9]?\d),(?:100|[1-9]?\d)")
_AS_RATERS_DO = 0.6


def may_list_two(table: Table, heading: str) -> bool:
    """Return whether cells such as "6,7" may hold two ratings each, and no decimals.

    A mean's decimals have nothing to do with its whole part, but two raters share a scale.
    """
    cells = [cell for cell in table.column(heading) if not is_missing(cell)]
    both = [cell.split(",") for cell in cells if _TWO_ENTRIES.fullmatch(cell)]
    if 2 * len(both) <= len(cells) or any("," in c for c in cells if not _TWO_ENTRIES.fullmatch(c)):
        return False
    first, second = (ColumnValues(list(side), (), {}) for side in zip(*both, strict=True))
    if set(second.counts) <= {"0", "5"}:
        return False
    is_plural = re.search("[^s]s$", headers.key(heading)) and not vocabulary.is_mean(heading)
    is_within = first.given[0] - 2 <= second.given[0] and second.given[-1] <= first.given[-1] + 2
    agreement = correlation(first, [second])
    return bool(is_within and (is_plural or (agreement or 0) > _AS_RATERS_DO))
