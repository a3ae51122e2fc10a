"""Which rows are the same item, by the roles that the columns have so far."""

import numpy as np
import pandas as pd

from ...display.phrasing import listed, shortened
from ..questions import Alternative
from ..tables.options import NEGATED, ColumnRole
from .reading import SIDES, Reading
from .values import Codes, combined, determines, levels

_FEW_LEVELS = 6
_OF_BOTH = (ColumnRole.CONTEXT, ColumnRole.TARGET)
_OF_EACH_SIDE = (
    (ColumnRole.TARGET_A, ColumnRole.POSITION_A),
    (ColumnRole.TARGET_B, ColumnRole.POSITION_B),
)


def sentence_codes(reading: Reading) -> tuple[Codes, Codes] | None:
    """Return a number for each row's two sentences, 0 for an empty one; None if it has none.

    A sentence in another context, or with another target, has another number.
    """
    single = reading.all(ColumnRole.SENTENCE) * 2
    sides = [h for role in SIDES for h in reading.all(role)][:2] or single
    if len(sides) < 2:
        return None
    seen = {"": 0}
    numbered = []
    for side, own in zip(sides, _OF_EACH_SIDE[:1] * 2 if single else _OF_EACH_SIDE, strict=True):
        text, *beside = map(reading.values, [side, *reading.all(*_OF_BOTH), *reading.all(*own)])
        codes = combined(text.codes, *(column.codes for column in beside))
        shown = (
            "\t".join([" ".join(text.cells[row].split()), *(c.cells[row] for c in beside)])
            if text.cells[row]
            else ""
            for row in pd.Series(codes).drop_duplicates().index
        )
        numbers = [seen.setdefault(each, len(seen)) for each in shown]
        numbered.append(np.array(numbers, dtype=np.int64)[codes])
    return numbered[0], numbered[1]


def pair_codes(reading: Reading, either_order: bool) -> Codes | None:
    """Return a number for each row's pair of sentences; None if it has none."""
    if (sides := sentence_codes(reading)) is None:
        return None
    return combined(np.minimum(*sides), np.maximum(*sides)) if either_order else combined(*sides)


def item_codes(reading: Reading) -> Codes:
    """Return a number for each row's item: its ids and its sentences."""
    ids = [reading.values(heading).codes for heading in reading.all(ColumnRole.ID)]
    pairs = pair_codes(reading, bool(ids) or reading.either_order)
    if pairs is None:
        return combined(*ids) if ids else np.arange(len(reading.table.numbers))
    if not ids:
        return pairs
    # Later rows of an id may leave its sentences out.
    key, sides = combined(*ids), sentence_codes(reading) or ()
    written = pd.Series(pairs).where(np.any(sides, axis=0))
    return combined(
        key, written.groupby(key).ffill().fillna(pd.Series(pairs)).to_numpy(dtype=np.int64)
    )


def are_anonymous(reading: Reading, items: Codes) -> bool:
    """Return whether items have several rows each, and no column could say who rated them."""
    varying = (v for v in map(reading.values, reading.free()) if not determines(items, v.codes))
    naming = (v for v in varying if not v.unique and levels(items, v.codes) == len(items))
    return 2 * levels(items) <= len(items) and not any(naming)


def only_where(reading: Reading, heading: str) -> list[Alternative]:
    """Return a reading for each value of a column that has few."""
    counts = reading.values(heading).counts
    values = [value for value in counts if value or len(counts) == 2]
    # On the command line, one more value for a column would add to the rows already chosen.
    is_chosen = heading in reading.chosen_by()
    return [
        Alternative(
            f"Only where {shortened(heading)} is “{shortened(value)}”",
            all_but(heading, [other for other in counts if other != value]).options
            if is_chosen
            else {"where": {heading: value}},
        )
        for value in (values if len(values) <= _FEW_LEVELS else [])
    ]


def all_but(heading: str, unwanted: list[str]) -> Alternative:
    """Return the reading without the rows that have these values in a column."""
    label = f"Without {listed(unwanted, 3)} under “{shortened(heading)}”"
    return Alternative(label, {"where": {heading + NEGATED: unwanted}})


def explains(items: Codes, column: Codes, rater: Codes, ratings: np.ndarray) -> bool:
    """Return whether an item's ratings differ by this column far more than by chance: F > 4."""
    rated = ~np.isnan(ratings)
    frame = pd.DataFrame({"item": items, "cell": combined(items, column), "rater": rater})[rated]
    own = pd.Series(ratings)[rated]
    within = own - own.groupby(frame["item"]).transform("mean")
    within -= within.groupby(frame["rater"]).transform("mean")
    between = within.groupby(frame["cell"]).transform("mean")
    cells = frame["cell"].nunique()
    gained, left = cells - frame["item"].nunique(), len(frame) - cells
    if gained < 2 or left < 4:
        return False
    return bool((between**2).sum() / gained > 4 * ((within - between) ** 2).sum() / left + 1e-9)
