"""Whether every cell taken as a rating is one: a word, a missing code and a slip are not."""

from itertools import compress

import numpy as np

from ...display.phrasing import listed, shortened
from ..evidence import phrases
from ..evidence.choice_codes import check_codes
from ..evidence.commas import may_list_two
from ..evidence.items import all_but, only_where
from ..evidence.reading import Doubt, Reading
from ..evidence.values import (
    LONG_SCALE,
    MISSING_CODES,
    SHORT_SCALE,
    Numbers,
    coded,
    determines,
    spelling,
)
from ..questions import Alternative
from ..tables.numbers import is_number
from ..tables.options import ColumnRole, Layout

_MOST_WORDS = 15
_ENOUGH = 8
_PARTNERS = {"*": ["?"], "+": ["-", "--"], "++": ["-", "--"]}
"""Beside one of these marks, others that would mean no rating are points of the scale."""


def check_scale(reading: Reading) -> None:
    """Ask for the numbers of words, and about numbers that stand far from the rest."""
    headings = reading.rated
    _check_words(reading, headings)
    _check_decimals(reading, headings)
    # A declared scale settles what is a rating, and refuses the rest with its row.
    if not reading.options.scale:
        if reading.table.choice_codes and not reading.options.labels:
            check_codes(reading, headings)
        given = reading.ratings()
        _check_strays(reading, headings, given[~np.isnan(given)])


def _place(reading: Reading, heading: str, cell: str) -> str:
    row = reading.table.column(heading).index(cell)
    return f"row {reading.table.numbers[row]}: “{shortened(cell)}” under “{shortened(heading)}”"


def _check_decimals(reading: Reading, headings: list[str]) -> None:
    is_open = reading.layout is Layout.WIDE and reading.named.isdisjoint(headings)
    if is_open and len(headings) == 1 and may_list_two(reading.table, headings[0]):
        cell = next(cell for cell in reading.table.column(headings[0]) if "," in cell)
        reading.ask(
            f"{_place(reading, headings[0], cell)} may be two ratings, or one with decimals.",
            [
                reading.naming("Each cell lists two ratings", ratings=headings),
                reading.naming("Each cell is one mean", rating=headings),
            ],
        )


def _check_words(reading: Reading, headings: list[str]) -> None:
    cells = [(heading, word) for heading in headings for word in reading.values(heading).words]
    if not (cells or reading.options.labels):
        return
    # Among words, "None" may be the lowest point of the scale.
    settled = [*map(spelling, (*reading.options.labels, *reading.options.missing))]
    marks = [m for w in {*settled, *(word for _, word in cells)} for m in _PARTNERS.get(w, ())]
    for mark in (mark for mark in sorted({"None", *marks}) if spelling(mark) not in settled):
        cells += [(h, mark) for h in headings if mark in reading.values(h).counts]
    if not cells:
        return
    words = list({spelling(word): " ".join(word.split()) for _, word in cells}.values())
    cause = f"{reading.table.name}, {_place(reading, *cells[0])} is not a number."
    if reading.values(cells[0][0]).numeric:
        _check_no_second_header(reading, *cells[0])
    if reading.layout is Layout.LONG and reading.values(headings[0]).numeric:
        _check_kinds(reading, headings[0])
    slips = (not any(map(str.isalpha, word)) for word in words)
    if len(words) > _MOST_WORDS or (any(slips) and not (marks and len(words) > 1)):
        remedy = "Correct it, empty the cell, or declare it a missing value (--missing)."
        # A number's slip is to be corrected, but a mark such as "??" may stand for no rating.
        signs = [word for word in words if not any(map(str.isalnum, word))]
        left_out = Alternative(f"Leave out {listed(signs)}", {"missing": signs})
        reading.doubt = reading.doubt or Doubt(cause, (left_out,) * bool(signs), remedy=remedy)
    elif _mean_no_rating(reading, headings, words):
        reading.ask(
            f"{_place(reading, *cells[0])} is not a number.",
            [Alternative(f"Leave out {listed(words)}", {"missing": words})],
            "Correct it, or give it a number (--label).",
        )
    else:
        more = f" The ratings have {len(words)} such words." * (len(words) > 1)
        reading.ask_for_numbers(cause + more, words)


def _check_no_second_header(reading: Reading, heading: str, word: str) -> None:
    table = reading.table
    row = table.column(heading).index(word)
    cells = [column[row] for column in table.columns]
    if set(filter(None, cells)).intersection(table.written) and not any(map(is_number, cells)):
        reading.refuse(
            f"{table.at(row)} is a second header, with other columns than the first.",
            "Put each part's answers under the same headings, or keep the parts in separate files.",
        )


def _mean_no_rating(reading: Reading, headings: list[str], words: list[str]) -> bool:
    """Return whether they are such as "Don't know", and no point of the scale is missing."""
    points = np.unique(np.concatenate([reading.values(heading).given for heading in headings]))
    is_whole = points.size > SHORT_SCALE or (points.size > 2 and np.diff(points).max() <= 1)
    return bool(is_whole) and all(map(phrases.declines_to_answer, words))


def _check_kinds(reading: Reading, rating: str) -> None:
    """Words among numbers may answer another task, which some column then tells apart."""
    worded = np.isin(reading.table.column(rating), reading.values(rating).words)
    for heading in reading.free() + reading.all(ColumnRole.CONDITION) if worded.sum() > 1 else ():
        values = reading.values(heading)
        if len(values.counts) <= _MOST_WORDS and determines(values.codes, coded(worded.tolist())):
            kinds = list(dict.fromkeys(compress(values.cells, worded)))
            reading.ask(
                f"the rows with {listed(kinds, 3)} under “{shortened(heading)}” have words in "
                "place of numbers, unlike the others.",
                [all_but(heading, kinds), *only_where(reading, heading)],
            )


def _check_strays(reading: Reading, headings: list[str], given: Numbers) -> None:
    values, counts = np.unique(given, return_counts=True)
    rest = values[~np.isin(values, MISSING_CODES)]
    if rest.size < 2:
        return
    possible = values[np.isin(values, MISSING_CODES)].tolist()
    if codes := [code for code in possible if _is_far_from(code, rest)]:
        reading.missing_codes = codes
        named = listed((f"{code:g}" for code in codes), form="{}")
        total = counts[np.isin(values, codes)].sum()
        said = f"Values of {named} were taken as codes for no rating ({total:,} in all)."
        reading.notices.append(f"{said} If they are ratings, declare the scale (--scale).")
        reading.treatment.append(said)
    kept = ~np.isin(values, codes)
    if strays := _strays(values[kept], counts[kept]):
        _ask(reading, headings, strays, values[kept])


def _is_far_from(code: float, ratings: Numbers) -> bool:
    low, high = ratings[0], ratings[-1]
    if code < 0:
        return bool(low >= 0 or code < 2.5 * low)
    short = high <= SHORT_SCALE and (ratings < -SHORT_SCALE).sum() <= 2
    return bool(short or (code > 5 * LONG_SCALE and high <= LONG_SCALE))


def _strays(values: Numbers, counts: np.ndarray) -> list[float]:
    """Return a few whole numbers that are cut off from a short scale, such as -1, 9 or 77."""
    if values[0] == -1 and values[-1] > 4 * SHORT_SCALE and values[1] >= 0:
        return [-1]  # No slider runs from there.
    inside = np.abs(values) <= SHORT_SCALE
    # A few ratings from -3 to 3 may also stop at -1.
    least = 3 if counts.sum() >= 30 else 4
    if values[0] == -1 and values[values > -1][0] >= 0 and values[inside].max(initial=0) >= least:
        inside &= values != -1
    if values[-1] == 9 and 3 <= values[-2] <= 5 and values[0] >= 0:
        inside &= values != 9
    elif counts.sum() >= 30 and inside.sum() > 3:
        before, below, top = values[inside][-3:]
        if 3 <= below <= 7 and (top == 9 or (below + 2 < top < 10 and top != 7)):
            inside &= values != top
        elif 3 <= before < below - 2 and (below, top) in ((7, 8), (7, 9), (8, 9)):
            inside &= values < below
        if values[0] < 0 and values[values < 0][-1] < -3 and values[values >= 0].size > 3:
            inside &= values >= 0
    strays = values[~inside]
    # One code may fill most of the cells, where each rater had only some of the items.
    needed = max(_ENOUGH, 3 * counts[~inside].sum() * (strays.size > 1 or inside.sum() < 3))
    if not 0 < strays.size <= 3 or counts[inside].sum() < needed:
        return []
    # On a longer scale, the highest ratings are not cut off from the others.
    cut_off = (np.abs(strays) <= 9) | (np.abs(strays) > 1.5 * np.abs(values[inside]).max())
    shown = counts[inside].sum() >= 2 * inside.sum() or strays[0] == -1
    return strays.tolist() if cut_off.all() and shown and not (strays % 1).any() else []


def _ask(reading: Reading, headings: list[str], strays: list[float], values: Numbers) -> None:
    heading, cell = next(
        (heading, cell)
        for heading in headings
        for cell, value in reading.values(heading).parsed.items()
        if value in strays
    )
    rest, codes = values[~np.isin(values, strays)], [f"{value:g}" for value in strays]
    named = listed(codes, form="{}")
    reading.ask(
        f"{_place(reading, heading, cell)} stands apart from the other ratings, which run from "
        f"{rest[0]:g} to {rest[-1]:g}. It may be a slip, or a code for no rating.",
        (
            Alternative(f"Leave out {named}", {"missing": codes}),
            reading.as_they_are(f"Keep {named} among the ratings"),
        ),
    )
