"""One reading of a table: each column's role, the evidence for it, and what is in doubt."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, groupby

import numpy as np

from ...display.phrasing import listed
from ..questions import Alternative
from ..tables import headers
from ..tables.options import NEGATED, ColumnRole, Layout, ReadOptions
from ..tables.table import Table
from .values import ColumnValues, Numbers, levels, spelling

SIDES = (ColumnRole.SENTENCE_A, ColumnRole.SENTENCE_B, ColumnRole.LEMMAS_A, ColumnRole.LEMMAS_B)
TEXTS = (*SIDES, ColumnRole.SENTENCE)
TARGETS = (ColumnRole.TARGET, ColumnRole.TARGET_A, ColumnRole.TARGET_B)

_EASY_TO_TYPE = 30
_FEW_IN_DOUBT = _FEW_TO_NAME = 3


@dataclass(frozen=True)
class Doubt:
    """Why a reading gives no figure. It has readings to choose from, words, or else a remedy."""

    cause: str
    alternatives: tuple[Alternative, ...] = ()
    words: tuple[str, ...] = ()
    remedy: str = ""


class Reading:
    """The steps that read a table fill this in. None of them decides whether it can be used."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table, self.options = table, options
        self.layout: Layout | None = None
        self.roles: dict[str, ColumnRole] = {}
        self.evidence: dict[str, str] = {}
        """Why each column has its role."""
        self.named: set[str] = set()
        """The columns whose role the user gave."""
        self.derived: set[str] = set()
        """The columns that this reading made, which a user cannot name."""
        self.rater_parts: list[str] = []
        """The columns that name a rater only together, and were joined in one of those."""
        self.notices: list[str] = []
        self.treatment: list[str] = []
        self.doubt: Doubt | None = None
        self.either_order = False
        """Rows with the same two sentences are one pair, whichever comes first."""
        self.missing_codes: list[float] = []
        self.column_conditions: dict[str, dict[str, str]] = defaultdict(dict)
        """In a survey, each column's conditions, from rows under the header that name them."""
        self._values: dict[str, ColumnValues] = {}
        self._labels = {spelling(k): v for k, v in {**table.labels, **options.labels}.items()}

    def values(self, heading: str) -> ColumnValues:
        """Return what a column's cells show."""
        if heading not in self._values:
            cells = self.table.column(heading)
            self._values[heading] = ColumnValues(cells, self.options.missing, self._labels)
        return self._values[heading]

    def all(self, *roles: ColumnRole) -> list[str]:
        """Return the columns with any of these roles, in the file's order."""
        return [heading for heading in self.table.header if self.roles.get(heading) in roles]

    def one(self, role: ColumnRole) -> str | None:
        """Return the first column with this role, or None."""
        return next(iter(self.all(role)), None)

    @property
    def raters(self) -> list[str]:
        """Return the file's own columns that say who rated."""
        return self.rater_parts or self.all(ColumnRole.RATER)

    @property
    def rated(self) -> list[str]:
        """Return the columns that hold ratings."""
        return self.all(ColumnRole.RATING, ColumnRole.RATINGS)

    def ratings(self) -> Numbers:
        """Return the numbers of those columns side by side, with NaN where there is no rating."""
        numbers = np.column_stack([self.values(heading).numbers for heading in self.rated])
        return np.where(np.isin(numbers, self.missing_codes), np.nan, numbers)

    def as_they_are(self, label: str, *without: float) -> Alternative:
        """Return the reading that declares the ratings' own range, which ends doubts about them."""
        ratings = self.ratings()
        ratings = ratings[~np.isin(ratings, without)]
        scale = {"scale": (float(np.nanmin(ratings)), float(np.nanmax(ratings)))}
        codes = [f"{code:g}" for code in (*self.missing_codes, *without)]
        return Alternative(label, {**scale, "missing": codes} if codes else scale)

    def is_named(self, *roles: ColumnRole) -> bool:
        """Return whether the user gave any column one of these roles."""
        return any(self.roles[heading] in roles for heading in self.named)

    def chosen_by(self, *, or_left_out: bool = False) -> set[str]:
        """Return the columns by whose values the user kept rows, or also left them out."""
        conditions = map(self.table.find_condition, self.options.where)
        return {heading for heading, negated in conditions if or_left_out or not negated}

    def free(self) -> list[str]:
        """Return the columns that have no role yet."""
        return [heading for heading in self.table.header if heading not in self.roles]

    def possible_raters(self) -> list[str]:
        """Return the free columns headed like "user", or filled like "Participant3"."""
        parts = self.parts_of_a_clause()
        headed = [h for h in headers.possible(self.free(), ColumnRole.RATER) if h not in parts]
        # A "user" may also hold what one said to a chatbot.
        short = [h for h in headed if np.median([c.count(" ") for c in self.values(h).counts]) < 5]
        ids = headers.certain(self.free(), ColumnRole.ID)
        return short + [h for h in ids if all(map(_numbers_a_person, self.values(h).counts))]

    def parts_of_a_clause(self) -> list[str]:
        """Return the columns of a subject, a verb and an object, if the subject is no rater."""
        headed = headers.of_a_clause(self.free())
        parts = [next((h for h in own if self.values(h).textual), "") for own in headed]
        if not all(parts) or any(map(str.isdigit, "".join(self.values(parts[0]).counts))):
            return []
        subject, *rest = (self.values(heading).codes for heading in parts)
        # A rater has many items, and shares each with others.
        is_a_rater = levels(subject, *rest) >= max(5 * levels(subject), 2 * levels(*rest))
        return [] if is_a_rater else parts

    def give(self, role: ColumnRole, headings: Iterable[str], why: str) -> None:
        """Give these columns a role, with the evidence for it."""
        for heading in headings:
            self.roles[heading], self.evidence[heading] = role, why

    def give_first(self, role: ColumnRole, candidates: Iterable[str], why: str) -> str | None:
        """Give a role to the first candidate, unless a column has it. Return that candidate."""
        heading = None if self.one(role) else next(iter(candidates), None)
        self.give(role, [heading] if heading else [], why)
        return heading

    def set_aside(self, role: ColumnRole, reasons: dict[str, str], opening: str) -> None:
        """Give a role to columns that are no ratings, with a notice for each reason."""
        alike = defaultdict(list)
        for heading, why in reasons.items():
            alike[why].append(heading)
        for why, headings in alike.items():
            self.give(role, headings, why)
            self.notices.append(f"{opening} {listed(headings)}: {why}.")

    def skip_rows(self, positions: Sequence[int], what: str) -> None:
        """Leave these rows out, with a notice that says `what` they were."""
        if positions:
            self.replace_table(self.table.without(positions, what))

    def replace_table(self, table: Table) -> None:
        """Go on with a table that has other rows, and may lack some columns."""
        for heading in set(self.roles).difference(table.header):
            del self.roles[heading]
            self.named.discard(heading)
        self.table, self._values = table, {}

    def ask(self, cause: str, alternatives: Iterable[Alternative], remedy: str = "") -> None:
        """Record a doubt. The first is kept, as the later ones may follow from it."""
        readings = tuple(map(self._as_typed, alternatives))
        self.doubt = self.doubt or Doubt(f"{self.table.name}: {cause}", readings, remedy=remedy)

    def ask_whether(self, cause: str, names: str, sure: list[str], doubtful: list[str]) -> None:
        """Record a doubt whether some columns hold ratings as others do."""
        without = self.naming(f"Without {names}", ratings=sure)
        readings = [without, self.naming(f"With {names}", ratings=[*sure, *doubtful])]
        for size in range(1, len(doubtful)) if len(doubtful) <= _FEW_IN_DOUBT else ():
            for some in combinations(doubtful, size):
                only = listed(map(self.table.question, some))
                readings.append(self.naming(f"With only {only}", ratings=[*sure, *some]))
        self.ask(cause, readings)

    def ask_which(self, cause: str, sets: Mapping[str, list[str]]) -> None:
        """Record a doubt about which set of columns to read. Each comes under its label."""
        every = {"All of them rate the same thing": [*dict.fromkeys(chain(*sets.values()))]}
        self.ask(
            cause, (self.naming(label, ratings=own) for label, own in {**sets, **every}.items())
        )

    def ask_for_numbers(self, cause: str, words: Iterable[str]) -> None:
        """Record that these ratings are words, which only the user can put on a scale."""
        self.doubt = self.doubt or Doubt(cause, words=tuple(words))

    def refuse(self, cause: str, remedy: str) -> None:
        """Record a doubt that no option settles."""
        self.doubt = self.doubt or Doubt(cause, remedy=remedy)

    def naming(self, label: str, **roles: Sequence[str]) -> Alternative:
        """Return the reading in which these columns have these roles."""
        columns = {name: role for role, given in roles.items() for name in self._typed(given)}
        return Alternative(label, {"columns": columns})

    def in_this_layout(self, alternative: Alternative) -> Alternative:
        """Return a reading that also names the layout, which other roles could else change."""
        return Alternative(alternative.label, {"layout": str(self.layout), **alternative.options})

    def _as_typed(self, alternative: Alternative) -> Alternative:
        """In COLUMN=VALUE, a heading with an = or a line break goes by its number."""
        where = {}
        for name, values in alternative.options.get("where", {}).items():
            heading = name if name in self.table.header else name.removesuffix(NEGATED)
            is_hard = "=" in heading or heading.endswith(NEGATED) or not heading.isprintable()
            typed = self._number(self.table.position(heading) + 1) if is_hard else heading
            where[typed + name[len(heading) :]] = values
        options = {**alternative.options, "where": where}
        return replace(alternative, options=options) if where else alternative

    def _typed(self, headings: Sequence[str]) -> list[str]:
        """Return columns as a user would name them: a few by heading, and more by number."""
        numbers = sorted(self.table.position(heading) + 1 for heading in headings)
        grouped = groupby(enumerate(numbers), lambda at: at[1] - at[0])
        runs = [[number for _, number in run] for _, run in grouped]
        spans = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
        if len(runs) > _FEW_TO_NAME:
            return [",".join(spans)]
        names = ([self._name(n, alone=len(numbers) == 1) for n in run] for run in runs)
        return [
            name
            for span, own in zip(spans, names, strict=True)
            for name in ([span] if len(own) > _FEW_TO_NAME else own)
        ]

    def _name(self, number: int, *, alone: bool) -> str:
        name = self.table.header[number - 1]
        easy = name == self.table.as_written(name) and len(name) <= _EASY_TO_TYPE
        if easy and (alone or " " not in name) and name.isprintable():
            return name
        return self._number(number)

    def _number(self, number: int) -> str:
        return f"{number}-{number}" if str(number) in self.table.header else str(number)


def _numbers_a_person(cell: str) -> bool:
    return headers.names_one_rater(cell) and len(headers.parts(cell)[0]) > 3
