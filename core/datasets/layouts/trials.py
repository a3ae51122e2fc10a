"""Rows that may be no ratings of the study's items: practice, checks and exclusions."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from ...display.phrasing import listed, shortened
from ..evidence import vocabulary
from ..evidence.items import all_but, only_where
from ..evidence.reading import Reading
from ..questions import Alternative
from ..tables import headers
from ..tables.options import ColumnRole, Layout

_MOST_KINDS = 12
_VOID = {"superseded", "excluded"}
_YES = frozenset({"1", "1.0", "true", "t", "yes", "y", "x", "si", "sí", "sim"})


def sort_out_rows(reading: Reading) -> None:
    """Leave out the practice trials, and ask about other rows that a column sets apart."""
    chosen = reading.chosen_by(or_left_out=True)
    for heading in reading.free() + reading.all(ColumnRole.CONDITION):
        if heading in chosen or not reading.values(heading).filled:
            continue
        skip_rows_marked(reading, heading, _practice(reading, heading), "practice trials")
        counts = reading.values(heading).counts
        few = 2 * counts[""] > counts.total() and vocabulary.marks_no_item(heading)
        kind = vocabulary.names_a_kind(heading) and 2 * len(counts) <= counts.total()
        drills = [cell for cell in counts if kind and _may_be_practice(cell, counts)]
        if heading in reading.named or not (few or drills or 1 < len(counts) <= _MOST_KINDS):
            continue
        checks = [cell for cell in counts if vocabulary.marks_a_check(cell)]
        if heading == headers.KIND_OF_TRIAL:
            marks, readings = "different tasks", only_where(reading, heading)
        elif (len(counts) == 2 and vocabulary.marks_exclusion(heading)) or _VOID & set(counts):
            marks, readings = "rows that are not to be used", only_where(reading, heading)
        elif few and reading.layout is Layout.LONG:
            marks = "practice or checks"
            readings = [
                Alternative("Without the rows where it is filled", {"where": {heading: ""}})
            ]
        elif checks and vocabulary.names_a_kind(heading):
            marks, readings = "checks of attention or understanding", [all_but(heading, checks)]
        elif 0 < len(drills) < len(counts):
            marks, readings, checks = "practice", [all_but(heading, drills)], drills
        else:
            continue
        every = reading.naming("Use every row", condition=[heading])
        reading.ask(
            f"“{shortened(heading)}” seems to mark {marks}: it has {listed(checks or counts, 4)}.",
            [*readings, every if checks else reading.naming(every.label, ignore=[heading])],
        )


def _may_be_practice(cell: str, counts: Counter[str]) -> bool:
    """A data set's part for "training" is most of it."""
    is_rare = 3 * counts[cell] < counts.total()
    return vocabulary.mentions_practice(cell) or (is_rare and vocabulary.may_mark_practice(cell))


def note_fillers(reading: Reading) -> None:
    """Say that the fillers that are left count, unless the user chose or named their column."""
    chosen = reading.named | reading.chosen_by(or_left_out=True)
    for heading in filter(vocabulary.names_a_kind, reading.table.header):
        kinds = reading.values(heading).counts
        fillers = list(filter(vocabulary.marks_a_filler, kinds))
        if fillers and heading not in chosen and 1 < len(kinds) <= _MOST_KINDS:
            reading.notices.append(
                f"The rows with {listed(fillers, 3)} under “{shortened(heading)}” count like the "
                "others. To leave them out, choose the rows (--where)."
            )


def _practice(reading: Reading, heading: str) -> list[str]:
    """Return the cells that mark practice. The word may also be rated, or "training" a split."""
    counts = reading.values(heading).counts
    if vocabulary.names_practice(heading) and len(counts) == 2:
        return [cell for cell in counts if cell.casefold() in _YES]
    kind = vocabulary.names_a_kind(heading)
    if kind and (cells := list(filter(vocabulary.marks_practice, counts))):
        return cells
    cells = list(filter(vocabulary.may_mark_practice, counts))
    # A lone "practice" among other words that are rated is one of them.
    marks = kind or len(cells) > 1 or (len(counts) <= 4 and not headers.item_ids([heading]))
    return cells if cells and marks and _come_first(reading, heading, cells) else []


def _come_first(reading: Reading, heading: str, cells: list[str]) -> bool:
    """Return whether each rater has these rows before any other."""
    marked, rater = np.isin(reading.table.column(heading), cells), reading.one(ColumnRole.RATER)
    if rater is None:
        return False
    codes = reading.values(rater).codes
    order = np.argsort(codes, kind="stable")
    late = (np.diff(marked[order].astype(int)) > 0) & (np.diff(codes[order]) == 0)
    return not late.any() and 2 * np.unique(codes[marked]).size > codes.max() > 0


def skip_rows_marked(reading: Reading, heading: str, cells: Collection[str], what: str) -> None:
    """Leave out the rows with these cells, unless they are most of the table."""
    values = reading.values(heading)
    if cells and 2 * sum(values.counts[cell] for cell in cells) < len(values.cells):
        unwanted = set(cells)
        reading.skip_rows([row for row, cell in enumerate(values.cells) if cell in unwanted], what)
        reading.treatment.append(
            f"Rows marked {listed(sorted(cells))} under {listed([heading])} were left out."
        )
