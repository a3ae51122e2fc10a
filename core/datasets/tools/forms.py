"""Google Forms and Microsoft Forms, which head their own columns in the form's language.

A form is known in any language by the times that begin each row. Google's page "Event Objects"
shows that column. The other headings follow exports that users have published, and have not been
checked against the makers' documentation.
"""

import re

from ..tables import headers
from ..tables.cells import is_numeric
from ..tables.options import ColumnRole
from ..tables.table import Table
from .common import as_survey, matching

_TIME = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T]+\d\d?[:.]\d\d.{0,30}")
_OWN = (
    r"(start|completion|lastmodified)time|horad[aeo].*(inicio|finalizacion|conclusao|modifica.*)|"
    r"total(points|depuntos|depontos|score)|quizfeedback|comentariosd[eo]l?(cuestionario|teste)|"
    r"puntuaciontotal|pontuacaototal"
)
_OWN_OR_RATED = "score|puntuacion|pontuacao|language|idioma"
_POINTS = {"", *map(str, range(11))}
_NOBODY = ("anonymous", "anónimo", "anônimo", "n/a")
_MANY_ITEMS = 6
_OWN_COLUMNS = 6
_OF_A_QUIZ = re.compile(
    r"^(Points|Feedback|Puntos|Pontos|Comentarios|Comentários)\s*[-–:]\s|"
    r"\[(Score|Feedback|Puntuación|Pontuação|Comentarios|Comentários|Feedback)\]$"
)


def as_plain(table: Table) -> Table | None:
    """Return the table with the form's own columns known."""
    times = [heading for heading in table.header[:3] if _holds_times(table, heading)]
    if not times and not any(map(headers.is_timestamp, table.header)):
        return None
    names = headers.possible(table.header[:_OWN_COLUMNS], ColumnRole.RATER)
    table = table.with_columns({heading: _signed(table.column(heading)) for heading in names})
    if _names_items(table) or _repeats_times(table):
        return None
    times = [heading for heading in times if not headers.certain([heading], ColumnRole.RATER)]
    own = [*times, *matching(table, _OWN), *filter(_OF_A_QUIZ.search, table.header)]
    own += [
        heading
        for heading in matching(table, _OWN_OR_RATED)
        if table.position(heading) < 3 or not is_numeric(table.column(heading))
    ]
    return as_survey(_without_doubles(table, times), "a form", own)


def _without_doubles(table: Table, times: list[str]) -> Table:
    """A form that is sent twice at once has the same second and answers in two rows."""
    rows, firsts = list(zip(*table.columns, strict=True)), dict[tuple[str, ...], int]()
    again = [n for n, row in enumerate(rows) if firsts.setdefault(row, n) != n]
    is_timed = any(len(set(table.column(heading))) == len(firsts) > 1 for heading in times)
    again = [row for row in again if re.search(r":\d\d:\d\d", " ".join(rows[row][:3]))]
    is_timed &= len(table.header) > _MANY_ITEMS
    return table.without(again * is_timed, "the same time and answers as an earlier row")


def _signed(cells: list[str]) -> list[str]:
    """Microsoft Forms gives one address to all who did not sign in."""
    return [cell if cell.casefold() not in _NOBODY else "" for cell in cells]


def _holds_times(table: Table, heading: str) -> bool:
    cells = [cell for cell in table.column(heading)[:20] if cell]
    return headers.is_timestamp(heading) or (bool(cells) and all(map(_TIME.fullmatch, cells)))


def _repeats_times(table: Table) -> bool:
    """A log may stamp all of a rater's trials with one time, beside one column of ratings."""
    times = [set(table.column(h)) for h in table.header[:3] if _holds_times(table, h)]
    repeated = any(3 * len(each) <= len(table.numbers) for each in times)
    own = set(matching(table, _OWN_OR_RATED))  # A quiz has a score of its own.
    rated = headers.find([h for h in table.header if h not in own], ColumnRole.RATING)
    return repeated and bool(rated)


def _names_items(table: Table) -> bool:
    """A log of single ratings has times too, beside a column for the item."""
    roles = (ColumnRole.SENTENCE_A, ColumnRole.LEMMAS_A, ColumnRole.SENTENCE)
    texts = filter(None, (headers.find(table.header, role) for role in roles))
    worded = any(not is_numeric(table.column(heading)) for heading in texts)
    # Among words that were rated, one may be "name".
    people = headers.possible(table.header, ColumnRole.RATER)
    people = [h for h in people if not is_numeric(table.column(h)) or table.position(h) < 3]
    rater = next(iter(headers.certain(table.header, ColumnRole.RATER)), None)
    rater = rater or headers.find(people, ColumnRole.RATER)
    rated = [h for h in table.header[2:] if _POINTS.issuperset(table.column(h))]
    is_rated = rater in rated and len(rated) > _MANY_ITEMS
    names = set(table.column(rater)) if rater and not is_rated else set()
    # A survey's items may be headed "Sentence 1", "Sentence 2" and so on.
    if (worded and not matching(table, r"[a-z]+3")) or any(map(headers.is_pair, table.header)):
        return True
    return len(names - {""}) > 1 and "" not in names and 3 * len(names) <= len(table.numbers)
