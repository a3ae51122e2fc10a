"""Whether a survey's numbers are the points of its scale, or only the codes of its choices."""

from ...display.phrasing import listed
from ..questions import Alternative
from .reading import Reading
from .values import SHORT_SCALE, ColumnValues

_POINTS = (4, 5, 6, 7)
_HIGHEST_CODE = 30
_MANY_RATERS = 10
_RATINGS_PER_POINT = 20


def could_be_codes(values: ColumnValues) -> bool:
    """Return whether a column has a few whole numbers that lie close together."""
    given = values.given
    return given.size > 0 and values.whole and given[0] > 0 and given[-1] - given[0] < SHORT_SCALE


def check_codes(reading: Reading, items: list[str]) -> None:
    """Ask about codes that skip or start late, as they do once a question has been edited."""
    columns = {h: reading.values(h) for h in items if reading.values(h).given.size}
    if len(columns) < 4 or not all(map(could_be_codes, columns.values())):
        return None
    used = sorted({number for values in columns.values() for number in values.given.tolist()})
    as_they_are = reading.as_they_are("They are the ratings")
    advice = "They may be the choices' codes. To be sure, export the choices' text."
    # A few raters may all give an item 8 to 10, and every other item less.
    telling = used[-1] > (max(_POINTS) if len(reading.table.numbers) >= _MANY_RATERS else 10)
    for points in _POINTS if used[-1] > max(_POINTS) else ():
        late = [h for h, values in columns.items() if values.given[-1] > points]
        at_the_top = sum(values.given[-1] == points for values in columns.values())
        apart = all(columns[h].given[0] > points for h in late) and (telling or at_the_top > 1)
        if apart and 0 < 2 * len(late) <= len(columns):
            return reading.ask(
                f"all the numbers under {listed(late, 4)} are above {points}, and no others are. "
                + advice,
                [
                    reading.naming("Leave those out", ratings=[h for h in items if h not in late]),
                    as_they_are,
                ],
            )
    skipped = sorted(set(range(int(used[0]), min(int(used[-1]), _HIGHEST_CODE))) - set(used))
    ratings = sum(values.given.size for values in columns.values())
    if skipped and max(_POINTS) < used[-1] and ratings >= _RATINGS_PER_POINT * used[-1]:
        ranks = {f"{code:g}": rank for rank, code in enumerate(used, 1) if code != rank}
        reading.ask(
            f"the answers run from {used[0]:g} to {used[-1]:g}, but skip "
            f"{listed(skipped, form='{}')}. {advice}",
            [Alternative(f"Number them from 1 to {len(used)}", {"labels": ranks}), as_they_are],
        )
    return None
