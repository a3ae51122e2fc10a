"""Label Studio: its full JSON, and its JSON-MIN and CSV, where a rating is JSON in a cell.

Source: the formats in Label Studio's guide to exports.
"""

from collections import defaultdict

from ..tables.packed import as_cell, from_json, spread
from ..tables.table import Table
from .common import as_trials, last_answers, matching, spelt_as

_OWN = "annotator|annotationid|createdat|updatedat|leadtime|agreement|state"
_VALUES = ("rating", "number", "choices")


def as_plain(table: Table) -> Table | None:
    """Return a row for each annotation, with a column for each of its controls."""
    table = spelt_as(table, "annotator", "annotation_id")
    if {"annotator", "annotation_id"} <= set(table.header):
        rater = "annotator"
        logged = [heading for heading in table.header if heading not in matching(table, _OWN)]
        table = table.with_columns({h: list(map(_answer, table.column(h))) for h in logged})
    elif {"completed_by", "data"} <= set(table.header):
        rater = "completed_by"
        table, logged = _from_full_json(table)
    else:
        return None
    # An annotation has a lead time, even if its maker's account has been deleted.
    signs = zip(*map(table.column, [rater, *matching(table, "leadtime")]), strict=True)
    unanswered = [row for row, cells in enumerate(signs) if not any(cells)]
    table = table.without(unanswered, "tasks that nobody has annotated")
    return as_trials(table, "Label Studio", rater=rater, rating=None, logged=logged)


def _answer(cell: str) -> str:
    value = from_json(cell)
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    held = [value[key] for key in _VALUES if key in value] if isinstance(value, dict) else []
    return as_cell(held[0]) if held else cell


def _from_full_json(table: Table) -> tuple[Table, list[str]]:
    """The table has a row for each result of each annotation, with its task's data in a cell."""
    blank = [""] * len(table.numbers)
    cells = {heading: table.column(heading) for heading in table.header}
    annotation = [heading for heading in ("id", "id (inner)", "completed_by") if heading in cells]
    keys = list(zip(*map(table.column, annotation), strict=True))
    last = {key: row for row, key in enumerate(keys)}
    columns: dict[str, list[str]] = defaultdict(blank.copy)
    for name, column in spread(list(map(from_json, cells["data"]))).items():
        columns[f"{name} (shown)" if name in cells else name] = column
    for row, key in enumerate(keys):
        value = cells.get("value", blank)[row]
        if _answer(value) != value and cells.get("was_cancelled", blank)[row] != "true":
            columns[cells.get("from_name", blank)[row] or "rating"][last[key]] = _answer(value)
    people = (from_json(cell) for cell in cells["completed_by"])
    names = [as_cell(p.get("email") or p.get("id") if isinstance(p, dict) else p) for p in people]
    logged = [*(["id"] if "id" in cells else []), *columns]
    return last_answers(table.with_columns(columns | {"completed_by": names}), annotation), logged
