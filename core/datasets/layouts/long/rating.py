"""Which column of a long table holds the rating."""

import numpy as np
import pandas as pd

from ....display.phrasing import listed
from ...evidence import vocabulary
from ...evidence.items import explains, item_codes
from ...evidence.reading import TEXTS, Reading
from ...evidence.values import SHORT_SCALE, Codes, determines, levels
from ...tables import headers
from ...tables.numbers import is_missing
from ...tables.options import ColumnRole
from ..wide.means import plainest_scores


def find_rating(reading: Reading) -> None:
    """Give the role of the rating to the one column that can have it, or ask."""
    if reading.rated:
        return None
    table, free = reading.table, reading.free()
    items, raters = item_codes(reading), reading.values(reading.all(ColumnRole.RATER)[0]).codes
    numeric = [
        heading
        for heading in free
        if reading.values(heading).numeric
        and not (_is_other_number(heading) or _numbers_parts(reading, heading, items, raters))
    ]
    # A number that is the same for all of an item's raters describes the item.
    if 1.5 * levels(items) <= len(items):
        numeric = [h for h in numeric if not determines(items, reading.values(h).codes)] or [
            heading for heading in numeric if vocabulary.is_score(heading)
        ]
    if 2 * levels(raters) <= len(raters):  # And one that a rater keeps to describes the rater.
        numeric = [h for h in numeric if not determines(raters, reading.values(h).codes)] or [
            heading for heading in numeric if vocabulary.is_score(heading)
        ]
    plain = [heading for heading in free if headers.key(heading) == "rating"]
    if plain and numeric and reading.values(plain[0]).numeric and plain[0] not in numeric:
        return _ask_which_rating(reading, [*numeric, plain[0]])  # It may be an earlier mean.
    plain += [] if numeric else headers.certain(free, ColumnRole.RATING)[:1]
    scores = plainest_scores(reading, plain or list(filter(vocabulary.is_score, numeric)))
    if len(named := headers.certain(scores, ColumnRole.RATING)) == 1 and all(
        headers.possible([h], ColumnRole.RATING) for h in scores if h not in named
    ):
        scores = named
    worded = [h for h in free if vocabulary.is_score(h) and reading.values(h).textual]
    worded = [heading for heading in worded if len(reading.values(heading).counts) > 1]
    on_a_scale = [h for h in numeric if reading.values(h).coarse and reading.values(h).on_a_scale]
    if scores and not headers.find(scores, ColumnRole.RATING):  # "fluency" may be one of two.
        scores += [heading for heading in on_a_scale if not vocabulary.is_score(heading)]
    if scores and not plain:
        rest = [h for h in numeric if h not in scores and not vocabulary.is_an_outcome(h)]
        scores += [h for h in rest if _is_another_answer(reading, h, scores[0], items, raters)]
    scores += [h for h in numeric if len(scores) == 1 and _fills_in(reading, h, scores[0])]
    scores += [h for h in numeric if scores and h not in scores and vocabulary.amends(h)]
    if numeric and not (scores or worded or on_a_scale):  # A heading such as "note" may mislead.
        numeric = [h for h in free if _varies_on_a_scale(reading, h, items, raters)] + numeric
    candidates = scores or worded or on_a_scale or numeric
    # With nothing in its heading, only the raters' agreement tells a rating from a time.
    is_unsure = not (scores or worded) and any(_is_noise(reading, h, items) for h in on_a_scale)
    if len(candidates) == 1 and (scores or worded or on_a_scale) and not is_unsure:
        why = "its heading" if scores or worded else "it alone is on a scale"
        reading.give(ColumnRole.RATING, candidates, why)
        if not headers.certain(candidates, ColumnRole.RATING):
            reading.notices.append(f"Took {listed(candidates)} as the rating.")
    elif labelled := [h for h in free if _may_be_worded(reading, h, items, raters)] + candidates:
        likely = candidates if scores or worded else labelled
        _ask_which_rating(reading, list(dict.fromkeys(likely + on_a_scale)))
    else:
        reading.refuse(
            f"{table.name} has a row for each rater's answer, but no ratings. Its columns are "
            f"{listed(table.header, 20)}.",
            "Export it with the ratings, or say which column has them (--column HEADING=rating).",
        )
    return None


def _fills_in(reading: Reading, heading: str, rating: str) -> bool:
    """Return whether a column has ratings just where the other has none, as after a renaming."""
    is_rated = vocabulary.is_score(heading) or headers.key(heading) in headers.key(rating)
    return (
        is_rated
        and not reading.values(heading).narrow
        and can_be_joined(reading, [heading, rating])
    )


def can_be_joined(reading: Reading, headings: list[str]) -> bool:
    """Return whether no row has a rating in two of these columns."""
    given = [[not is_missing(cell) for cell in reading.table.column(h)] for h in headings]
    return len(headings) > 1 and bool(np.sum(given, axis=0).max() < 2)


def _is_noise(reading: Reading, heading: str, items: Codes) -> bool:
    """Return whether a long run of numbers differs no more between items than within them."""
    if reading.values(heading).top <= SHORT_SCALE:
        return False
    values = pd.Series(reading.values(heading).clean)
    return bool(values.groupby(items).var().mean() > 0.75 * values.var())


def _varies_on_a_scale(reading: Reading, heading: str, items: Codes, raters: Codes) -> bool:
    values = reading.values(heading)
    is_fixed = determines(items, values.codes) or determines(raters, values.codes)
    return values.numeric and values.coarse and values.on_a_scale and not is_fixed


def _may_be_worded(reading: Reading, heading: str, items: Codes, raters: Codes) -> bool:
    """Return whether a column has as many labels as a scale, which neither item nor rater fixes."""
    values = reading.values(heading)
    of_the_item = levels(items) < len(items) and determines(items, values.codes)
    is_fixed = of_the_item or determines(raters, values.codes)
    scaled = values.textual and 4 <= len(values.words) <= SHORT_SCALE
    return scaled and not (is_fixed or _is_other_number(heading))


def _is_another_answer(
    reading: Reading, heading: str, rating: str, items: Codes, raters: Codes
) -> bool:
    """Return whether a column has a scale on which the raters agree, and is not the rating's."""
    values = reading.values(heading)
    follows = determines(reading.values(rating).codes, values.codes)
    if values.narrow or follows or not values.on_a_scale:
        return False
    return explains(np.zeros_like(items), items, raters, values.clean)


def _ask_which_rating(reading: Reading, candidates: list[str]) -> None:
    readings = [reading.naming(f"The rating is {listed([h])}", rating=[h]) for h in candidates[:8]]
    if not reading.all(*TEXTS) and all(reading.values(h).coarse for h in candidates):
        versions = "Each is the rating of another version of the item"
        readings.append(reading.naming(versions, rater=reading.raters, ratings=candidates))
    elif can_be_joined(reading, candidates):
        joined = "Each fills in where the others are empty"
        readings.append(reading.naming(joined, rater=reading.raters, ratings=candidates))
    reading.ask(
        f"it is not clear which column holds the ratings: {listed(candidates)} could.", readings
    )


def _numbers_parts(reading: Reading, heading: str, items: Codes, raters: Codes) -> bool:
    """Return whether a column only tells a trial's rows apart, as a region's number does."""
    rows, codes = len(items), reading.values(heading).codes
    several = 2 * levels(items, raters) <= rows == levels(items, raters, codes)
    is_few = levels(codes) * levels(items, raters) <= 3 * rows
    return several and is_few and not vocabulary.is_score(heading)


def _is_other_number(heading: str) -> bool:
    if vocabulary.is_measure(heading) or vocabulary.is_summary(heading) or headers.is_id(heading):
        return True
    design = vocabulary.is_condition(heading) or vocabulary.is_of_a_trial(heading)
    return not vocabulary.is_score(heading) and (
        design or headers.is_design(heading) or headers.is_pair(heading)
    )
