"""Whether one column is a rater like the others beside it."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...evidence import vocabulary
from ...evidence.reading import Reading
from ...evidence.values import SHORT_SCALE, ColumnValues, correlation, row_means
from ...tables import headers

AGREEING = 0.3
"""A correlation only ever decides whether to ask. A rater who disagrees is still a rater."""
ENOUGH_ROWS = 6
OTHER_SCALE = "on another scale"
FINER = "with decimals, unlike the raters"
_ROWS_FOR_A_SHAPE = 10
_ROWS_PAST_CHANCE = 20
_UNLIKELY = 0.002


def verdict_on(
    reading: Reading, heading: str, core: list[str], member: bool, sure: bool, flanks: bool
) -> bool | str | None:
    """Return True for a rater, None if that is not clear, or else why it is none."""
    column, others = reading.values(heading), [reading.values(other) for other in core]
    others = [other for other in others if other.given.size]
    if not (others and column.given.size):
        return member or "no numbers"
    above = all(is_far_above(column, other) for other in others)
    # On a slider, a rating or two may well be low.
    far = above or (column.given.size > 2 and all(is_far_above(own, column) for own in others))
    if member and vocabulary.names_a_system(heading):
        return 2 * sum(map(vocabulary.names_a_system, core)) >= len(core) or None
    if vocabulary.amends(heading) or _is_a_copy(reading, heading, core):
        return None
    if member and sure:
        telling = len(others) > 1 and column.given.size >= ENOUGH_ROWS and not column.narrow
        return None if far and telling else True
    finer = not column.coarse and all(other.coarse for other in others)
    if not member and (far or (finer and column.decimals > 1)):
        return OTHER_SCALE if far else FINER
    r = correlation(column, others)
    unrelated = r is not None and r < AGREEING
    if _goes_beyond(column, others):
        return OTHER_SCALE if unrelated else None
    if not reading.table.as_written(heading) and any(reading.table.written) and not finer:
        return True  # There are more ratings than headings.
    if not member:
        # A rater who gave a rating or two may have used one point of the scale.
        flag = column.narrow and (column.top <= 1 or column.given.size > 2)
        return "not like the raters, by heading or by values" if unrelated or flag else None
    if len(others) < 2 or column.given.size < ENOUGH_ROWS:
        return True
    flat = column.narrow and all(np.ptp(other.given) >= 3 for other in others)
    styled = 3 * [*map(_style, core)].count(_style(heading)) < len(core)
    made = _follows_the_mean(column, others, styled) or _names_another(heading, core)
    places = list(map(reading.table.position, core))
    is_outer = not min(places) < reading.table.position(heading) < max(places)
    made = made or _has_few_levels(column, others)
    made = made or (is_outer and _is_rounded_mean(column, others))
    odd = unrelated and (styled or flanks or is_planned(column)) and agree(reading, core)
    in_turn = _goes_round(column) and not any(map(_goes_round, others))
    return None if flat or made or odd or in_turn else True


def agree(reading: Reading, group: Sequence[str]) -> bool:
    """Return whether most of these columns go with the others, or have too few rows to tell."""
    columns = [reading.values(heading) for heading in group[:8]]
    each = [correlation(c, [other for other in columns if other is not c]) for c in columns]
    return 2 * sum(r is None or r >= AGREEING for r in each) > len(each)


def is_like_a_rater(reading: Reading, heading: str, raters: Sequence[str]) -> bool:
    """Return whether a column has the raters' scale, and follows them closely."""
    column, others = reading.values(heading), list(map(reading.values, raters[:8]))
    if not column.coarse or np.unique(column.given).size < 4:
        return False
    is_apart = any(is_far_above(column, other) for other in others)
    return not is_apart and follows_closely(reading, column, raters)


def follows_closely(reading: Reading, column: ColumnValues, raters: Sequence[str]) -> bool:
    """Return whether a column goes with the raters' mean too well to be passed over."""
    return (correlation(column, list(map(reading.values, raters[:8]))) or 0) > 2 * AGREEING


def is_far_above(high: ColumnValues, low: ColumnValues) -> bool:
    """Return whether one column is on a much longer scale than another."""
    if not (high.given.size and low.given.size):
        return False
    unit = low.given.size >= 4 and -1 <= low.given[0] < 1 >= low.given[-1]
    if unit and high.top > 2 and (high.given[0] >= 1 or not low.whole or high.top > 3):
        return True
    return high.top > max(SHORT_SCALE, 2.5 * np.abs(low.given).max())


def is_planned(column: ColumnValues) -> bool:
    """Return whether its values rise or go round in turn, as a design's do and a rater's do not."""
    rising = len(column.counts) > 1 and (np.diff(column.clean) >= 0).all()
    return bool(rising) or _goes_round(column)


def may_match_by_chance(reading: Reading, heading: str, kind: str | None, block: list[str]) -> bool:
    """Return whether a column that equals the others' median or an end may yet be a rater."""
    if kind not in ("median", "minimum", "maximum") or not reading.table.as_written(heading):
        return False
    few = len(reading.table.numbers) < _ROWS_PAST_CHANCE and reading.values(heading).whole
    return few and _style(heading) in map(_style, block)


def is_unlikely_to_match(raters: list[ColumnValues]) -> bool:
    """Return whether one more such rater would hardly be within a half of them in every row."""
    if len(raters) < 2:
        return False
    given = pd.DataFrame(np.column_stack([rater.clean for rater in raters]))
    gaps = [given[n] - given.drop(columns=n).mean(axis=1) for n in given]
    return bool((np.abs(gaps) <= 0.5).mean() ** len(given) < _UNLIKELY)


def _goes_round(column: ColumnValues) -> bool:
    turn = len(column.counts)
    return 1 < turn <= len(column.cells) / 3 and column.cells[turn:] == column.cells[:-turn]


def _follows_the_mean(column: ColumnValues, others: list[ColumnValues], styled: bool) -> bool:
    """Return whether it never falls as their mean rises, as a class or an expected answer does."""
    spans = row_means(others).groupby(column.clean).agg(["min", "max"])
    usual = min(np.unique(other.given).size for other in others)
    if len(spans) == 2 and usual >= 5:
        return True
    # Over a few rows, a good rater does so too.
    enough = column.given.size >= (ENOUGH_ROWS if styled or 2 * len(spans) <= usual else 30)
    rising = (spans["min"].to_numpy()[1:] >= spans["max"].to_numpy()[:-1]).all()
    differ = not all(np.array_equal(column.clean, other.clean, equal_nan=True) for other in others)
    return bool(enough and rising and usual > 2 and differ)


def _is_rounded_mean(column: ColumnValues, others: list[ColumnValues]) -> bool:
    gap = (row_means(others) - column.clean).abs().max(skipna=False)
    if gap <= 0.25 and not column.whole and all(other.whole for other in others):
        return True
    is_near = len(others) > 3 and gap <= 0.5
    return bool(is_near) and is_unlikely_to_match(others)


def _has_few_levels(column: ColumnValues, others: list[ColumnValues]) -> bool:
    """Return whether it has only three far-apart points, as a planned level of 1, 4 or 7 does."""
    points = np.unique(column.given)
    is_sparse = len(points) == 3 and np.diff(points).min() > 1 and len(others) > 2
    varied = all(np.unique(other.given).size > 4 for other in others)
    return bool(is_sparse and varied and column.given.size >= _ROWS_FOR_A_SHAPE)


def _is_a_copy(reading: Reading, heading: str, others: list[str]) -> bool:
    """Return whether a merge in R or pandas has put "Ana_y" beside an equal "Ana_x"."""
    first = re.sub(r"(?<=[._])y$", "x", heading)
    return first in others and reading.table.column(first) == reading.table.column(heading)


def _names_another(heading: str, others: list[str]) -> bool:
    """Return whether a heading is another's with more, as "Ana (retest)" is."""
    own = headers.parts(heading)
    shorter = (p for p in map(headers.parts, others) if 0 < len(p) < len(own))
    return any(p in (own[: len(p)], own[-len(p) :]) for p in shorter)


def _goes_beyond(column: ColumnValues, others: list[ColumnValues]) -> bool:
    """Return whether many of its values are well outside the others' whole scale."""
    low, high = min(other.given[0] for other in others), max(other.given[-1] for other in others)
    if len(others) < 2 or column.given.size < ENOUGH_ROWS or low > 1 or high - low < 3:
        return False
    outside = np.maximum(low - column.given, column.given - high)
    return bool((outside > 0).mean() >= 0.25 and outside.max() >= max(2, (high - low) / 4))


def _style(heading: str) -> tuple[bool, bool]:
    return heading[:1].isupper(), heading.isalpha()
