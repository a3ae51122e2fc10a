"""Checks on a finished reading, by its values: what it leaves unexplained becomes a question."""

import numpy as np
import numpy.typing as npt
import pandas as pd

from ...display.phrasing import listed, shortened
from ..evidence import phrases, vocabulary
from ..evidence.items import all_but, item_codes, only_where
from ..evidence.reading import TEXTS, Reading
from ..evidence.values import SHORT_SCALE, Codes, ColumnValues, Numbers
from ..evidence.wording import unrated
from ..questions import Alternative
from ..tables.numbers import is_missing
from ..tables.options import ColumnRole, Layout
from .doubles import check_rows

_FEWEST_RATINGS = 5
_MANY_RATINGS = 20
_MOST_PARTS = 12
_STANDARD_ERRORS = 3.5
_HIGH = f"have numbers above {SHORT_SCALE}"
_FINE = "have decimals"
_BINARY = "have only 0 or 1"

Signs = dict[str, npt.ArrayLike]
"""For each way to differ, which of a column's values do so."""


def check_leftovers(reading: Reading) -> None:
    """Ask where some rows are unlike the rest, or an end of the scale acts as a code."""
    ratings = reading.ratings()
    rows, columns = np.nonzero(~np.isnan(ratings))
    given = ratings[rows, columns]
    if reading.doubt or reading.options.scale or given.size < 2 * _FEWEST_RATINGS:
        return
    if not reading.all(ColumnRole.RATINGS, ColumnRole.RATER):
        return  # Means have any number of decimals, and no other rater to compare with.
    survey = reading.layout is Layout.SURVEY
    others = [] if survey else reading.free() + reading.all(ColumnRole.CONDITION)
    parts = [h for h in others if 1 < len(reading.values(h).counts) <= _MOST_PARTS]
    names = reading.all(ColumnRole.RATER, ColumnRole.ID) + reading.all(*TEXTS)[:1]
    codes = _codes_at_the_ends(reading, columns if survey else item_codes(reading)[rows], given)
    # Declaring the scale ends every doubt, so that answer must say what becomes of a code.
    whole = [reading.as_they_are(f"Use every row, without {end:g}", end) for end in codes]
    whole.append(reading.as_they_are("Use every row" + "".join(f", and {e:g}" for e in codes)))
    for heading in (h for h in parts + names if h not in reading.derived):
        _check_alike(reading, heading, rows, given, whole)
    for end, why in codes.items():
        reading.ask(
            f"{end:g} may be a code for no rating, as {why}.",
            [
                Alternative(f"Leave out {end:g}", {"missing": [f"{end:g}"]}),
                reading.as_they_are(f"Keep {end:g} among the ratings"),
            ],
        )
    if survey:
        check_rows(reading, pd.DataFrame(ratings))


def _check_alike(
    reading: Reading, heading: str, rows: Codes, given: Numbers, whole: list[Alternative]
) -> None:
    """Ask about a task, a rater or an item whose ratings or name are unlike the others'."""
    values, role = reading.values(heading), reading.roles.get(heading)
    codes = values.codes[rows]
    facts = pd.Series(given).groupby(codes).agg(["size", "min", "max", "median"])
    facts["fine"] = pd.Series(given * 2 % 1 != 0).groupby(codes).mean()
    facts.index = pd.Index(np.array(list(values.counts), dtype=object)[facts.index], dtype=object)
    is_chosen = heading in reading.chosen_by()
    is_item = role in (ColumnRole.ID, *TEXTS)
    signs = _item_signs(facts) if is_item else _part_signs(facts, role is ColumnRole.RATER)
    if vocabulary.is_condition(heading):
        signs.pop(_BINARY, None)  # On a scale from 0, it may be the worst condition.
    elif role is None and values.textual and vocabulary.names_a_kind(heading) and not is_chosen:
        few = facts["size"].between(_FEWEST_RATINGS - 1, len(given) / 5)
        signs["have one answer from everyone"] = few & (facts["min"] == facts["max"])
    if role is None and not vocabulary.is_measure(heading) and _is_the_top(values, facts):
        signs["are on a shorter scale"] = facts["max"] < given.max()
    if role in TEXTS:
        rows_of = zip(facts.index, facts["median"], facts["max"], strict=True)
        checks = np.array(unrated(reading, reading.rated, rows_of))
        signs["seem to be checks or instructions"] = checks & (4 * checks.sum() <= len(checks))
        signs["seem to be questions to the rater"] = _asked_at_an_end(reading, heading, facts.index)
    if role is ColumnRole.RATER:
        signs["seem to be a system's"] = facts.index.map(vocabulary.names_a_system)
        tests = np.array([*map(vocabulary.names_a_test, facts.index)])
        signs["seem to be a test run"] = tests & (3 * tests.sum() <= len(tests))
        signs["seem to be facts about the items"] = facts.index.map(vocabulary.names_no_person)
    if role is ColumnRole.RATER or (role is ColumnRole.ID and not reading.all(*TEXTS)):
        signs["have a name in place of a code"] = _uncoded(facts.index.tolist())
    for why, apart in signs.items():
        odd = facts.index[np.asarray(apart, dtype=bool)].tolist()
        if 0 < len(odd) < len(facts):
            readings = [all_but(heading, odd)]
            if role in (None, ColumnRole.CONDITION) and len(facts) > 2:
                readings += only_where(reading, heading)
            if role in (None, ColumnRole.CONDITION) or 3 * len(odd) >= len(facts):
                only = f"Only {listed(odd, 3)} under “{shortened(heading)}”"
                readings.append(Alternative(only, {"where": {heading: odd}}))
            reading.ask(
                f"the rows with {listed(map(shortened, odd), 3)} under “{shortened(heading)}” "
                f"{why}, unlike the others.",
                readings + whole,
            )


def _part_signs(facts: pd.DataFrame, of_raters: bool) -> Signs:
    enough, short = facts["size"] >= _FEWEST_RATINGS, facts["max"] <= SHORT_SCALE
    signs: Signs = {}
    # On a slider, the ratings of one bad sentence may all be low.
    sure = facts["size"] >= _FEWEST_RATINGS * (1 if of_raters else 4)
    if (short & sure & (facts["max"] >= 4)).any() and (facts["median"] > 2 * SHORT_SCALE).any():
        signs[_HIGH] = ~short
    whole = (facts["fine"] == 0) & short & enough
    is_most = not of_raters and 3 * facts["size"][whole].sum() > 2 * facts["size"].sum()
    if is_most or whole.sum() >= max(2, 0.6 * len(facts)):
        signs[_FINE] = enough & (facts["fine"] > 0.3)
    binary = enough & (facts["min"] == 0) & (facts["max"] == 1)
    if facts["min"][~binary].min() >= 1:
        signs[_BINARY] = binary
    return signs


def _is_the_top(values: ColumnValues, facts: pd.DataFrame) -> bool:
    """Return whether a column, under any heading, gives the top of its rows' scale."""
    stated = [values.parsed.get(cell) for cell in facts.index]
    spread = (facts["size"] >= 2 * _FEWEST_RATINGS) & (facts["max"] >= facts["min"] + 2)
    return len(facts) <= 3 and bool((spread & (facts["max"] == stated)).all())


def _item_signs(facts: pd.DataFrame) -> Signs:
    """An item has few ratings, so most of the others must show the scale."""
    several, short = facts["size"] >= 2, facts["max"] <= SHORT_SCALE
    usual = short & (facts["fine"] == 0)
    if usual.sum() < max(_FEWEST_RATINGS, 0.6 * len(facts)):
        return {}
    signs: Signs = {
        _HIGH: several & (facts["min"] > SHORT_SCALE),
        _FINE: several & (facts["fine"] >= 0.5) & (facts["max"] > facts["min"]),
    }
    asked = facts.index.str.endswith("?")
    highest, lowest = facts["max"][asked].max(), facts["min"].min()
    if facts["max"][~asked].max() > 2:
        signs[_BINARY] = asked & several & (highest == 1)
    if facts["max"][~asked].max() > lowest + 2 and facts["size"][asked].sum() >= _MANY_RATINGS:
        signs["seem to be answered yes or no"] = asked & (highest == lowest + 1)
    return signs


def _asked_at_an_end(reading: Reading, heading: str, texts: "pd.Index[str]") -> list[bool]:
    """Return which of a few questions each rater has after the items, or first and as "you"."""
    asked, rater = {t for t in texts if t.endswith("?")}, reading.one(ColumnRole.RATER)
    if not rater or not 0 < 4 * len(asked) <= len(texts):
        return [False] * len(texts)
    cells, raters = pd.Series(reading.table.column(heading)), reading.values(rater).codes
    items = (~cells.isin(asked)).groupby(raters)
    personal = [t for t in asked if phrases.has_a_person(t) or vocabulary.is_background(t)]
    is_first = (items.cumsum() == 0) & cells.isin(personal)
    is_last = items.cumsum() == items.transform("sum")
    are_apart = bool((is_first | is_last)[cells.isin(asked)].all())
    return [are_apart and text in asked for text in texts]


def _uncoded(names: list[str]) -> list[bool]:
    """Return which names are words, where most are codes with a number, such as "P3"."""
    coded = [any(map(str.isdigit, name)) for name in names]
    # Among random codes of one length, a few have no digit by chance.
    is_random = len(set(map(len, names))) == 1 and len(names[0]) > 7
    most = sum(coded) >= max(4, 0.75 * len(names)) and not is_random
    return [most and not (own or is_missing(name)) for name, own in zip(names, coded, strict=True)]


def _codes_at_the_ends(reading: Reading, items: Codes, given: Numbers) -> dict[float, str]:
    """Return each end of the scale that may stand for no rating, with the first sign of that."""
    points, codes = np.unique(given), dict[float, str]()
    if len(points) < 4 or points[-1] > SHORT_SCALE or (points % 1).any():
        return codes
    # Scales seldom run from 1 to 6, 8 or 9, and 0 often stands for an empty cell.
    ends = [(points[0], 1)] * bool(points[0] == 0)
    ends += [(points[-1], -1)] * bool(points[0] == 1 and points[-1] in (5, 6, 8, 9))
    for end, inwards in ends:
        # In a survey, a remark is about a whole response.
        remark = "" if reading.layout is Layout.SURVEY else _remark_beside(reading, end)
        signs = {
            "few scales run from 0 to 7": points[-1] == 7 and (given == end).sum() > 1,
            "the file's own means leave it out": _is_left_out_of_means(reading, end),
            f"it goes with the remark “{shortened(remark)}”": bool(remark),
            "the other raters put the same items far from it": _is_a_code(
                items, inwards * (given - end), end == 0
            ),
        }
        if why := next(filter(signs.get, signs), ""):
            codes[float(end)] = why
    return codes


def _is_left_out_of_means(reading: Reading, end: float) -> bool:
    means = [reading.values(h) for h in reading.table.header if vocabulary.is_mean(h)]
    if not means:
        return False
    ratings = pd.DataFrame(reading.ratings())
    without = ratings[(ratings == end).any(axis=1)].replace(end, np.nan).mean(axis=1).dropna()
    return len(without) > 0 and any(
        np.allclose(m.numbers[without.index], without, atol=0.051) for m in means
    )


def _remark_beside(reading: Reading, end: float) -> str:
    """Return a remark such as "cannot decide", if the rows that have one have this rating."""
    declined, first = np.zeros(len(reading.table.numbers), dtype=bool), ""
    for values in map(reading.values, reading.free() + reading.all(ColumnRole.CONDITION)):
        if values.filled < 0.5:
            # In a language that is not known, it is a remark that comes again and again.
            usual = [word for word in values.words if values.counts[word] >= _FEWEST_RATINGS]
            usual *= reading.layout is Layout.LONG
            remarks = dict.fromkeys([*filter(phrases.declines_to_answer, values.words)] or usual)
            declined |= [cell in remarks for cell in values.cells]
            first = first or next(iter(remarks), "")
    is_beside = first and (reading.ratings()[declined] == end).any(axis=1).mean() >= 0.8
    return first if is_beside else ""


def _is_a_code(items: Codes, steps: Numbers, is_zero: bool) -> bool:
    """Return whether the others put an item further from the end at 0 steps than at the next."""
    counted = steps > 0
    others = np.bincount(items, counted)[items] - counted
    mean = (np.bincount(items, steps)[items] - steps) / np.where(others > 0, others, np.nan)
    at_the_end = mean[~counted & (others > 0)]
    near = mean[counted & (steps <= np.unique(steps)[2]) & (others > 0)]
    usual = (steps - mean)[counted & (others > 0)]
    is_far = is_zero and at_the_end.size > 1 and usual.size and at_the_end.min() > 1
    if is_far and at_the_end.mean() > max(1.75, 2.5 * usual.std()):
        return True
    if min(at_the_end.size, near.size) < 3:
        return False
    error = max(near.std(), 0.5) * np.sqrt(1 / at_the_end.size + 1 / near.size)
    return bool(at_the_end.mean() - near.mean() > _STANDARD_ERRORS * error)
