"""Whether one response is counted twice, one person as two raters, or several people as one."""

from collections import Counter

import numpy as np
import pandas as pd

from ...display.phrasing import listed
from ..evidence import vocabulary
from ..evidence.items import all_but
from ..evidence.reading import Reading
from ..evidence.values import coded, determines
from ..tables import headers
from ..tables.numbers import is_missing
from ..tables.options import ColumnRole, Layout
from ..tables.table import rows_named

_TOO_MANY_FOR_CHANCE = 12
"""Two people do not give the same varied ratings to so many items."""
_A_NAME = ("name", "nome", "nombre")


def check_people(reading: Reading) -> None:
    """Ask where the raters and the people in the file may not go one to one."""
    is_survey, rater = reading.layout is Layout.SURVEY, reading.one(ColumnRole.RATER)
    if reading.is_named(ColumnRole.RATER) or reading.options.keep_first or not (is_survey or rater):
        return
    signed = reading.table.column(rater) if rater else [""] * len(reading.table.numbers)
    if rater and is_survey:
        names = Counter(name for name in signed if not is_missing(name))
        # A few may have come back, and then their first ratings count. But two may share a name.
        allowed = 0 if headers.key(rater) in _A_NAME else max(1, len(signed) / 5)
        if names.total() - len(names) > allowed:
            _ask_who(reading, rater, names)
    raters = coded([name or row for row, name in enumerate(signed)])
    firsts = np.unique(raters, return_index=True)[1]
    taken = {rater, *reading.rated, *reading.all(ColumnRole.ID), *reading.named, *reading.derived}
    taken.update(h for h in reading.table.header if not is_survey and headers.key(h) in _A_NAME)
    if not is_survey and len(firsts) == len(signed):
        return
    others = (heading for heading in reading.table.header if heading not in taken)
    for heading in filter(vocabulary.names_a_person, others):
        values, is_headed = reading.values(heading), headers.find([heading], ColumnRole.RATER)
        names = Counter(values.cells[n] for n in firsts if not is_missing(values.cells[n]))
        again = names.total() - len(names)
        is_personal = len(names) > (1 if is_headed and is_survey else 2 * again)
        if again and is_personal and determines(raters, values.codes):
            _ask_who(reading, heading, names)


def _ask_who(reading: Reading, heading: str, names: Counter[str]) -> None:
    name = listed([heading])
    readings = [
        reading.naming(f"The rater is {name}", rater=[heading]),
        reading.naming("Each response is another rater's", ignore=[heading]),
    ]
    reading.ask(
        f"several responses have the same {name}, such as {listed([names.most_common(1)[0][0]])}.",
        map(reading.in_this_layout, readings),
    )


def check_rows(reading: Reading, ratings: pd.DataFrame) -> None:
    """Ask about a survey's rows that repeat another's answers, as a form sent twice does."""
    again = ratings[ratings.duplicated() & (ratings.count(axis=1) >= _TOO_MANY_FOR_CHANCE)]
    rows = again.index[again.nunique(axis=1) > 3].tolist()
    if named := reading.one(ColumnRole.RATER):  # Of one rater's rows, only the first counts anyway.
        names = reading.values(named)
        rows = [row for row in rows if not names.cells[row] or names.counts[names.cells[row]] == 1]
    if not rows or 3 * len(rows) > len(ratings):
        return
    table, taken = reading.table, {*reading.rated, *reading.derived}
    for heading in (h for h in table.header if h not in taken and reading.values(h).unique):
        reading.ask(
            f"{rows_named([table.numbers[row] for row in rows])}: every rating is the same as "
            "in an earlier row, as when a form is sent twice.",
            [
                all_but(heading, [table.column(heading)[row] for row in rows]),
                reading.as_they_are("They are different people"),
            ],
        )
