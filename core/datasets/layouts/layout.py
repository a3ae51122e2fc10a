"""What a row is: an item, a single rating or a rater."""

import re
from itertools import combinations, permutations

from ...display.phrasing import listed
from ..evidence import vocabulary
from ..evidence.items import pair_codes
from ..evidence.reading import TEXTS, Reading
from ..evidence.values import determines, levels
from ..evidence.wording import question_pairs, question_sentences
from ..questions import Alternative
from ..tables import headers
from ..tables.options import ColumnRole, Layout


def find_layout(reading: Reading) -> Layout | None:
    """Return the layout that the table shows, or None with a doubt."""
    if reading.table.layout:
        return reading.table.layout
    free = reading.free()
    if not (reading.all(*TEXTS) or reading.named) and _has_a_row_for_each_rater(reading):
        return Layout.SURVEY
    reading.give_first(ColumnRole.RATER, headers.certain(free, ColumnRole.RATER), "its heading")
    people = reading.all(ColumnRole.RATER) or reading.possible_raters()
    if _rater_by_cells(reading, people) or reading.all(*TEXTS):
        return Layout.LONG if reading.one(ColumnRole.RATER) else Layout.WIDE
    item = reading.one(ColumnRole.ID) or next(iter(headers.item_ids(free)), None)
    rating = reading.one(ColumnRole.RATING) or headers.find(free, ColumnRole.RATING)
    pair = bool(item and (headers.is_pair(item) or item in reading.named))
    series = sum(headers.names_one_rater("_".join(headers.parts(h)[-2:])) for h in free)
    if people and not (series > 1 and not reading.one(ColumnRole.RATER)):
        names = reading.values(people[0])
        repeated = names.filled == 1 and 1 < len(names.counts) <= len(names.cells) / 2
        if (item and rating) or pair or repeated:
            return Layout.LONG
        return Layout.SURVEY
    if pair or series or reading.table.unpacked or (item and rating) or reading.parts_of_a_clause():
        return Layout.WIDE
    numeric = [heading for heading in free if reading.values(heading).numeric]
    asked = [heading for heading in numeric if len(headers.words(heading)) > 2]
    if len(question_pairs(reading, numeric)) > 1 or len(question_sentences(reading, asked)) > 4:
        return Layout.SURVEY
    _ask_what_a_row_is(reading, numeric)
    return None


def _has_a_row_for_each_rater(reading: Reading) -> bool:
    """Return whether there are many columns of ratings, beside names or headed Q1, Q2 and so on."""
    free = reading.free()
    rated = [h for h in free if reading.values(h).numeric and not headers.names_one_rater(h)]
    numbered = [h for h in rated if re.fullmatch(r"(q|item|pair|question)\d+", headers.key(h))]
    first = reading.values(free[0]) if free and headers.find(free[:1], ColumnRole.RATER) else None
    return len(rated) >= 5 and (2 * len(numbered) > len(rated) or bool(first and first.unique))


def _rater_by_cells(reading: Reading, people: list[str]) -> bool:
    """A "subject", a "name" or even an "id" is the rater if it differs between an item's rows."""
    free, items = reading.free(), pair_codes(reading, either_order=True)
    if not (reading.all(*TEXTS, ColumnRole.ID) or people):
        items = next((reading.values(h).codes for h in free if headers.is_pair(h)), None)
    if items is None or 1.5 * levels(items) > len(items):
        return False
    # An id is a participant's if it goes with many items, each of which has many.
    ids = {h: reading.values(h).codes for h in free if headers.key(h) in ("id", "code")}
    ids = {h: own for h, own in ids.items() if 2 * levels(own) <= len(items)}
    crossing = [h for h in ids if levels(ids[h], items) >= 1.5 * max(levels(ids[h]), levels(items))]
    differing = (h for h in people + crossing if not determines(items, reading.values(h).codes))
    if heading := reading.give_first(ColumnRole.RATER, differing, "it differs within an item"):
        reading.notices.append(f"Took {listed([heading])} as the rater.")
    return heading is not None


def _ask_what_a_row_is(reading: Reading, numeric: list[str]) -> None:
    table = reading.table
    header = "" if any(table.written) else " If a row is the header, name it (--header-row N)."
    readings = [
        Alternative("A row is an item, and a column a rater", {"layout": "wide"}),
        Alternative("A row is a rater, and a column an item", {"layout": "survey"}),
    ]
    repeating = [
        h for h in reading.free() if 2 * len(reading.values(h).counts) <= len(table.numbers)
    ]
    names = [heading for heading in repeating if reading.values(heading).textual]
    people = sorted(names, key=lambda h: (not headers.is_id(h), reading.values(h).prose))[:2]
    by_one = [reading.naming(f"A row is one rating, by {listed([h])}", rater=[h]) for h in people]
    # Without headings, a rater and an item are the two columns that tell the rows apart.
    for first, second in permutations(repeating[:2] * (not any(table.written)), 2):
        if levels(reading.values(first).codes, reading.values(second).codes) == len(table.numbers):
            label = f"A row is one rating, by {listed([first])} of {listed([second])}"
            by_one.append(reading.naming(label, rater=[first], id=[second]))
    for both in combinations(repeating[:4] * any(map(vocabulary.is_score, numeric)), 2):
        if levels(*(reading.values(heading).codes for heading in both)) == len(table.numbers):
            by_one.append(reading.naming(f"A row is an item, named by {listed(both)}", id=both))
    if headers.item_ids(repeating) or any(map(headers.is_id, repeating)):
        by_one.append(Alternative("A row is one rating, by an unnamed rater", {"layout": "long"}))
    readings = by_one if people and len(numeric) <= 2 else readings + by_one
    reading.ask(
        f"it has no column for sentence_a and sentence_b, and does not show what a row is. Read "
        f"as {table.form}, it has {listed(table.header)}.",
        readings if numeric else [],
        "Head the sentences' columns so, or say which they are (--column HEADING=sentence_a)."
        + header,
    )
