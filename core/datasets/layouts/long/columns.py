"""The long layout: a row for each single rating."""

from collections import Counter
from itertools import filterfalse

import numpy as np
import pandas as pd

from ....display.phrasing import counted, listed, shortened
from ...evidence import vocabulary
from ...evidence.items import are_anonymous, explains, item_codes, pair_codes, sentence_codes
from ...evidence.reading import SIDES, TEXTS, Reading
from ...evidence.values import Codes, combined, determines, levels
from ...tables import headers
from ...tables.numbers import is_missing
from ...tables.options import ColumnRole
from ...tables.stacking import stacked
from ...tables.table import unique_headings
from ..trials import note_fillers, skip_rows_marked, sort_out_rows
from .item_key import complete_key
from .rating import can_be_joined, find_rating
from .spellings import join_spellings

_FEW_WORDS = 6


def read_long(reading: Reading) -> None:
    """Give the roles of the rater, the rating and the columns that make an item."""
    table = reading.table
    people = headers.certain(reading.free(), ColumnRole.RATER) + reading.possible_raters()
    reading.give_first(ColumnRole.RATER, people, "its heading")
    _number_the_raters(reading)
    if (rater := reading.one(ColumnRole.RATER)) is None:
        return reading.refuse(
            f"{table.name} needs a column for rater; it has {listed(table.header)}.",
            "Head it rater, or say which it is (--column HEADING=rater). If a row is a whole "
            "pair, say so (--layout wide).",
        )
    _join_ratings(reading)
    if (versions := reading.all(ColumnRole.RATINGS)) and reading.all(*TEXTS, ColumnRole.RATING):
        return reading.refuse(
            f"{table.name}: {listed(versions)} cannot be read as “ratings” beside a rater.",
            "Where a row is one rating, one column holds it (--column HEADING=rating).",
        )
    means = list(filter(vocabulary.names_a_centre, reading.values(rater).counts))
    skip_rows_marked(reading, rater, means, "a summary, and no rater's own rating")
    sort_out_rows(reading)
    _find_id(reading, reading.values(rater).codes)
    find_rating(reading)
    if not reading.rated:
        return None
    if not (reading.all(ColumnRole.ID, *TEXTS) or _item_by_cells(reading, rater)):
        return None
    rating = _stacked_versions(reading, versions) if versions else reading.all(ColumnRole.RATING)[0]
    _skip_rows_without_item(reading, rater)
    _skip_remarks(reading, rater, rating)
    note_fillers(reading)
    raters = reading.values(rater).codes
    if reading.one(ColumnRole.ID):
        _check_sentences_under_id(reading)
    _check_order(reading, raters)
    complete_key(reading, raters, reading.values(rating).clean)
    _check_numbering(reading, rater)
    return None if reading.doubt else join_spellings(reading, rater)


def _number_the_raters(reading: Reading) -> None:
    """Where nothing but the ratings tells an item's rows apart, a row's place is its rater."""
    if reading.one(ColumnRole.RATER):
        return
    table, ids = reading.table, reading.all(ColumnRole.ID) or headers.item_ids(reading.free())[:1]
    ids = ids or ([] if reading.all(*TEXTS) else list(filter(headers.is_id, reading.free())))
    items = reading.values(ids[0]).codes if ids else pair_codes(reading, either_order=False)
    if items is None or not are_anonymous(reading, items):
        return
    places = pd.Series(items).groupby(items).cumcount() + 1
    name = unique_headings([*enumerate(table.header, 1), (0, "place")])[-1]
    said = (
        "No column names the raters, so a rating's place among its item's was taken as its rater."
    )
    reading.table = table.with_columns({name: [*map(str, places)]}).noting(said, method=True)
    reading.derived.add(name)
    reading.give(ColumnRole.RATER, [name], "it is the row's place among its item's")


def _join_ratings(reading: Reading) -> None:
    """Batches that were put together may have their ratings under different headings."""
    parts = reading.all(ColumnRole.RATINGS)
    if reading.all(*TEXTS) and can_be_joined(reading, parts):
        rows = zip(*map(reading.table.column, parts), strict=True)
        cells = [next(filterfalse(is_missing, row), "") for row in rows]
        reading.replace_table(reading.table.with_columns({parts[0]: cells}))
        reading.give(ColumnRole.RATING, parts[:1], "your choice")
        reading.give(ColumnRole.IGNORE, parts[1:], "it is joined with the first of the ratings")


def _stacked_versions(reading: Reading, versions: list[str]) -> str:
    """Return the one column of ratings that is made of a column for each of an item's versions."""
    taken = [*enumerate(reading.table.header, 1), (0, "version"), (0, "rating")]
    version, rating = unique_headings(taken)[-2:]
    table = stacked(reading.table, {rating: dict(zip(versions, versions, strict=True))}, versions)
    reading.replace_table(table.with_columns({version: versions * len(reading.table.numbers)}))
    reading.give(ColumnRole.RATING, [rating], "your choice")
    reading.give(ColumnRole.ID, [version], "it is the heading of the rating's column")
    reading.derived.update([version, rating])
    return rating


def _find_id(reading: Reading, rater: Codes) -> None:
    """An id may also be the rater's, the row's, or an item's in all its conditions."""
    if reading.one(ColumnRole.ID):
        return
    free, pairs = reading.free(), pair_codes(reading, either_order=True)
    certain = headers.certain(free, ColumnRole.ID)
    several = levels(rater) > 1
    for heading in headers.item_ids(free):
        values = reading.values(heading)
        ids = values.codes
        # Something else must name the item, if this column does not.
        other = len(free) > 2 if pairs is None else 1.5 * levels(pairs) <= len(pairs)
        if several and 2 * levels(rater) <= len(ids) and determines(rater, ids):
            reading.give(ColumnRole.IGNORE, [heading], "it is the same in all of a rater's rows")
        elif several and other and values.unique and len(ids) > 3:
            reading.give(ColumnRole.IGNORE, [heading], "it only numbers the rows")
        elif (
            pairs is None
            or (values.filled == 1 and determines(ids, pairs))
            or (heading in certain and levels(ids, pairs) <= 1.5 * levels(pairs) + _blank(reading))
        ):
            reading.give(ColumnRole.ID, [heading], "its heading")
        elif heading in certain:
            reading.give(ColumnRole.IGNORE, [heading], "the same sentences have several such ids")
        if reading.one(ColumnRole.ID):
            break


def _blank(reading: Reading) -> int:
    """Return how many rows leave their sentences out."""
    return int((~np.any(sentence_codes(reading) or (), axis=0)).sum())


def _item_by_cells(reading: Reading, who: str) -> bool:
    """With no id and no sentences, the item is in the words that several raters were shown."""
    rater = reading.values(who).codes
    shared = [
        heading
        for heading in reading.free()
        if 1.5 * len(reading.values(heading).counts) <= len(rater)
        and not determines(rater, reading.values(heading).codes)
        and not vocabulary.is_rescaled(heading)
    ]
    words = [h for h in shared if reading.values(h).textual and reading.values(h).filled == 1]
    words = [h for h in words if not (vocabulary.is_of_a_trial(h) or vocabulary.is_question(h))]
    codes = [reading.values(heading).codes for heading in words]
    needed = _needed(reading, words, rater)
    idle = [heading for heading in words if heading not in needed]
    if words and not idle and 1.5 * levels(*codes) <= len(rater) <= 1.2 * levels(rater, *codes):
        if len(words) == 2 and _come_in_both_orders(reading, *words):
            for role, heading in zip(SIDES, words, strict=False):
                reading.give(role, [heading], "the two columns hold the same words, either way")
        else:
            reading.give(ColumnRole.ID, words, "it names what was rated")
        reading.notices.append(f"Took {listed(words)} as the item.")
        return True
    ids = [heading for heading in shared if heading in words or headers.is_id(heading)]
    between = [h for h in reading.free() if _is_between_raters(reading, h, rater)]
    fixed = [heading for heading in shared if not vocabulary.is_of_a_trial(heading)]
    groups = dict.fromkeys(map(tuple, (needed, words, words + between, ids, fixed, shared)))
    together = [group for group in groups if len(group) > 1]
    # The likeliest item is one that no rater has twice.
    together.sort(key=lambda own: -levels(rater, *(reading.values(h).codes for h in own)))
    readings = [
        reading.naming(f"The item is {listed(own)}", ignore=[*set(idle) - set(own)], id=own)
        for own in (*together, *([heading] for heading in shared[:5]))
    ]
    reading.ask(
        f"no column says which item a rating is of. It has {listed(reading.table.header, 20)}.",
        readings,
        "Add the item's id or its sentences, or say which column has them (--column HEADING=id).",
    )
    return False


def _come_in_both_orders(reading: Reading, first: str, second: str) -> bool:
    pairs = set(zip(*map(reading.table.column, (first, second)), strict=True))
    few = len(reading.values(first).counts) <= _FEW_WORDS  # Two factors may share their levels.
    return not few and any(a != b and (b, a) in pairs for a, b in pairs)


def _is_between_raters(reading: Reading, heading: str, rater: Codes) -> bool:
    """Return whether a column may be a factor of which each rater saw one level."""
    values = reading.values(heading)
    of_people = vocabulary.is_list(heading) or vocabulary.may_be_background(heading)
    few = 1 < len(values.counts) <= levels(rater) / 2 and values.textual
    return few and not of_people and determines(rater, values.codes)


def _needed(reading: Reading, columns: list[str], rater: Codes) -> list[str]:
    """Return the columns less those that split items at random, as a speaker's name may."""
    kept, ratings = list(columns), reading.values(reading.rated[0]).clean
    for heading in sorted(columns, key=lambda heading: len(reading.values(heading).counts)):
        if rest := [reading.values(other).codes for other in kept if other != heading]:
            items, own = combined(*rest), reading.values(heading).codes
            at_random = not determines(items, own) and determines(combined(items, rater), own)
            if at_random and not explains(items, own, rater, ratings):
                kept.remove(heading)
    return kept


def _skip_rows_without_item(reading: Reading, rater: str) -> None:
    """Fillers often have no number, and are then no item: nothing tells them apart."""
    if reading.all(*TEXTS) or (heading := reading.one(ColumnRole.ID)) is None:
        return
    cells, names = reading.table.column(heading), reading.table.column(rater)
    # An item may be called "NA", but then each rater has it once.
    ids, uses = item_codes(reading), Counter(zip(cells, names, strict=True))
    repeated = {cell for (cell, _), count in uses.items() if count > 1}
    marks = {cell for cell in repeated if is_missing(cell) or vocabulary.marks_a_filler(cell)}
    if not marks and len(repeated) == 1:  # All the fillers may have one number, such as 0.
        rows = [row for row, cell in enumerate(cells) if cell in repeated]
        marks = repeated if _are_marked(reading, rows) else marks
    rows = [row for row, cell in enumerate(cells) if cell in marks]
    once_each = len(set(zip(ids[rows], np.array(names)[rows], strict=True))) == len(rows)
    if once_each or len(rows) == len(cells):
        return
    if "" in marks and not _are_marked(reading, rows):
        return  # The id may be written only in an item's first row, which is refused.
    reading.skip_rows(rows, f"no item is named under “{shortened(heading)}”")
    reading.treatment.append(
        f"{counted(len(rows), 'answer')} with no item id, such as fillers, were left out."
    )


def _skip_remarks(reading: Reading, rater: str, rating: str) -> None:
    """A row may hold a remark, or the key that was pressed on a page of instructions."""
    if (sides := sentence_codes(reading)) is not None:
        column = reading.table.column
        unrated = np.isnan(reading.values(rating).numbers) & ~np.any(sides, axis=0)
        rows = np.flatnonzero(unrated).tolist()
        rows = [row for row in rows if not (column(rater)[row] and column(rating)[row])]
        reading.skip_rows(rows * (len(rows) < len(unrated)), "no sentence or rating")


def _are_marked(reading: Reading, rows: list[int]) -> bool:
    """Return whether some column calls each of these rows a filler."""
    columns = (reading.table.column(heading) for heading in reading.free())
    return any(all(vocabulary.marks_a_filler(cells[row]) for row in rows) for cells in columns)


def _check_sentences_under_id(reading: Reading) -> None:
    """Other sentences under an id are another item, unless they look like a slip in one row."""
    ids = combined(*(reading.values(heading).codes for heading in reading.all(ColumnRole.ID)))
    items = item_codes(reading)
    if levels(items) == levels(ids):
        return
    firsts = np.unique(items, return_index=True)[1]
    versions, sizes = np.bincount(ids[firsts]), np.bincount(items)
    split = versions[ids[firsts]] > 1
    alone = firsts[split & (sizes == 1)]
    several = (versions > 1).sum()
    slips = alone.size == split.sum() - several and 2 * several < levels(ids)
    if slips and not reading.is_named(ColumnRole.ID):
        table, row = reading.table, int(alone[0])
        other = next(n for n in np.flatnonzero(ids == ids[row]) if n != row)
        name = table.column(reading.all(ColumnRole.ID)[0])[row]
        reading.ask(
            f"in row {table.numbers[row]}, the id “{shortened(name)}” has other sentences than in "
            f"row {table.numbers[other]}. If that is a slip, correct it.",
            [reading.naming("They are different items", id=reading.all(ColumnRole.ID))],
        )
    reading.notices.append("Rows that have one id but different sentences are different items.")


def _check_numbering(reading: Reading, rater: str) -> None:
    """Participant 1 of one list or experiment need not be participant 1 of the next."""
    names = reading.values(rater)
    if reading.is_named(ColumnRole.RATER) or not all(map(str.isdecimal, names.counts)):
        return
    for heading in filter(vocabulary.is_a_run, reading.free()):
        runs = reading.values(heading).codes
        is_of_items = determines(item_codes(reading), runs)
        if is_of_items and levels(names.codes, runs) >= 1.5 * levels(names.codes):
            name = listed([heading])
            reading.ask(
                f"the same numbers under {listed([rater])} come again in each {name}.",
                [
                    reading.naming(f"Each {name} has raters of its own", rater=[heading, rater]),
                    reading.naming("They are the same people", rater=[rater]),
                ],
            )


def _check_order(reading: Reading, rater: Codes) -> None:
    """Raters may have been shown a pair either way round, or both orders may be items."""
    ordered, either = pair_codes(reading, False), pair_codes(reading, True)
    if ordered is None or either is None or not (both := levels(ordered) - levels(either)):
        return
    has_ids = bool(reading.one(ColumnRole.ID))
    if has_ids and not determines(item_codes(reading), ordered):
        return  # The ids have made the two orders one item.
    by_one_rater = levels(ordered, rater) - levels(either, rater)
    reading.either_order = not has_ids and 3 * both >= levels(either) and 10 * by_one_rater <= both
    firsts = np.unique(ordered, return_index=True)[1]
    swapped = firsts[np.bincount(either[firsts])[either[firsts]] > 1]
    a, b = ([reading.table.column(h)[row] for row in swapped] for h in reading.all(*SIDES)[:2])
    named = list({frozenset(pair): " | ".join(pair) for pair in zip(a, b, strict=True)}.values())
    outcome = (
        "No rater saw both, so each is one item."
        if reading.either_order
        else "Each order is an item of its own; to make them one, give them the same id"
        + " or leave the ids out (--column HEADING=ignore)" * (has_ids and not by_one_rater)
        + "."
    )
    occur = "1 pair occurs" if both == 1 else f"{both:,} pairs occur"
    reading.notices.append(f"{occur} in both orders: {listed(named, 4)}. {outcome}")
    if reading.either_order:
        reading.treatment.append("Ratings of a pair's two orders were pooled.")
