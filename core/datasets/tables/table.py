"""Any file of rows and columns as one clean table, with what was skipped on the way."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice, zip_longest
from pathlib import Path

from ...display.phrasing import listed
from ...runtime.errors import InputError
from . import headers
from .formats import read_grid
from .grid import Grid, check_extent
from .header_row import header_position
from .numbers import is_missing, is_number
from .odd_headers import after_titles, upright, usual_length, with_header_split, with_levels_joined
from .options import NEGATED, ColumnRole, Layout

_NUMBERS = re.compile(r"\d{1,6}(-\d{1,6})?(, ?\d{1,6}(-\d{1,6})?)*")
_AFTER_A_STOP = re.compile(r"(?<=[^\W\d][?.:])\.?\d+$")


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of stripped text, under headings that are unique and not empty."""

    name: str
    header: tuple[str, ...]
    columns: tuple[list[str], ...]
    numbers: list[int]
    """Each row's number in the file."""
    written: tuple[str, ...]
    """The headings as the file has them: some may be empty or repeated."""
    form: str = ""
    notices: tuple[str, ...] = ()
    questions: Mapping[str, str] = field(default_factory=dict)
    """The wording of a survey's questions, where its headings are only codes."""
    choice_codes: bool = False
    """Its numbers are the tool's codes for the choices, which need not be the scale's points."""
    roles: Mapping[str, ColumnRole] = field(default_factory=dict)
    """What is known of the columns from the tool that wrote them."""
    layout: Layout | None = None
    """What a row is in that tool's exports."""
    labels: Mapping[str, float] = field(default_factory=dict)
    """That tool's codes for ratings. NaN is a code for no rating."""
    unpacked: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The columns that were made from a column of lists."""
    treatment: tuple[str, ...] = ()
    """Those of the notices that belong in a paper's methods."""
    spilt: tuple[int, int] | None = None
    """The number of the first row with more cells than expected, and how many were expected."""

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {heading: position for position, heading in enumerate(self.header)}

    @cached_property
    def _asked(self) -> set[str]:
        return set(map(self.question, self.header)) - {""}

    def column(self, heading: str) -> list[str]:
        """Return the cells under a heading."""
        return self.columns[self._positions[heading]]

    def as_written(self, heading: str) -> str:
        """Return a column's heading as the file has it, which may be empty or repeated."""
        return self.written[self._positions[heading]]

    def question(self, heading: str) -> str:
        """Return the wording of a survey's question, or else the column's heading."""
        return self.questions.get(heading) or self.as_written(heading)

    def wording(self, heading: str) -> str:
        """Return a question less the number that pandas or Microsoft Forms gives its repeats."""
        question = self.question(heading)
        bare = question.rstrip("0123456789")
        # Forms numbers the repeats from 2, and pandas from 1 after a stop.
        if bare in self._asked and f"{bare}1" not in self._asked:
            return bare
        if bare != question and re.search(r"\D\.$", bare) and bare[:-1] in self._asked:
            return bare[:-1]
        return _AFTER_A_STOP.sub("", question) if " " in question else question

    def at(self, position: int) -> str:
        """Return the file's name and a row's number, to begin a message."""
        return f"{self.name}, row {self.numbers[position]}"

    def position(self, heading: str) -> int:
        """Return a column's place, counted from 0."""
        return self._positions[heading]

    def find(self, wanted: str) -> list[str]:
        """Return the columns that a user means by a heading, or by numbers such as 3,5,8-10."""
        if wanted in self._positions:
            return [wanted]
        if _NUMBERS.fullmatch(wanted):
            ends = (part.split("-") for part in wanted.split(","))
            spans = [(int(own[0]), int(own[-1])) for own in ends]
            if all(1 <= first <= last <= len(self.header) for first, last in spans):
                return [h for first, last in spans for h in self.header[first - 1 : last]]
        alike = [heading for heading in self.header if headers.key(heading) == headers.key(wanted)]
        if len(alike) != 1:
            raise InputError(
                f"{self.name} has no column “{wanted}”.", f"It has {listed(self.header, 20)}."
            )
        return alike

    def find_condition(self, name: str) -> tuple[str, bool]:
        """Return the column that a name in `where` is about, and whether it leaves rows out."""
        negated = name.endswith(NEGATED) and name not in self._positions
        return self.find(name.removesuffix(NEGATED) if negated else name)[0], negated

    def take(self, positions: Sequence[int]) -> "Table":
        """Return the table with these rows, in this order. A row may be taken several times."""
        check_extent(len(positions), len(self.header), self.name)
        return replace(
            self,
            columns=tuple([column[row] for row in positions] for column in self.columns),
            numbers=[self.numbers[row] for row in positions],
        )

    def without(self, positions: Sequence[int], what: str) -> "Table":
        """Return the table less some rows, with a notice that says `what` they were."""
        if not positions:
            return self
        kept = sorted(set(range(len(self.numbers))).difference(positions))
        numbers = list(dict.fromkeys(self.numbers[row] for row in positions))
        return self.take(kept).noting(_skipped(numbers, what))

    def with_columns(self, columns: Mapping[str, list[str]]) -> "Table":
        """Return the table with these columns replaced, or added at its end."""
        merged = dict(zip(self.header, self.columns, strict=True)) | dict(columns)
        check_extent(len(self.numbers), len(merged), self.name)
        added = tuple(heading for heading in columns if heading not in self._positions)
        return replace(
            self, header=tuple(merged), columns=tuple(merged.values()), written=self.written + added
        )

    def without_columns(self, headings: Collection[str]) -> "Table":
        """Return the table less these columns."""
        kept = [heading for heading in self.header if heading not in headings]
        return replace(
            self,
            header=tuple(kept),
            columns=tuple(map(self.column, kept)),
            written=tuple(map(self.as_written, kept)),
        )

    def with_role(self, role: ColumnRole, headings: Iterable[str]) -> "Table":
        """Return the table with the role of these columns known."""
        return replace(self, roles={**self.roles, **dict.fromkeys(headings, role)})

    def noting(self, notice: str, *, method: bool = False) -> "Table":
        """Return the table with one more notice, which may also belong in a paper's methods."""
        treatment = (*self.treatment, notice) if method else self.treatment
        return replace(self, notices=(*self.notices, notice), treatment=treatment)


def read_table(source: Path | bytes, name: str = "") -> Table:
    """Return a file as a table, with no tool's layout undone."""
    return to_table(read_grid(source, name=name))


def to_table(grid: Grid, header_row: int | None = None, *, ragged: bool = False) -> Table:
    """Return a grid under its header. If `ragged`, a row may go on past the last heading."""
    grid = with_header_split(grid)
    grid = upright(with_levels_joined(grid)) if header_row is None else grid
    top = header_position(grid, header_row)
    written = [] if top is None else [_clean(cell) for cell in grid.rows[top]]
    start = after_titles(grid.rows) if top is None else top + 1
    skipped = {"a title": grid.numbers[:start]} if top is None else {}
    skipped["above the header"] = grid.numbers[: top or 0]
    rows, numbers = [], []
    for row, number in zip(grid.rows[start:], grid.numbers[start:], strict=True):
        if why := _why_skipped(row, None if top is None else grid.rows[top], grid.delimiter):
            skipped.setdefault(why, []).append(number)
        else:
            rows.append(row)
            numbers.append(number)
    if not rows:
        raise InputError(f"{grid.name} has no rows under its header.", "Add at least one pair.")
    if written and grid.delimiter not in (None, ",") and _has_row_names(written, rows):
        written.insert(0, "")
    notices = [*grid.notices, *(_skipped(places, why) for why, places in skipped.items() if places)]
    width, spilt = len(written) or usual_length(rows), None
    if grid.delimiter:
        short, spilt = _uneven_rows(grid, width, rows, numbers, ragged)
        if short:
            notices.append(f"Cells missing at the end of {rows_named(short)} are taken as empty.")
    cells = (list(map(cache(_clean), column)) for column in zip_longest(*rows, fillvalue=""))
    both = enumerate(zip_longest(written, cells), 1)
    used = [
        (n, heading or "", column) for n, (heading, column) in both if heading or any(column or ())
    ]
    return Table(
        grid.name,
        header=unique_headings([(number, heading) for number, heading, _ in used]),
        columns=tuple(column or [""] * len(rows) for _, _, column in used),
        numbers=numbers,
        written=tuple(heading for _, heading, _ in used),
        form=grid.form,
        notices=tuple(notices),
        spilt=(spilt, width) if spilt else None,
    )


def _why_skipped(row: list[str], header: list[str] | None, delimiter: str | None) -> str | None:
    if row[0].startswith(("#", "```")) and (delimiter == " " or not any(row[1:])):
        return "a comment"
    # R writes an empty row so, after its row name.
    if row[1:].count("NA") == len(row) - 1 >= 3 and (row[0] == "NA" or row[0].isdigit()):
        return "nothing but NA"
    return "the header again" if row == header else None


def _clean(cell: str) -> str:
    if cell.isascii():
        return cell.strip("\0").strip()
    return cell.strip("\0\ufeff\u200b").strip().replace("\xa0", " ")


def _has_row_names(written: list[str], rows: list[list[str]]) -> bool:
    """R's write.table numbers the rows, and gives that column no heading."""
    if not all(len(row) == len(written) + 1 and row[0].isdigit() for row in rows):
        return False
    second = headers.find(written, ColumnRole.SENTENCE_B)
    shifted = second is None or not any(is_number(row[written.index(second) + 1]) for row in rows)
    return shifted and any(row[-1] for row in rows) and len({row[0] for row in rows}) == len(rows)


def _uneven_rows(
    grid: Grid, width: int, rows: list[list[str]], numbers: list[int], ragged: bool
) -> tuple[list[int], int | None]:
    """Return the rows that are short, and the first that has further cells in `ragged` rows."""
    usual = max(width, usual_length(rows))
    least = min((len(row) for row in rows if len(row) >= width), default=0)
    models = [_kinds(row[:width]) for row in islice((r for r in rows if len(r) == least), 200)]
    kinds = [set(column) for column in zip(*models, strict=True)]
    short, spilt = [], None
    for row, number in zip(rows, numbers, strict=True):
        if len(row) == width:
            continue
        longer = len(row) > usual or "".join(row[width:]).strip()
        if (longer and "".join(row[width - 1 :]).strip()) or grid.delimiter == " ":
            if not (ragged and longer and _goes_on(row, kinds, grid.delimiter)):
                raise InputError(
                    f"{grid.name}, row {number}: {len(row)} cells where {width} are expected, "
                    f"reading it as {grid.form}.",
                    "Put quotation marks around a cell that holds the separator (a decimal comma "
                    "too), write NA for a gap, or name the separator (--delimiter).",
                )
            spilt = spilt or number
        if 1 < len(row) < width:
            short.append(number)
    return short, spilt


def _kinds(row: list[str]) -> list[bool]:
    return [is_number(cell.strip()) or is_missing(cell.strip()) for cell in row]


def _goes_on(row: list[str], usual: list[set[bool]], delimiter: str | None) -> bool:
    """Return whether a long row is in step with the others, as a split cell would shift it."""
    kinds, width = _kinds(row), len(usual)
    if not usual or any(kind not in others for kind, others in zip(kinds, usual, strict=False)):
        return False
    return all(kinds[width - 1 :]) or (delimiter == "\t" and any(kinds[:width]))


def unique_headings(headings: list[tuple[int, str]]) -> tuple[str, ...]:
    """Return the headings of these numbered columns, with a number added to tell any apart."""
    unique: dict[str, None] = {}
    for number, heading in headings:
        name = heading or f"column {number}"
        while name in unique:
            name = f"{name}, column {number}"
        unique[name] = None
    return tuple(unique)


def rows_named(numbers: Sequence[int]) -> str:
    """Return rows' numbers for a message, such as "rows 3 and 8"."""
    return f"row{'s' if len(numbers) > 1 else ''} {listed(numbers, 6, '{}')}"


def _skipped(numbers: Sequence[int], what: str) -> str:
    return f"Skipped {rows_named(numbers)}: {what}."
