"""An item or a rater that a long table has under two spellings."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable

import numpy as np
import pandas as pd

from ....display.phrasing import listed, shortened
from ...evidence import vocabulary
from ...evidence.items import explains, item_codes
from ...evidence.reading import TARGETS, TEXTS, Reading
from ...evidence.values import Codes, coded, combined, determines, levels
from ...tables.options import ColumnRole

_AS_A_FLOAT = re.compile(r"^(\d+)\.0$")
_PADDING = re.compile(r"(?<=[^\W\d_])[-_ ]?0{0,9}(?=\d)|^0+(?=\d)")
_GARBLED = re.compile(r"[ÂÃ√][^\x00-\x7f]|[a-z ]Ã\b|â[€\x80]|‚Ä|\ufffd")
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def join_spellings(reading: Reading, rater: str) -> None:
    """Give each item and rater one spelling, as joined files may have two, or else ask."""
    raters = reading.values(rater).codes
    for heading in reading.all(ColumnRole.ID, *TEXTS):
        _mend_garbled(reading, heading)
        _join(reading, heading, _plain, raters)
    if not (reading.options.scale or reading.is_named(ColumnRole.ID)):
        _join_if_rated_alike(reading, raters)
    _mend_garbled(reading, rater)
    items = item_codes(reading)
    _join(reading, rater, _as_a_name, items)
    if not reading.is_named(ColumnRole.RATER):
        _check_padded_names(reading, rater, items)


def _mend_garbled(reading: Reading, heading: str) -> None:
    """A part that was opened in the wrong encoding has "cafÃ©" where the rest has "café"."""
    values = reading.values(heading)
    alike = defaultdict(list)
    for cell in (cell for cell in values.counts if not cell.isascii()):
        alike[re.sub(r"[^!-~]", "", cell)].append(cell)
    right: dict[str, str] = {}
    for letters, cells in alike.items():
        clean = [cell for cell in cells if not _GARBLED.search(cell)]
        if len(clean) == 1 and sum(map(str.isalpha, letters)) > 2:
            right |= {cell: clean[0] for cell in cells if cell not in clean}
    if right:
        mended = [right.get(cell, cell) for cell in values.cells]
        _respell(reading, heading, mended, next(iter(right.items())))


def _respell(reading: Reading, heading: str, cells: list[str], example: tuple[str, str]) -> None:
    reading.notices.append(f"Took spellings such as {listed(map(shortened, example))} as one.")
    reading.replace_table(reading.table.with_columns({heading: cells}))


def _check_padded_names(reading: Reading, rater: str, items: Codes) -> None:
    """P1 and P01 may be one rater in two joined files, or the first rater of each."""
    names, same = reading.values(rater), _codes(reading, [rater], _as_a_code)
    # Codes such as "aB3" and "Ab3" differ on purpose.
    is_padded = levels(same) < levels(_codes(reading, [rater], str.lower))
    if is_padded and levels(same, items) == levels(names.codes, items):
        firsts = pd.Series(names.cells, dtype=object).groupby(same).transform("first")
        two = next(two for two in zip(firsts, names.cells, strict=True) if two[0] != two[1])
        reading.ask(
            f"{listed(map(shortened, two))} under {listed([rater])} rated no item in common. If "
            "they are one rater, spell that one way in the file.",
            [reading.naming("They are different raters", rater=[rater])],
        )


def _as_a_code(cell: str) -> str:
    """Return a code such as "Item_07" as "item7". What is between two numbers stays."""
    return _PADDING.sub("", cell.lower())


def _plain(cell: str) -> str:
    """Return a cell without what programs change unasked: 7 to 7.0, and the shape of quotes."""
    cell = unicodedata.normalize("NFKC", cell) if cell.isdecimal() else cell
    return _AS_A_FLOAT.sub(r"\1", cell).translate(_STRAIGHT)


def _loose(cell: str) -> str:
    """Return it also without what may or may not matter: capitals, first zeros, a last stop."""
    return _as_a_code(_plain(cell).removesuffix("."))


def _style(cell: str) -> tuple[bool, ...]:
    return cell[:1] == "0" != cell, cell[:1].islower(), cell[-1:] == "."


def _as_a_name(cell: str) -> str:
    """Return a name without a last stop, or capitals unless they tell codes as "aB3" apart."""
    cell = unicodedata.normalize("NFKC", cell).removesuffix(".")
    typed = len(cell) > 2 and cell in (cell.lower(), cell.upper(), cell.title())
    return cell.casefold() if typed else f" {cell}"


def _codes(reading: Reading, headings: list[str], form: Callable[[str], object]) -> Codes:
    columns = map(reading.values, headings)
    return combined(*(coded([*map(form, each.counts)])[each.codes] for each in columns))


def _join(reading: Reading, heading: str, form: Callable[[str], str], other: Codes) -> None:
    """Give cells of one form their first spelling, unless two of them go with the same `other`."""
    values, same = reading.values(heading), _codes(reading, [heading], form)
    if levels(same) == len(values.counts):
        return
    met = pd.DataFrame({"cell": values.codes, "same": same, "other": other}).drop_duplicates()
    apart = np.isin(same, met["same"][met.duplicated(["same", "other"])])
    cells = pd.Series(values.cells, dtype=object)
    joined = cells.where(apart, cells.groupby(same).transform("first")).tolist()
    if two := next((two for two in zip(cells, joined, strict=True) if two[0] != two[1]), None):
        _respell(reading, heading, joined, two)


def _join_if_rated_alike(reading: Reading, raters: Codes) -> None:
    """Two spellings are one item if each rater keeps to one, and their ratings do not differ."""
    key = reading.all(ColumnRole.ID, *TEXTS, ColumnRole.CONTEXT, *TARGETS)
    items, loose = item_codes(reading), _codes(reading, key, _loose)
    firsts = pd.Series(items).drop_duplicates().index.to_numpy()
    again = firsts[pd.Series(loose[firsts]).duplicated().to_numpy()]
    if not again.size or levels(loose, raters) < levels(items, raters):
        return
    rows = int(np.argmax(loose == loose[again[0]])), int(again[0])
    cells = {h: [reading.table.column(h)[row] for row in rows] for h in reading.table.header}
    differing = [heading for heading, (first, second) in cells.items() if first != second]
    respelt, ratings = [h for h in key if h in differing], reading.ratings()[:, 0]
    # A condition that differs shows that the two spellings are what the study compares.
    if not respelt or any(vocabulary.is_condition(h) for h in differing if h not in key):
        return
    twice = np.isin(loose, loose[again])
    styles = _codes(reading, respelt, _style)
    kept_to = determines(coded(raters[twice].tolist()), styles[twice])
    agreed = explains(np.zeros_like(loose), loose, raters, ratings)
    if kept_to and agreed and not explains(loose, items, raters, ratings):
        for heading in key:
            _join(reading, heading, _loose, raters)
    elif not np.isnan(ratings).all():
        first, second = (reading.table.numbers[row] for row in rows)
        reading.ask(
            f"rows {first} and {second} have {listed(map(shortened, cells[respelt[0]]))}, and no "
            "rater has both. If that is one item, spell it one way in the file.",
            [reading.as_they_are("They are different items")],
        )
