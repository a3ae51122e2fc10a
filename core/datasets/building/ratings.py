"""The ratings of a table, in any layout, as one long frame."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...display.phrasing import listed, shortened
from ...runtime.errors import InputError
from ..evidence.reading import Reading
from ..evidence.values import spelling
from ..records import no_ratings
from ..tables.cells import check_thousands
from ..tables.numbers import is_missing
from ..tables.options import ColumnRole, Layout
from ..tables.table import rows_named

_FIRST_KEPT = "Where a rater had rated an item more than once, the first rating was kept."


def read_ratings(reading: Reading, ids: Sequence[str]) -> tuple[pd.DataFrame, dict[str, float]]:
    """Return the single ratings and the means. `ids` is as `read_pairs` returns it."""
    table, options = reading.table, reading.options
    headings, notices = reading.rated, reading.notices
    if not headings:
        kind = "sentences" if reading.one(ColumnRole.SENTENCE) else "pairs"
        notices.append(f"There are no ratings, only {kind}.")
        return no_ratings(), {}
    for heading in headings:
        parsed = reading.values(heading).parsed
        counted = [
            c for c, value in parsed.items() if value > 0 and value not in reading.missing_codes
        ]
        check_thousands(table, heading, counted)
    values = reading.ratings()
    rows, places = np.nonzero(~np.isnan(values))
    given = values[rows, places]
    if options.scale and (outside := (given < options.scale[0]) | (given > options.scale[1])).any():
        first = int(outside.argmax())
        where = f"{table.at(rows[first])}, under “{shortened(headings[places[first]])}”"
        raise off_scale(where, given[first], options.scale)

    if reading.layout is Layout.WIDE and reading.one(ColumnRole.RATING):
        notices.append(f"With no rater column, {listed(headings)} is each pair's mean rating.")
    elif reading.layout is Layout.WIDE:
        notices.append(f"Columns taken as raters: {listed(headings)}.")
    if gaps := values.size - given.size:
        notices.append(
            f"{gaps:,} of {values.size:,} cells for ratings are empty or marked missing."
        )
    if given.size and not options.scale:
        notices.append(f"The ratings run from {given.min():g} to {given.max():g}.")
    items = np.array(ids, dtype=object)[places if reading.layout is Layout.SURVEY else rows]
    if reading.layout is not Layout.WIDE:
        raters = np.array(rater_names(reading), dtype=object)[rows]
        if (nameless := rows[raters == ""]).size:
            raise InputError(
                f"{table.at(nameless[0])}: there is a rating but no rater.",
                "Fill in the rater, or delete the row.",
            )
    elif reading.one(ColumnRole.RATING):
        return no_ratings(), dict(zip(items, given.tolist(), strict=True))
    else:
        raters = np.array(headings, dtype=object)[places]

    single = pd.DataFrame({"item": items, "rater": raters, "rating": given})
    single = single.astype({"item": str, "rater": str})
    repeated = single.duplicated(["item", "rater"]).to_numpy()
    if repeated.any():
        numbers = [table.numbers[row] for row in np.unique(rows[repeated])]
        notices.append(
            f"{_FIRST_KEPT} Left out: {repeated.sum():,} repeated ({rows_named(numbers)})."
        )
        reading.treatment.append(_FIRST_KEPT)
    names = single["rater"].drop_duplicates()
    if len(alike := names[names.map(spelling).duplicated(keep=False)]):
        notices.append(f"{listed(alike, 4)} are counted as different raters.")
    return single[~repeated].reset_index(drop=True), {}


def off_scale(where: str, rating: float, scale: tuple[float, float]) -> InputError:
    """Return the error for a rating outside the declared scale."""
    return InputError(
        f"{where}: the rating {rating:g} is outside the scale {scale[0]:g}–{scale[1]:g}.",
        "Correct it, declare it a missing value (--missing), or widen the scale.",
    )


def rater_names(reading: Reading) -> list[str]:
    """Return each row's rater, or an empty name where the row does not show who it is."""
    table, heading = reading.table, reading.one(ColumnRole.RATER)
    names = table.column(heading) if heading else [""] * len(table.numbers)
    if reading.layout is Layout.SURVEY:
        unsigned = {name for name, n in Counter(names).items() if n > 1 and is_missing(name)}
        names = ["" if name in unsigned else name for name in names]
        spelt = {name.casefold(): name for name in reversed(names) if "@" in name}
        names = [spelt.get(name.casefold(), name) for name in names]  # An address has no case.
        # A row with nothing but numbers, among rows that say who or when, is likely their mean.
        about = [
            table.column(h) for h, role in reading.roles.items() if role is not ColumnRole.RATINGS
        ]
        known = [any(cells) for cells in zip(*about, strict=True)]
        anonymous = not (any(known) and (heading or table.layout))
        names = [
            name or (f"row {table.numbers[row]}" if anonymous or known[row] else "")
            for row, name in enumerate(names)
        ]
    return names
