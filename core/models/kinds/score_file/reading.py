"""From a table of scores to variants, with each row matched to its pair."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence

import numpy as np

from ....datasets.records import Pair
from ....datasets.tables import headers
from ....datasets.tables.cells import is_numeric, read_numbers
from ....datasets.tables.numbers import is_missing, parse_number
from ....datasets.tables.options import ColumnRole
from ....datasets.tables.table import Table, rows_named
from ....datasets.targets import unmarked
from ....display.phrasing import listed, shortened
from ....runtime.errors import InputError
from ...scores import Scores, Variant

_HUMAN = {"rating", "ratings", "human", "humans", "gold", "rater"}
_SYSTEM = {"pred", "predicted", "prediction", "model", "system", "estimated"}
LAYOUT = "Give a header, then a row for each pair with its id and its score: id,score."


def read_scores(
    table: Table,
    pairs: Sequence[Pair],
    is_declared: Callable[[str], bool] = lambda _: False,
    raters: Collection[str] = (),
) -> Scores:
    """Return each numeric column as a variant, with its rows matched to the pairs.

    A column headed as ratings, or by one of the `raters`, is one only if it `is_declared` so.
    """
    ids = headers.find(table.header, ColumnRole.ID)
    sentences = _sentences(table, pairs)
    numeric = [heading for heading in table.header if _holds_numbers(table, heading, ids)]
    human = [h for h in numeric if (_is_human(h) or h in raters) and not is_declared(h)]
    columns = {
        heading: np.array(read_numbers(table, heading), dtype=float)
        for heading in numeric
        if heading not in human
    }
    _check_columns(table, list(columns), human)
    notices = list(table.notices)
    is_typed = not all(pair.id for pair in pairs)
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
        rows = _by_order(table, pairs)
        notices.append(f"{table.name} has no ids or sentences, so its rows were taken in order.")
    empty = [heading for heading in table.header if all(map(is_missing, table.column(heading)))]
    if human or empty:
        notices.append(f"Not taken as a system's scores: {listed(human + empty)}.")
    notices += _unmatched(table, rows, pairs)
    variants = []
    for heading, values in columns.items():
        name = heading if any(table.written) else "score"
        scores = np.array([np.nan if row is None else values[row] for row in rows])
        variants.append(Variant(name, name, scores))
    return Scores(tuple(variants), notices=tuple(notices))


def _holds_numbers(table: Table, heading: str, ids: str | None) -> bool:
    cells = table.column(heading)
    if any(table.written):
        written = table.as_written(heading)
        counts = cells in ([str(n + first) for n in range(len(cells))] for first in (0, 1))
        if heading == ids or headers.is_id(written) or headers.is_design(written):
            return False
        if headers.is_index(written) and (written or counts):
            return False
    return is_numeric(cells)


def _is_human(heading: str) -> bool:
    words = set(headers.words(heading))
    return headers.names_one_rater(heading) or bool(_HUMAN & words and not _SYSTEM & words)


def _check_columns(table: Table, columns: Sequence[str], human: Sequence[str]) -> None:
    if not any(table.written) and len(table.header) > 1:
        raise InputError(
            f"{table.name} has no header, so its {len(table.header)} columns cannot be told apart.",
            LAYOUT,
        )
    if not columns:
        but = f" but for {listed(human)}, which names people's ratings" if human else ""
        declare = "If it is a system's, head it “score”. Or declare it with --similarity COLUMN."
        raise InputError(
            f"{table.name} has no column of scores{but}. Its columns are {listed(table.header)}.",
            declare if human else LAYOUT,
        )
    for heading in columns:
        if table.written.count(table.as_written(heading)) > 1 and table.as_written(heading):
            raise InputError(
                f"{table.name} has two columns called {listed([heading])}.",
                "Give each system a heading of its own.",
            )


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
