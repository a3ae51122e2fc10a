"""Which row of a table of scores belongs to each pair."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence

from ....datasets.records import Pair
from ....datasets.tables import headers
from ....datasets.tables.cells import is_numeric
from ....datasets.tables.numbers import parse_number
from ....datasets.tables.options import ColumnRole
from ....datasets.tables.table import Table, rows_named
from ....datasets.targets import unmarked
from ....display.phrasing import listed, shortened
from ....runtime.errors import InputError

_JOINT = re.compile(r"\[SEP\]|</s>|\|+|\t")
_NUMBERED = re.compile(r"\D{0,20}(\d{1,9})")


def match_rows(
    table: Table, pairs: Sequence[Pair], scores: Collection[str]
) -> tuple[list[int | None], list[str]]:
    """Return each pair's row, by id, sentences or order, and notices. `scores` name no pair."""
    ids, sentences = headers.find(table.header, ColumnRole.ID), _sentences(table, pairs)
    notices, is_typed = [], not all(pair.id for pair in pairs)
    if not sentences and (is_typed or not ids):
        sentences = _sentences_by_cells(table, pairs)
    if is_typed and not sentences:
        raise InputError(
            f"{table.name} has no sentences, so a typed pair cannot be found in it.",
            "Choose the pair from the set that the file was made for.",
        )
    # In a Latin square, an item's number stands for several sentences.
    shared = ids and sentences and len({*table.column(ids)}) < len({*sentences})
    if ids and not (is_typed or shared):
        rows = _by_id(table, table.column(ids), sentences, pairs)
    elif sentences:
        rows = _match(table, sentences, [_texts(pair.a.text, pair.b.text) for pair in pairs])
    else:
        _check_no_key(table, pairs, scores)
        rows = _by_order(table, pairs)
        notices.append(f"{table.name} has no ids or sentences, so its rows were taken in order.")
    return rows, notices + _unmatched(table, rows, pairs)


def _sentences(table: Table, pairs: Sequence[Pair]) -> list[frozenset[str]]:
    a, b = (
        headers.find(table.header, role) for role in (ColumnRole.SENTENCE_A, ColumnRole.SENTENCE_B)
    )
    # "A" and "B" may as well be two systems.
    if a and b and not is_numeric(table.column(a)):
        return list(map(_texts, table.column(a), table.column(b)))
    named = headers.possible(table.header, ColumnRole.SENTENCE)
    alone = max(named, key=lambda heading: sum(map(len, table.column(heading))), default=None)
    if alone and not is_numeric(table.column(alone)) and all(pair.is_single for pair in pairs):
        return list(map(_texts, table.column(alone)))
    return []


def _sentences_by_cells(table: Table, pairs: Sequence[Pair]) -> list[frozenset[str]]:
    """Return the pairs in two columns under any headings, or in one as "a [SEP] b"."""
    wanted = {_texts(pair.a.text, pair.b.text) for pair in pairs}
    known = frozenset[str]().union(*wanted)
    columns = (
        [_texts(*_JOINT.split(cell)) for cell in cells]
        for cells in table.columns
        if not is_numeric(cells)
    )
    held = [
        own for own in columns if 2 * sum(bool(each and each <= known) for each in own) > len(own)
    ]
    rows = [frozenset[str]().union(*cells) for cells in zip(*held[:2], strict=True)]
    # Where the rows that match are in their places, one that is spelt otherwise is in its own.
    in_place = (
        row == _texts(p.a.text, p.b.text) or row not in wanted
        for row, p in zip(rows, pairs, strict=True)
    )
    if len(rows) == len(pairs) > 1 and all(in_place) and not wanted.issuperset(rows):
        return []
    return rows if 2 * sum(row in wanted for row in rows) > len(rows) else []


def _texts(*sentences: str) -> frozenset[str]:
    """Return a key that ignores order, case, spacing, a marked word and the final stop."""
    bare = (marked[0] if (marked := unmarked(text)) else text for text in sentences)
    plain = (unicodedata.normalize("NFKC", text).casefold().replace("’", "'") for text in bare)
    return frozenset(" ".join(text.split()).rstrip(". ") for text in plain if text)


def _by_id(
    table: Table, ids: list[str], sentences: list[frozenset[str]], pairs: Sequence[Pair]
) -> list[int | None]:
    known = {pair.id for pair in pairs}
    # A spreadsheet makes 7 of 007, and pandas 7.0 of 7.
    by_number = {parse_number(pair.id): pair.id for pair in pairs} | {None: ""}
    given = [cell if cell in known else by_number.get(parse_number(cell)) or cell for cell in ids]
    rows = _match(table, given, [pair.id for pair in pairs])
    for row, pair in zip(rows, pairs, strict=True):
        if row is not None and sentences and sentences[row] != _texts(pair.a.text, pair.b.text):
            raise InputError(
                f"{table.at(row)}: these are not the sentences of pair {pair.id}, which begins "
                f"“{shortened(pair.a.text)}”.",
                "Remove the ids to match rows by sentence, or the sentences to match them by id.",
            )
    strange = next((row for row, cell in enumerate(given) if cell not in known), None)
    if strange is not None and None in rows and not sentences:
        raise InputError(
            f"{table.at(strange)}: no pair has the id “{shortened(ids[strange])}”, and "
            f"pair {pairs[rows.index(None)].id} has no row. The ids may be shifted.",
            f"Use the pairs' own ids, which begin with {pairs[0].id}, or add their sentences.",
        )
    return rows


def _match(table: Table, given: Sequence[Hashable], wanted: Sequence[Hashable]) -> list[int | None]:
    """Return each pair's row. Like pairs share one row, or take one each, in order."""
    rows, askers = defaultdict(list), defaultdict(list)
    for row, key in enumerate(given):
        rows[key].append(row)
    for position, key in enumerate(wanted):
        askers[key].append(position)
    matched: list[int | None] = [None] * len(wanted)
    for key, positions in askers.items():
        if len(rows[key]) not in (0, 1, len(positions)):
            numbers = [table.numbers[row] for row in rows[key]]
            raise InputError(
                f"{table.name} scores the same pair in {rows_named(numbers)}.",
                "Keep one row for each pair, and give each system a column of its own.",
            )
        for position, row in zip(positions, rows[key] * len(positions), strict=False):
            matched[position] = row
    if all(row is None for row in matched):
        raise InputError(
            f"No row of {table.name} has the id or the sentences of one of these pairs.",
            "Check that it was made for this dataset.",
        )
    return matched


def _check_no_key(table: Table, pairs: Sequence[Pair], scores: Collection[str]) -> None:
    """Rows that are numbered in another order have been sorted or shuffled."""
    for heading in (heading for heading in table.header if heading not in scores):
        ends = [_NUMBERED.fullmatch(cell) for cell in table.column(heading)]
        numbers = [int(end[1]) for end in ends if end]
        is_a_key = (
            len(set(numbers)) == len(ends) == max(numbers, default=0) - min(numbers, default=0) + 1
        )
        is_in_order = numbers == sorted(numbers) or table.column(heading) == [p.id for p in pairs]
        if is_a_key and not (is_in_order or headers.is_design(heading)):
            raise InputError(
                f"{table.name} has no ids or sentences, and {listed([heading])} shows that its "
                "rows are out of order.",
                "Sort them by it, or head it id if it holds the pairs' ids. If it is a system's "
                "ranks, declare it with --similarity COLUMN.",
            )


def _by_order(table: Table, pairs: Sequence[Pair]) -> list[int | None]:
    if len(table.numbers) != len(pairs):
        raise InputError(
            f"{table.name} has {len(table.numbers):,} rows for {len(pairs):,} pairs, and no ids "
            "or sentences to tell which is which.",
            "Add an id column, or write NA for a pair without a score.",
        )
    sides = [_texts(pair.a.text, pair.b.text) for pair in pairs]
    known = frozenset[str]().union(*sides)
    for column in table.columns:
        for row, cell in enumerate(column):
            if (text := _texts(cell)) <= known and not text <= sides[row]:
                raise InputError(
                    f"{table.at(row)}: “{shortened(cell)}” belongs to another pair, so the "
                    "rows are not in the pairs' order.",
                    "Add an id column, or both sentences of each pair.",
                )
    return list(range(len(pairs)))


def _unmatched(table: Table, rows: Sequence[int | None], pairs: Sequence[Pair]) -> list[str]:
    notices = []
    if unscored := [pair.id for pair, row in zip(pairs, rows, strict=True) if row is None]:
        notices.append(f"{table.name} has no row for these pairs: {listed(unscored)}.")
    if unused := sorted(set(range(len(table.numbers))).difference(rows)):
        numbers = [table.numbers[row] for row in unused]
        notices.append(f"Skipped {rows_named(numbers)} of {table.name}: no such pair.")
    return notices
