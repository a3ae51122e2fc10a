"""Which columns tell a long table's items apart: an item is whatever fixes the stimulus."""

from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from ....display.phrasing import listed, shortened
from ...evidence import vocabulary
from ...evidence.items import all_but, explains, item_codes, only_where, sentence_codes
from ...evidence.reading import TEXTS, Reading
from ...evidence.values import Codes, coded, combined, determines, levels
from ...questions import Alternative
from ...tables.numbers import is_missing, is_number
from ...tables.options import ColumnRole

_FEW_LEVELS = 6
_KEEP = Alternative("They are repeats: keep each rater's first", {"keep_first": True})


def complete_key(reading: Reading, rater: Codes, ratings: np.ndarray) -> None:
    """Add to the id each column that tells its items apart, and ask about one that may."""
    items = item_codes(reading)
    varying = [h for h in _candidates(reading) if _varies(items, reading.values(h).codes)]
    answers = [h for h in varying if vocabulary.is_score(h.removesuffix("s"))]
    copies = [h for h in answers if _follows_the_rating(reading.values(h).codes, ratings)]
    copies += [heading for heading in varying if _is_in_the_ratings_words(reading, heading)]
    varying = [heading for heading in varying if heading not in copies]
    within = [h for h in varying if not determines(rater, reading.values(h).codes)]
    parts = [heading for heading in within if _is_design(reading, heading, items)]
    if sentence_codes(reading) is None:
        rest = [h for h in within if h not in parts]
        rest = [
            h for h in rest if not vocabulary.is_of_a_trial(h) or _is_a_planned_time(reading, h)
        ]
        parts += _factors(reading, rest, items, rater)
    if parts and reading.is_named(ColumnRole.ID):
        _ask_about(reading, parts, items, rater)
    elif parts:
        # One that the others determine would only lengthen the ids.
        for heading in parts:
            if _varies(items, reading.values(heading).codes):
                reading.give(ColumnRole.ID, [heading], "it tells items apart")
                items = item_codes(reading)
        reading.notices.append(f"Rows that differ in {listed(parts)} are different items.")
    varying = [heading for heading in varying if _varies(items, reading.values(heading).codes)]
    doubtful = [h for h in varying if _may_matter(reading, h, items, rater, ratings)]
    doubtful += [
        heading
        for heading in reading.free()
        if heading not in doubtful and _moves_ratings(reading, heading, items, rater, ratings)
    ]
    if doubtful:
        doubtful.sort(key=lambda heading: not vocabulary.is_question(heading))
        _ask_about(reading, doubtful, items, rater)
    _check_repeats(reading, items, rater, ~np.isnan(ratings))


def _ask_about(reading: Reading, doubtful: list[str], items: Codes, rater: Codes) -> None:
    """Ask whether the first column marks questions, items or neither. The rest come in turn."""
    heading, ids = doubtful[0], [*reading.all(ColumnRole.ID), *doubtful]
    are_factors = doubtful[1:] and not vocabulary.is_question(heading)
    together = [reading.naming(f"Items differ by {listed(doubtful)}", id=ids)] * bool(are_factors)
    reading.ask(
        f"“{shortened(heading)}” is not the same in all the rows of an item: it has "
        f"{listed(reading.values(heading).counts, 4)}. These may be different questions, or "
        "different items.",
        [*together, *_readings_of(reading, heading, items, rater)],
    )


def _readings_of(reading: Reading, heading: str, items: Codes, rater: Codes) -> list[Alternative]:
    repeats = levels(items, rater, reading.values(heading).codes) > levels(items, rater)
    question = vocabulary.is_question(heading)
    name = f"“{shortened(heading)}”"
    # Two experiments or tasks may each have had their own raters.
    apart = determines(rater, reading.values(heading).codes) and not vocabulary.is_list(heading)
    readings = only_where(reading, heading) if repeats or question or apart else []
    ids = [*reading.all(ColumnRole.ID), heading]
    readings.append(reading.naming(f"Split the items by {name}", id=ids))
    if not repeats:
        readings.append(reading.naming(f"{name} makes no difference", ignore=[heading]))
    elif not question:
        if levels(rater, reading.values(heading).codes) < len(rater):
            raters = [heading, *reading.raters]
            readings.append(reading.naming(f"Each {name} has raters of its own", rater=raters))
        same = reading.naming("They are repeats: keep each rater's first", ignore=[heading])
        readings.append(replace(same, options={**same.options, "keep_first": True}))
    return readings


def _candidates(reading: Reading) -> list[str]:
    return [
        heading
        for heading in reading.table.header
        if reading.roles.get(heading, ColumnRole.CONDITION) is ColumnRole.CONDITION
        and (heading in reading.named or not _is_of_a_trial(reading, heading))
        and (reading.values(heading).filled >= 0.5 or vocabulary.is_condition(heading))
    ]


def _is_in_the_ratings_words(reading: Reading, heading: str) -> bool:
    """Return whether a column has the scale's words, as the answer to another question does."""
    own, rated = reading.values(heading), reading.values(reading.rated[0])
    shared = [c for c in own.counts if c in rated.counts and not (is_number(c) or is_missing(c))]
    return len(shared) > 2 and 2 * len(shared) > len(own.counts)


def _is_of_a_trial(reading: Reading, heading: str) -> bool:
    """With no sentences to show it, "order" may be word order and not the order of trials."""
    values = reading.values(heading)
    if _is_a_planned_time(reading, heading):
        return False
    factor = vocabulary.may_be_a_factor(heading) and not reading.all(*TEXTS)
    worded = values.textual and len(values.counts) <= _FEW_LEVELS
    return vocabulary.is_of_a_trial(heading) and not (factor and worded)


def _is_a_planned_time(reading: Reading, heading: str) -> bool:
    """Return whether a "time" has a few levels, as a tense or a delay does and a clock does not."""
    values = reading.values(heading)
    few = len(values.counts) <= min(_FEW_LEVELS, len(values.cells) / 8)
    is_a_date = values.textual and any(map(str.isdigit, "".join(values.counts)))
    return few and not is_a_date and vocabulary.is_a_time(heading)


def _varies(items: Codes, column: Codes) -> bool:
    """Return whether a column has several values within items, a slip here and there aside."""
    cells = combined(items, column)
    item_of = items[np.unique(cells, return_index=True)[1]]
    sizes = np.bincount(cells)
    split = int((np.bincount(item_of) > 1).sum())
    shared = int((np.bincount(item_of[sizes > 1]) > 1).sum())
    return split > 0 and (shared > 0 or 4 * split >= levels(items))


def _is_shared(reading: Reading, heading: str, items: Codes) -> bool:
    """Return whether several raters saw each of an item's values, unlike a time or remark."""
    return 1.5 * levels(items, reading.values(heading).codes) <= len(items)


def _is_design(reading: Reading, heading: str, items: Codes) -> bool:
    values = reading.values(heading)
    if vocabulary.is_question(heading):
        return False
    if vocabulary.is_condition(heading):
        return True
    # A few wordings that go with every item may be the questions about it.
    if heading in reading.named or (values.prose and len(values.counts) > _FEW_LEVELS):
        return _is_shared(reading, heading, items)
    return len(values.counts) <= _FEW_LEVELS and any(map(vocabulary.marks_a_filler, values.counts))


def _factors(reading: Reading, within: list[str], items: Codes, rater: Codes) -> list[str]:
    """Return the columns, under any heading, whose values go round the items from list to list."""
    rest = [h for h in within if not vocabulary.is_question(h) and _is_shared(reading, h, items)]
    texts = [heading for heading in rest if reading.values(heading).textual]
    few = [h for h in rest if h in texts or len(reading.values(h).counts) <= _FEW_LEVELS]
    for group in filter(None, (few, texts)):
        if _is_latin_square(items, rater, combined(*(reading.values(h).codes for h in group))):
            return group
    return []


def _is_crossed(items: Codes, column: Codes) -> bool:
    """Return whether nearly every item has several of its values, unlike a second answer."""
    firsts = np.unique(combined(items, column), return_index=True)[1]
    split = np.bincount(items[firsts]) > 1
    # Fillers have a value of their own.
    alike = np.unique(items[np.isin(column, column[split[items]])])
    return bool(split.sum() >= 0.8 * alike.size)


def _is_latin_square(items: Codes, rater: Codes, column: Codes, fewest: int = 4) -> bool:
    """Return whether raters fall into lists: those who saw one item alike saw all alike."""
    if levels(items, rater) < len(items):
        return False
    split = np.bincount(items[np.unique(combined(items, column), return_index=True)[1]])
    first = items == split.argmax()
    lists = np.full(levels(rater), -1)
    lists[rater[first]] = column[first]
    rows = (lists[rater] >= 0) & (split[items] > 1)
    cells = combined(coded(lists[rater][rows].tolist()), items[rows])
    enough = (split > 1).sum() >= fewest and 2 * levels(cells) <= rows.sum()
    return bool(enough) and determines(cells, column[rows])


def _may_matter(
    reading: Reading, heading: str, items: Codes, rater: Codes, ratings: np.ndarray
) -> bool:
    values, worded = reading.values(heading), sentence_codes(reading) is not None
    if vocabulary.is_condition(heading) or (vocabulary.is_question(heading) and values.textual):
        return True
    if determines(rater, values.codes):
        return False
    shared, few = _is_shared(reading, heading, items), len(values.counts) <= _FEW_LEVELS
    if not (shared or few) or (values.numeric and vocabulary.is_score(heading)):
        return False
    resolved = levels(items, rater, values.codes) - levels(items, rater)
    if shared and resolved >= (1 if values.textual and not worded else 0.05 * len(items)):
        return True
    if few and not worded and _is_latin_square(items, rater, values.codes, fewest=2):
        return True
    return values.textual and not worded and _is_crossed(items, values.codes)


def _moves_ratings(
    reading: Reading, heading: str, items: Codes, rater: Codes, ratings: np.ndarray
) -> bool:
    """Return whether a column that has no role, under any heading, changes an item's ratings."""
    values = reading.values(heading)
    is_outcome = vocabulary.is_an_outcome(heading) and not _is_a_planned_time(reading, heading)
    is_a_raters = determines(rater, values.codes)
    # A "label" that a rater keeps to is no answer, and may be the task.
    if (is_outcome and not (is_a_raters and values.textual)) or not _varies(items, values.codes):
        return False
    if is_a_raters:
        # Kinds of people may disagree about one item. So may lists, whose sentences are known.
        people = vocabulary.is_background(heading) and not vocabulary.names_a_language(heading)
        # With a rater to itself, a value cannot be told from that rater's taste.
        alone = np.bincount(values.codes[np.unique(rater, return_index=True)[1]]) == 1
        known = vocabulary.is_list(heading) and sentence_codes(reading) is not None
        if people or alone.any() or known:
            return False
    elif not _is_crossed(items, values.codes) or _follows_the_rating(values.codes, ratings):
        return False
    shared = len(values.counts) <= _FEW_LEVELS or _is_shared(reading, heading, items)
    return shared and explains(items, values.codes, rater, ratings)


def _follows_the_rating(column: Codes, ratings: np.ndarray) -> bool:
    """Return whether a column is made from the rating, as its label or a yes or no is."""
    return determines(coded(np.nan_to_num(ratings, nan=-1e9).tolist()), column)


def _check_one_id_for_many(reading: Reading, items: Codes, cells: Codes) -> None:
    """An id that each of its raters has three times or more may stand for all the fillers."""
    if not reading.all(*TEXTS) and (heading := reading.one(ColumnRole.ID)):
        fewest = pd.Series(np.bincount(cells)[cells]).groupby(items).min()
        many = np.isin(items, fewest.index[fewest > 2])
        names = list(dict.fromkeys(compress(reading.table.column(heading), many)))
        if 0 < 4 * len(names) <= levels(items):
            cause = f"each rater has {listed(names, 3)} under {listed([heading])} several times."
            reading.ask(
                f"{cause} It may stand for different items.", [all_but(heading, names), _KEEP]
            )


def _check_repeats(reading: Reading, items: Codes, rater: Codes, rated: np.ndarray) -> None:
    """A rater who seems to repeat most items is a sign of a wrong key, or of two questions."""
    if reading.options.keep_first or rated.sum() < _FEW_LEVELS:
        return
    cells = combined(items, rater)
    sizes = np.bincount(cells[rated])
    _check_one_id_for_many(reading, items, cells)
    # Without sentences, fillers that are numbered like the items would pass for repeats.
    if (2 if reading.all(*TEXTS) else 4) * (sizes > 1).sum() <= (sizes > 0).sum():
        return
    readings = []
    for heading in reading.free() + reading.all(ColumnRole.CONDITION):
        codes = reading.values(heading).codes
        shared = _is_shared(reading, heading, items) or levels(rater) == 1
        if shared and levels(cells, codes) >= 0.9 * len(cells):
            readings += _readings_of(reading, heading, items, rater)[:-1]
        elif levels(cells, codes) >= 0.9 * len(cells) and levels(codes) <= len(codes) / 2:
            readings.append(reading.naming(f"The rater is “{shortened(heading)}”", rater=[heading]))
    reading.ask(
        "each rater seems to have rated many items more than once. Different items may share an "
        "id, or the file may hold several questions or sessions.",
        [*readings, _KEEP],
    )
