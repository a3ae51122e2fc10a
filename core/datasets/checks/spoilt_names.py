"""Ids that a spreadsheet took for numbers or dates, which joins or splits raters and items."""

import re

import numpy as np
import pandas as pd

from ...display.phrasing import listed
from ..evidence.items import item_codes
from ..evidence.reading import TEXTS, Reading
from ..evidence.values import Codes, ColumnValues, combined
from ..tables.options import ColumnRole, Layout

_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")
_CUT_SHORT = re.compile(r"\d+[.,]\d")
_A_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]00:00:00)?|\d\d?-[A-Za-z]{3}|\d\d?/\d\d?/\d{4}")
_LIKE_A_DATE = re.compile(r"(0?[1-9]|1[0-2])[-/](0?[1-9]|1[0-2])")
_LAST_NUMBER = re.compile(r"[0-9]+$")
_FEWEST_DRAGGED = 8


def check_names(reading: Reading) -> None:
    """Ask about the ids in a long table. What they once were cannot be worked out."""
    rater = reading.one(ColumnRole.RATER)
    if reading.layout is not Layout.LONG or rater is None:
        return
    raters = reading.values(rater).codes
    items = item_codes(reading)
    signs = {
        (rater, "rounded different ids to"): _rounded(reading.values(rater)),
        (rater, "dragged one id into the series"): _dragged(reading.values(rater), items),
    }
    for heading in [] if reading.all(*TEXTS) else reading.all(ColumnRole.ID):
        ids = reading.values(heading)
        if not reading.options.keep_first:
            signs[heading, "dropped the last 0 of an id to give"] = _cut_short(ids, items, raters)
        signs[heading, "turned ids into the dates"] = _made_dates(ids, raters)
    for (heading, done), names in signs.items():
        if names and heading not in reading.named | reading.derived:
            roles = {"rater": [rater]} if heading == rater else {"id": reading.all(ColumnRole.ID)}
            reading.ask(
                f"under {listed([heading])}, a spreadsheet seems to have {done} "
                f"{listed(names, 3)}. If so, write the ids again, in cells formatted as text.",
                [reading.naming("The ids are right as they are", **roles)],
            )


def _rounded(raters: ColumnValues) -> list[str]:
    """Return the names such as 5.1E+11 that have the rows of several raters."""
    fewest = np.quantile(list(raters.counts.values()), 0.25)
    return [
        n for n in filter(_ROUNDED.fullmatch, raters.counts) if raters.counts[n] >= 1.5 * fewest
    ]


def _cut_short(ids: ColumnValues, items: Codes, raters: Codes) -> list[str]:
    """Return those such as 1.1 that their raters have twice, where 1.10 would follow 1.9."""
    again = pd.Series(combined(items, raters)).duplicated()
    shares = zip(ids.counts, again.groupby(ids.codes).mean(), strict=True)
    twice = [name for name, share in shares if share >= 0.3] if again.mean() < 0.3 else []
    return [name for name in filter(_CUT_SHORT.fullmatch, twice) if f"{name[:-1]}9" in ids.counts]


def _made_dates(ids: ColumnValues, raters: Codes) -> list[str]:
    """Return the dates among the ids, if other raters have ids such as 1-2 in their place."""
    dates, kept = ([*filter(shape.fullmatch, ids.counts)] for shape in (_A_DATE, _LIKE_A_DATE))
    if not (dates and kept):
        return []
    with_dates, without = (raters[pd.Series(ids.cells).isin(own)] for own in (dates, kept))
    return dates if np.intersect1d(with_dates, without).size == 0 else []


def _dragged(raters: ColumnValues, items: Codes) -> list[str]:
    """Return names that count up over different items, where the rows are otherwise by rater."""
    if len(items) < _FEWEST_DRAGGED or (np.diff(raters.codes) == 0).mean() < 0.4:
        return []
    ends = (_LAST_NUMBER.search(name[-9:]) for name in raters.counts)
    numbers = np.array([int(end[0]) if end else -9 for end in ends])[raters.codes]
    runs = np.cumsum(np.append(False, np.diff(numbers) != 1))
    rows = np.flatnonzero(runs == np.bincount(runs).argmax())
    is_dragged = np.unique(items[rows]).size >= max(_FEWEST_DRAGGED, len(rows) - 2)
    return [raters.cells[row] for row in rows[1:]] if is_dragged else []
