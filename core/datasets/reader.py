"""The one reader of pairs and ratings files, and the one place that decides whether to ask."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..runtime.errors import InputError
from .building.dataset import build_dataset, from_export, with_conditions
from .checks.doubles import check_people
from .checks.leftovers import check_leftovers
from .checks.roles import check_roles
from .checks.scale import check_scale
from .checks.spoilt_names import check_names
from .evidence.reading import Reading
from .layouts.beside import find_beside
from .layouts.known import check_spilt, give_known_roles, leave_out_unused
from .layouts.layout import find_layout
from .layouts.lists import unpack_lists
from .layouts.long.columns import read_long
from .layouts.rows import wanted_rows
from .layouts.sentences import find_sentences
from .layouts.survey.columns import read_survey
from .layouts.wide.columns import read_wide
from .questions import Alternative, AmbiguousError
from .records import Dataset
from .tables import headers
from .tables.formats import read_grid
from .tables.options import AUTOMATIC, ColumnRole, Layout, ReadOptions
from .tables.table import Table
from .tools import durel, plain_table

_MOST_ALTERNATIVES = 17
_PREVIEW_PAIRS = 3
_READERS = {Layout.WIDE: read_wide, Layout.LONG: read_long, Layout.SURVEY: read_survey}


def read_dataset(
    source: Path | bytes,
    options: ReadOptions = AUTOMATIC,
    name: str = "",
    factors: Sequence[str] = (),
) -> Dataset:
    """Return a file's pairs and ratings, with notices of what was assumed or skipped.

    The `factors` are what the caller compares. They are declared conditions if that is needed.
    """
    grid = read_grid(source, options, name)
    if headers.is_export(grid.rows[0]):
        return with_conditions(from_export(grid, options), options)
    table = plain_table(grid, options.header_row)
    if isinstance(source, Path):
        table = durel.with_uses(table, source)
    reading = interpret(table, options)
    wanted = set(map(headers.key, factors))
    columns = [heading for heading in table.header if headers.key(heading) in wanted]
    roles = {reading.roles.get(heading) for heading in columns}
    if columns and (reading.doubt or roles - {ColumnRole.CONDITION, ColumnRole.ID}):
        named = dict.fromkeys(columns, ColumnRole.CONDITION) | dict(options.columns)
        reading = interpret(table, replace(options, columns=named))
    return with_conditions(settle(table, reading), options)


def interpret(table: Table, options: ReadOptions) -> Reading:
    """Return each column's role with its evidence, and the first doubt, if there is one.

    This is the whole pass. A step may give roles, leave rows out or record a doubt.
    """
    reading = Reading(unpack_lists(wanted_rows(table, options), options), options)
    give_known_roles(reading)
    check_spilt(reading)
    if (options.layout or reading.table.layout) is not Layout.SURVEY:
        find_sentences(reading)
        find_beside(reading)
    reading.layout = options.layout or find_layout(reading)
    leave_out_unused(reading)
    if reading.layout:
        _READERS[reading.layout](reading)
        check_roles(reading)
        if reading.rated:
            check_people(reading)
            check_scale(reading)
            check_names(reading)
            check_leftovers(reading)
    rest = ColumnRole.IGNORE if reading.layout is Layout.SURVEY else ColumnRole.CONDITION
    reading.give(rest, reading.free(), "nothing shows another role")
    return reading


def settle(table: Table, reading: Reading) -> Dataset:
    """Return the dataset of a reading that is beyond doubt, or raise the question to ask.

    Each alternative is tried first, so that whatever the question offers does work.
    """
    if reading.options.question:
        raise InputError(
            f"{table.name} is not a study or its export, so it has no question to choose.",
            "Choose the column of ratings (--column HEADING=rating) or the rows (--where) instead.",
        )
    if (doubt := reading.doubt) is None:
        return build_dataset(reading)
    failures: list[InputError] = []
    working = _answers(table, reading.options, doubt.alternatives, _MOST_ALTERNATIVES, failures)
    if working or doubt.words:
        raise AmbiguousError(doubt.cause, list(working.values()), doubt.words)
    is_one_cause = len(failures) > 1 and len({failure.cause for failure in failures}) == 1
    if is_one_cause or (failures and not doubt.remedy):
        raise failures[0]
    raise InputError(doubt.cause, doubt.remedy or "Say what each column holds (--column).")


def _answers(
    table: Table,
    options: ReadOptions,
    alternatives: Sequence[Alternative],
    room: int,
    failures: list[InputError],
) -> dict[object, Alternative]:
    """Return the alternatives that work, by what they give, so that no two give the same.

    One that leaves a doubt comes with each answer to that, if its share of the `room` holds them.
    """
    working: dict[object, tuple[int, Alternative]] = {}
    pending = []
    for place, each in enumerate(alternatives):
        try:
            reading = interpret(table, options.plus(**each.options))
            if (doubt := reading.doubt) is None:
                dataset = build_dataset(reading)
                preview = dataset.preview(_PREVIEW_PAIRS)
                shown = replace(each, counts=dataset.counts(), preview=preview)
                working.setdefault(_substance(dataset), (place, shown))
            elif doubt.alternatives or len(doubt.words) > 1:  # One word is a slip.
                follows = "its ratings are words" if doubt.words else "another question follows"
                further = [*map(each.then, doubt.alternatives)]
                pending.append((place, replace(each, counts=follows), further))
            else:
                failures.append(InputError(doubt.cause, doubt.remedy))
        except InputError as error:
            failures.append(error)
    share = (room - len(working) - 1) // max(1, len(pending))
    for place, each, further in pending:
        if any(answer.options == each.options for answer in further):
            continue  # It leaves the same doubt.
        if 0 < len(further) <= share:
            for gives, answer in _answers(table, options, further, share, failures).items():
                working.setdefault(gives, (place, answer))
        else:
            working.setdefault(each.flags(), (place, each))
    # The likeliest reading was proposed first.
    in_order = sorted(working, key=lambda gives: working[gives][0])
    return {gives: working[gives][1] for gives in in_order}


def _substance(dataset: Dataset) -> tuple[object, ...]:
    """Return what two datasets share if only their items' and raters' names differ."""
    ratings = dataset.ratings
    codes = (ratings[column].factorize()[0].tobytes() for column in ("item", "rater"))
    texts = tuple((pair.a.text, pair.b.text) for pair in dataset.pairs)
    return *codes, ratings["rating"].to_numpy().tobytes(), tuple(dataset.means.values()), texts
