"""Ids that a spreadsheet took for numbers or dates, which joins or splits raters and items."""

import re

import numpy as np
import pandas as pd

from ...display.phrasing import listed
from ..evidence.items import item_codes
from ..evidence.reading import TEXTS, Reading
from ..evidence.values import Codes, combined
from ..tables.options import ColumnRole, Layout

_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")
_CUT_SHORT = re.compile(r"\d+[.,]\d")
_A_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]00:00:00)?|\d\d?-[A-Za-z]{3}")
_LIKE_A_DATE = re.compile(r"(0?[1-9]|1[0-2])[-/](0?[1-9]|1[0-2])")
_NUMBERED = re.compile(r"(\D*)(\d{1,9})")
_FEWEST_DRAGGED = 5


def check_names(reading: Reading) -> None:
    """Ask about the ids in a long table. What they once were cannot be worked out."""
    rater = reading.one(ColumnRole.RATER)
    if reading.layout is not Layout.LONG or reading.options.scale or rater is None:
        return
    raters = reading.values(rater).codes
    cells = combined(item_codes(reading), raters)
    again = pd.Series(cells).duplicated().to_numpy() & (not reading.options.keep_first)
    signs = {
        (rater, "rounded different ids to"): _matching(reading, rater, _ROUNDED, again),
        (rater, "counted one id up to"): _dragged(reading, rater),
    }
    for heading in [] if reading.all(*TEXTS) else reading.all(ColumnRole.ID):
        # One rater may repeat an item, but 1.10 becomes 1.1 for all who had both.
        twice = pd.Series(again).groupby(reading.values(heading).codes).transform("mean") >= 0.3
        signs[heading, "dropped the last 0 of an id to give"] = _matching(
            reading, heading, _CUT_SHORT, twice.to_numpy() & (twice.mean() < 0.5)
        )
        signs[heading, "turned ids into the dates"] = _made_dates(reading, heading, raters)
    for (heading, done), names in signs.items():
        if names and heading not in reading.derived:
            reading.ask(
                f"under {listed([heading])}, a spreadsheet seems to have {done} "
                f"{listed(names, 3)}. If so, write the ids again, in cells formatted as text.",
                [reading.as_they_are("The ids are right as they are")],
            )


def _matching(
    reading: Reading, heading: str, shape: re.Pattern[str], rows: np.ndarray
) -> list[str]:
    cells = np.array(reading.table.column(heading), dtype=object)
    return list(filter(shape.fullmatch, dict.fromkeys(cells[rows])))


def _made_dates(reading: Reading, heading: str, raters: Codes) -> list[str]:
    """Return the dates among the ids, if other raters have ids such as 1-2 in their place."""
    values = reading.values(heading)
    dates, kept = ([*filter(shape.fullmatch, values.counts)] for shape in (_A_DATE, _LIKE_A_DATE))
    if not (dates and kept):
        return []
    with_dates, without = (raters[pd.Series(values.cells).isin(own)] for own in (dates, kept))
    return dates if np.intersect1d(with_dates, without).size == 0 else []


def _dragged(reading: Reading, rater: str) -> list[str]:
    """Return the names of one row each that count up, where the other raters rated every item."""
    counts = reading.values(rater).counts
    single = [name for name, count in counts.items() if count == 1]
    others = {count for count in counts.values() if count > 1}
    numbered = list(filter(None, map(_NUMBERED.fullmatch, single)))
    if len(numbered) < max(_FEWEST_DRAGGED, len(single)) or len(others) != 1:
        return []
    steps = np.diff([int(name[2]) for name in numbered])
    return single if len(single) % others.pop() == 0 and np.median(steps) == 1 else []
