"""Ratings that are listed in one cell, as "7,6,7" or as JSON, become columns or rows."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import chain

from ...display.phrasing import shortened
from ...runtime.errors import InputError
from ..evidence import vocabulary
from ..evidence.commas import may_list_two
from ..evidence.reading import TEXTS
from ..evidence.values import SHORT_SCALE, spelling
from ..tables import headers
from ..tables.cells import is_numeric
from ..tables.grid import check_extent
from ..tables.numbers import is_missing, is_number, parse_number
from ..tables.options import ColumnRole, ReadOptions
from ..tables.packed import as_cell, from_json, spread
from ..tables.stacking import numbered_columns, stacked
from ..tables.table import Table

_SAMPLE = 200
_ONE_ENTRY = re.compile(r'(\["?-?[\d.]*"?\])?')
_OUT_OF = re.compile(r"[\d.,]+?( ?/ ?(?:[4-7]|10|100)| ?%)")
_WITH_SPREAD = re.compile(r"(-?[\d.,]+) ?(?:\(\d+[.,]\d+\)|± ?[\d.,]+)")
_NAMED = re.compile(r"([^\W\d][\w.-]*)\s*[:=]\s*(\S+)")
_OF_A_LIST = headers.word_set(
    """notas marks avaliacoes avaliacions evaluaciones valoracions valoraciones puntuacions
    puntuaciones pontuacoes"""
)
"""Over words they would be notes, and over single numbers, counts."""
_RATINGS = (ColumnRole.RATING, ColumnRole.RATINGS)


def unpack_lists(table: Table, options: ReadOptions) -> Table:
    """Return the table with a column for each rater in a list, or a row if the raters are named."""
    table = _with_single_entries_bare(table if table.layout else _with_objects_spread(table))
    named: dict[str, ColumnRole] = {}
    for name, role in options.columns.items():
        with suppress(InputError):  # It may be one of the columns that are made here.
            named |= dict.fromkeys(table.find(name), role)
    packed = [
        heading
        for heading in table.header
        if named.get(heading, table.roles.get(heading, ColumnRole.RATINGS)) in _RATINGS
        and _lists_ratings(table, heading, options, heading in named)
    ]
    if len(chosen := [h for h in named if named[h] in _RATINGS]) == 1 and not packed:
        packed = [h for h in chosen if named[h] is ColumnRole.RATINGS and may_list_two(table, h)]
    if not (packed or table.layout or not set(named.values()).isdisjoint(_RATINGS)):
        return _with_numbered_raters_stacked(table)
    for heading in packed:
        lists = [_entries(cell) for cell in table.column(heading)]
        if raters := _raters_column(table, lists):
            return _as_rows(table, [*packed, raters], lists).with_role(ColumnRole.RATER, [raters])
        table = _as_columns(table, heading, lists, alone=len(packed) == 1)
    return table


def _with_objects_spread(table: Table) -> Table:
    """An object of texts or of lists, as `{"fluency": [6, 7]}`, has a column in each key."""
    packed = [heading for heading in table.header if table.column(heading)[0].startswith('{"')]
    objects = {heading: list(map(from_json, table.column(heading))) for heading in packed}
    wanted = {h: spread(own) for h, own in objects.items() if _are_parts(own)}
    uses = Counter(chain(table.header, *wanted.values()))
    for heading, columns in wanted.items():
        named = {f"{heading} {key}" if uses[key] > 1 else key: columns[key] for key in columns}
        if set(named).isdisjoint(table.header):
            table = table.with_columns(named).with_role(ColumnRole.IGNORE, [heading])
    return table


def _are_parts(objects: list[object]) -> bool:
    first = objects[0] if isinstance(objects[0], dict) else {}
    alike = all(isinstance(each, dict) and each.keys() == first.keys() for each in objects)
    lists = any(isinstance(value, list) and len(value) > 1 for value in first.values())
    texts = any(headers.find(list(first), role) for role in TEXTS)
    return alike and (lists or texts)


def _with_single_entries_bare(table: Table) -> Table:
    """A tool may list one choice, as `[7]`, and people write `5/7`, `70%` or `4.6 ± 0.9`."""
    bare, has_numbers = {}, cache(partial(_has_plain_numbers, table))
    for heading, cells in zip(table.header, table.columns, strict=True):
        if cells[0].startswith("[") and all(map(_ONE_ENTRY.fullmatch, set(cells))):
            bare[heading] = [cell.strip('[]"') for cell in cells]
        if _WITH_SPREAD.fullmatch(cells[0]) and all(
            map(_WITH_SPREAD.fullmatch, filter(None, cells))
        ):
            bare[heading] = [_WITH_SPREAD.sub(r"\1", cell) for cell in cells]
        top = next((given[1] for given in map(_OUT_OF.fullmatch, cells[:9]) if given), "")
        is_apart = "%" in top and has_numbers()
        if top and not is_apart and all(c.endswith(top) or is_missing(c) for c in set(cells)):
            bare[heading] = [cell.removesuffix(top) for cell in cells]
    return table.with_columns(bare)


def _has_plain_numbers(table: Table) -> bool:
    """Beside plain ratings, "50%" is a condition or a measure."""
    names = (h for h in table.header if headers.is_id(h) or headers.find([h], ColumnRole.RATER))
    ids = {*names, *headers.item_ids(table.header)}
    return any(is_numeric(table.column(h)) for h in table.header if h not in ids)


def _with_numbered_raters_stacked(table: Table) -> Table:
    """Beside "rating1" and "rating2", "worker1" and "worker2" say who gave each."""
    stems = numbered_columns(table)
    scores = [stem for stem in stems if headers.find([stem], ColumnRole.RATING)]
    people = [stem for stem in stems if headers.find([stem], ColumnRole.RATER)]
    # Two ids may be those of a pair's sentences.
    for stem in people + [h for h in stems if len(stems[h]) > 2 and _may_list_raters(table, h)]:
        rows = zip(*map(table.column, stems[stem].values()), strict=True)
        differ = all(len(set(who)) == len(who) for who in ([*filter(None, row)] for row in rows))
        for score in scores:
            if differ and len(stems[stem]) > 1 and set(stems[score]) == set(stems[stem]):
                both = {stem: stems[stem], score: stems[score]}
                return stacked(table, both, list(stems[stem])).with_role(ColumnRole.RATER, [stem])
    return table


def _entries(cell: str) -> Mapping[str, str]:
    """Return a list's ratings by each rater's name, or by place counted from 1."""
    value = from_json(cell)
    if isinstance(value, dict):
        return {name: as_cell(entry) for name, entry in value.items()}
    if not isinstance(value, list):
        inside = cell.removeprefix("c(").strip("[]() ")
        gap = next((gap for gap in (r"\s*[;|]\s*", r"\s*,\s*") if re.search(gap, inside)), r"\s+")
        value = [] if is_missing(inside) else [e.strip("'\"") for e in re.split(gap, inside)]
        named = [_NAMED.fullmatch(entry) for entry in value]
        if named and all(named):
            return {entry[1]: entry[2] for entry in named if entry}
    return {str(place): as_cell(entry) for place, entry in enumerate(value, 1)}


def _lists_ratings(table: Table, heading: str, options: ReadOptions, named: bool) -> bool:
    cells = [cell for cell in table.column(heading)[:_SAMPLE] if not is_missing(cell)]
    # "4,5" is a decimal, and "7 - identical" one rating, as is a word that has been given a number.
    labels = set(map(spelling, (*options.labels, *options.missing)))
    if 2 * sum(parse_number(c) is None and spelling(c) not in labels for c in cells) <= len(cells):
        return False
    lists = [list(_entries(cell).values()) for cell in cells]
    entries = list(chain(*lists))
    numbers = [parse_number(entry) or 0 for entry in entries if is_number(entry)]
    other = sum(is_missing(entry) or spelling(entry) in labels for entry in entries)
    if len(numbers) + other < 0.9 * len(entries) or not (numbers or options.labels):
        # Raters use few words, and often the same one.
        alike = 4 * sum(len(set(own)) < len(own) for own in lists) > len(lists)
        is_headed = named or bool(headers.certain([heading.removesuffix("s")], ColumnRole.RATING))
        is_listed = 2 * sum(bool(re.search("[;|,]", cell)) for cell in cells) > len(cells)
        return alike and is_headed and is_listed and 2 < len(set(entries)) <= SHORT_SCALE
    if named or names_ratings(heading):
        return not (vocabulary.is_measure(heading) and not named)
    short = max(map(abs, numbers), default=0) <= SHORT_SCALE and len(entries) >= 3 * len(cells)
    return (
        short
        and len(set(cells)) > 1
        and not (vocabulary.is_measure(heading) or headers.is_id(heading))
    )


def names_ratings(heading: str) -> bool:
    """Return whether a heading over several numbers says that they are ratings."""
    return (
        headers.key(heading) in _OF_A_LIST or vocabulary.is_score(heading) or _names_raters(heading)
    )


def _names_raters(heading: str) -> bool:
    stems = {word.removesuffix(end) for word in headers.parts(heading) for end in ("s", "es")}
    return len(headers.words(heading)) <= 3 and not stems.isdisjoint(headers.RATER_WORDS)


def _may_list_raters(table: Table, heading: str) -> bool:
    """Return whether a heading names raters, or ids that are no items' where nobody is named."""
    is_ids = len(headers.words(heading)) <= 3 and not {"id", "ids"}.isdisjoint(
        headers.parts(heading)
    )
    of_items = headers.item_ids([heading.removesuffix("s")])
    is_named = headers.find(table.header, ColumnRole.RATER)
    return _names_raters(heading) or (is_ids and not (of_items or is_named))


def _raters_column(table: Table, lists: list[Mapping[str, str]]) -> str | None:
    """Return a column that lists as many different raters as each row has ratings."""
    for heading in (heading for heading in table.header if _may_list_raters(table, heading)):
        names = [_entries(cell) for cell in table.column(heading)]
        if names != lists and all(
            len(set(who.values())) == len(given) for who, given in zip(names, lists, strict=True)
        ):
            return heading
    return None


def _as_rows(table: Table, packed: list[str], lists: list[Mapping[str, str]]) -> Table:
    columns: dict[str, list[str]] = {heading: [] for heading in packed}
    for heading, cells in columns.items():
        for cell, places in zip(table.column(heading), lists, strict=True):
            entries = _entries(cell)
            cells += [entries.get(place, "") for place in places]
    return table.take([row for row, given in enumerate(lists) for _ in given]).with_columns(columns)


def _as_columns(table: Table, heading: str, lists: list[Mapping[str, str]], alone: bool) -> Table:
    raters = list(dict.fromkeys(rater for entries in lists for rater in entries))
    check_extent(len(lists), len(table.header) + len(raters), table.name)
    by_place = not any(cell.startswith("{") or _NAMED.match(cell) for cell in table.column(heading))
    stem = "rater " * by_place if alone else f"{heading} rater "
    if any(stem + rater in table.header for rater in raters):
        stem = f"{heading} rater "
    columns = {stem + rater: [entries.get(rater, "") for entries in lists] for rater in raters}
    table = table.with_columns(columns).with_role(ColumnRole.IGNORE, [heading])
    table = replace(table, unpacked={**table.unpacked, heading: list(columns)})
    if not by_place:
        return table
    return table.noting(
        f"“{shortened(heading)}” lists ratings without their raters, so a rating's place in the "
        "list was taken as its rater.",
        method=True,
    )
