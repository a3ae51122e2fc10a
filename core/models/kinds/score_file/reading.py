"""From a table of scores to variants: which of its columns are systems' scores."""

from collections.abc import Callable, Mapping, Sequence, Set

import numpy as np

from ....datasets.evidence.values import SHORT_SCALE
from ....datasets.records import Pair
from ....datasets.tables import headers
from ....datasets.tables.cells import is_numeric, read_numbers
from ....datasets.tables.numbers import is_missing, parse_number
from ....datasets.tables.options import ColumnRole
from ....datasets.tables.table import Table
from ....display.phrasing import listed
from ....runtime.arrays import Floats
from ....runtime.errors import InputError
from ...scores import Scores, Variant
from .matching import match_rows

_HUMAN = {"rating", "ratings", "human", "humans", "gold", "rater"}
_GOLD = ("ytrue", "true", "truth", "groundtruth", "truelabel", "observed")
_SYSTEM = {"pred", "predicted", "prediction", "model", "system", "estimated"}
_NO_SCORE = (-9999, -999, -99, 999, 9999)
_FEW_ROWS = 5
LAYOUT = "Give a header, then a row for each pair with its id and its score: id,score."


def read_scores(
    table: Table,
    pairs: Sequence[Pair],
    is_declared: Callable[[str], bool] = lambda _: False,
    raters: Mapping[str, Set[float]] | None = None,
) -> Scores:
    """Return each numeric column as a variant, with its rows matched to the pairs.

    A column of people's ratings is one only if it `is_declared` a system's. `raters` has the
    values that each rater gave.
    """
    ids = headers.find(table.header, ColumnRole.ID)
    numeric = [heading for heading in table.header if _holds_numbers(table, heading, ids)]
    human = [h for h in numeric if _is_human(table, h, raters or {}) and not is_declared(h)]
    numbering = [h for h in numeric if _numbers_rows(table, h, numeric) and not is_declared(h)]
    columns = {
        heading: np.array(read_numbers(table, heading), dtype=float)
        for heading in numeric
        if heading not in human + numbering
    }
    _check_columns(table, list(columns), human)
    notices = [*table.notices, *_without_codes(columns)]
    rows, unmatched = match_rows(table, pairs, [*columns, *human])
    empty = [heading for heading in table.header if all(map(is_missing, table.column(heading)))]
    if unused := human + numbering + empty:
        notices.append(f"Not taken as a system's scores: {listed(unused)}.")
    notices += unmatched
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


def _numbers_rows(table: Table, heading: str, numeric: Sequence[str]) -> bool:
    """Return whether a first column has each row's number, beside scores with decimals."""
    is_first = heading == table.header[0] and len(table.numbers) > _FEW_ROWS
    if not is_first or not {*_SYSTEM, "score", "rank"}.isdisjoint(headers.words(heading)):
        return False
    are_whole = all(cell.isdecimal() for other in numeric for cell in table.column(other))
    return not are_whole and _is_a_count(table, heading)


def _is_a_count(table: Table, heading: str) -> bool:
    cells = table.column(heading)
    return any(set(cells) == {str(n + first) for n in range(len(cells))} for first in (0, 1))


def _without_codes(columns: Mapping[str, Floats]) -> list[str]:
    """Blank a code such as -999 among small scores, and return a notice for each such column."""
    notices = []
    for heading, values in columns.items():
        coded = np.isin(values, _NO_SCORE)
        if coded.any() and np.nanmax(np.abs(values[~coded]), initial=0) <= SHORT_SCALE:
            code, values[coded] = values[coded][0], np.nan
            notices.append(f"Under {listed([heading])}, {code:g} was taken as a code for no score.")
    return notices


def _is_human(table: Table, heading: str, raters: Mapping[str, Set[float]]) -> bool:
    given = {None, *raters.get(heading, ())}
    if heading in raters and given.issuperset(map(parse_number, table.column(heading))):
        return True
    if headers.key(heading) in ("label", "labels"):
        return any(_SYSTEM.intersection(headers.words(other)) for other in table.header)
    words = set(headers.words(heading))
    is_headed = headers.names_one_rater(heading) or headers.key(heading) in _GOLD
    return is_headed or bool(_HUMAN & words and not _SYSTEM & words)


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
