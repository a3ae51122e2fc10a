"""The survey layout: a row for each rater, and a column for each item."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ....display.phrasing import listed
from ...evidence import vocabulary
from ...evidence.items import explains, only_where
from ...evidence.reading import Reading
from ...evidence.values import LONG_SCALE, SHORT_SCALE
from ...evidence.wording import question_pairs, question_sentences
from ...tables import headers
from ...tables.grid import check_extent
from ...tables.numbers import parse_number
from ...tables.options import ColumnRole
from .items import find_items


def read_survey(reading: Reading) -> None:
    """Give the roles of the rater's column and the items' columns."""
    if single := reading.all(ColumnRole.RATING):
        reading.refuse(
            f"{reading.table.name} has a row for each rater, so {listed(single)} cannot hold "
            "every rating.",
            "Name the items' columns (--column HEADING=ratings), or say what a row is (--layout).",
        )
        return
    _take_rows_about_the_items(reading)
    table, free = reading.table, reading.free()
    # A word such as "judge" or "name" may also be an item.
    about = [h for h in free if h == table.header[0] or not _is_on_a_scale(reading, h)]
    reading.give_first(ColumnRole.RATER, headers.certain(about, ColumnRole.RATER), "its heading")
    names = headers.possible(about, ColumnRole.RATER) + headers.certain(about, ColumnRole.ID)
    if not table.written[0] and any(table.written) and table.header[0] in free:
        names.append(table.header[0])
    names += [
        heading
        for heading in free[:1]
        if reading.values(heading).unique and reading.values(heading).textual and not table.layout
    ]
    differing = (heading for heading in names if _names_respondents(reading, heading))
    reading.give_first(ColumnRole.RATER, differing, "it names each respondent")
    if not reading.is_named(ColumnRole.RATINGS):
        items, others = find_items(reading)
        reading.give(ColumnRole.RATINGS, items, "shares the items' scale and form")
        reading.set_aside(ColumnRole.IGNORE, others, "Not taken as items:")
        _check_are_ratings(reading, items)
    _check_flags(reading)
    _join_branches(reading, reading.all(ColumnRole.RATINGS))
    _check_lists(reading, reading.all(ColumnRole.RATINGS))
    items = reading.all(ColumnRole.RATINGS)
    if unused := [heading for heading in reading.free() if reading.values(heading).filled]:
        reading.notices.append(f"Not taken as items: {listed(unused, 30)}.")
    if len(items) < (1 if reading.options.layout or table.layout else 2):
        reading.refuse(
            f"{table.name} seems to have a row for each rater, but no columns of ratings. Read as "
            f"{table.form}, it has {listed(table.header)}.",
            "Say which columns are the items (--column HEADING=ratings), or what a row is "
            "(--layout).",
        )


def _check_flags(reading: Reading) -> None:
    """The experimenter may have marked the respondents to keep."""
    taken = {*reading.rated, *reading.named}
    flags = (heading for heading in reading.table.header if heading not in taken)
    for heading in filter(vocabulary.marks_exclusion, flags):
        if len(reading.values(heading).counts) == 2 and not vocabulary.marks_a_check(heading):
            every = reading.naming("Use every row", ignore=[heading])
            reading.ask(
                f"{listed([heading])} seems to mark rows that are not to be used.",
                [*map(reading.in_this_layout, [*only_where(reading, heading), every])],
            )


def _take_rows_about_the_items(reading: Reading) -> None:
    """Rows above the raters' may give each column's condition, or its sentence."""
    table, rows = reading.table, []
    names = headers.find(table.header, ColumnRole.RATER) or table.header[0]
    for row in range(0 if table.layout else len(table.numbers) - 1):
        by_column = {heading: table.column(heading)[row] for heading in table.header}
        name, cells = by_column.pop(names), by_column.values()
        worded = any(cells) and all(parse_number(cell) is None for cell in cells)
        kind = vocabulary.names_a_kind(name) or headers.is_design(name)
        phrases = {cell for cell in cells if cell.count(" ") >= 2}
        asked = (
            not name or vocabulary.is_question(name) or headers.find([name], ColumnRole.SENTENCE)
        )
        if (kind and worded) or headers.key(name) in ("condition", "cond"):
            for heading, cell in by_column.items():
                reading.column_conditions[heading][name] = cell
        elif worded and len(phrases) >= 0.8 * len(cells) and asked:
            reading.table = replace(reading.table, questions=by_column)
        else:
            break
        rows.append(row)
    reading.skip_rows(rows, "about the items, and by no rater")


def _check_are_ratings(reading: Reading, items: list[str]) -> None:
    """A sheet made by hand may hold each rater's mean in each condition, or their times."""
    if reading.table.layout or not items or question_sentences(reading, items):
        return
    columns = list(map(reading.values, items))
    means = all(column.decimals > 1 and not column.coarse for column in columns)
    times = all(column.top > LONG_SCALE for column in columns)
    if (means or times) and not question_pairs(reading, items):
        like = f"go above {LONG_SCALE}, as times do" if times else "have decimals, as means do"
        reading.ask(
            f"the numbers under {listed(items, 4)} {like}. Agreement and effects need each "
            "rater's rating of each item.",
            [
                reading.in_this_layout(
                    reading.naming("Each is one rating of one item", ratings=items)
                )
            ],
        )


def _join_branches(reading: Reading, items: list[str]) -> None:
    """Each branch of a form has its own column for a filler that all the branches share."""
    table, alike, joined = reading.table, defaultdict(list), {}
    for heading in items:
        alike[table.wording(heading)].append(heading)
    # Branches that share all their items may be tasks, until the user names them together.
    is_named = reading.is_named(ColumnRole.RATINGS) and len(alike) > 3
    for text, (first, *others) in alike.items() if 2 * len(alike) > len(items) or is_named else ():
        if not others or text.count(" ") <= 2:
            continue
        columns = map(table.column, [first, *others])
        rows = [[*filter(None, row)] for row in zip(*columns, strict=True)]
        if all(len(cells) < 2 for cells in rows):
            joined[first] = list(map("".join, rows))
            reading.give(ColumnRole.IGNORE, others, "it is joined with the first of its wording")
    if joined:
        said = f"Took columns worded alike, of which nobody answered two, as one: {listed(joined)}."
        reading.replace_table(table.with_columns(joined).noting(said))


def _check_lists(reading: Reading, items: list[str]) -> None:
    """Under a code, each list of a Latin square may have had another version of the item."""
    table, rows = reading.table, len(reading.table.numbers)
    lists = [h for h in table.header if 1 < len(reading.values(h).counts) <= rows / 2]
    if named := [h for h in lists if h in reading.named and reading.roles[h] is ColumnRole.ID]:
        return _split_by_list(reading, items, named[0])
    if not items or question_pairs(reading, items) or question_sentences(reading, items):
        return None
    ratings = np.concatenate([reading.values(heading).clean for heading in items])
    item, rater = np.divmod(np.arange(len(ratings)), rows)
    for heading in (h for h in lists if h not in items and h not in reading.named):
        codes = reading.values(heading).codes[rater]
        design = vocabulary.is_list(heading) or vocabulary.is_condition(heading)
        if design and explains(item, codes, rater, ratings):
            name = listed([heading])
            reading.ask(
                f"the ratings in a column depend on {name}, so it may hold different items.",
                [
                    reading.in_this_layout(
                        reading.naming(f"Each {name} has items of its own", id=[heading])
                    ),
                    reading.in_this_layout(
                        reading.naming("Everyone rated the same items", ignore=[heading])
                    ),
                ],
            )
    return None


def _split_by_list(reading: Reading, items: list[str], heading: str) -> None:
    table, lists = reading.table, reading.values(heading)
    check_extent(len(lists.cells), len(items) * len(lists.counts), table.name)
    columns = {
        f"{item}-{name}": [
            cell * (own == name) for cell, own in zip(table.column(item), lists.cells, strict=True)
        ]
        for item in items
        for name in lists.counts
    }
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    reading.table = table.with_columns(columns)
    reading.derived.update(columns)
    reading.give(ColumnRole.IGNORE, items, "it is split by list")
    reading.give(ColumnRole.RATINGS, columns, "your choice")


def _names_respondents(reading: Reading, heading: str) -> bool:
    values = reading.values(heading)
    given = len(values.cells) - values.counts[""]
    return 2 * len(set(values.counts) - {""}) > given


def _is_on_a_scale(reading: Reading, heading: str) -> bool:
    values = reading.values(heading)
    counts = values.cells == [str(n) for n in range(1, len(values.cells) + 1)]
    return values.numeric and values.top <= SHORT_SCALE and not counts
