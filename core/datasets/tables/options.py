"""What a user can say about a file, where Parella should not guess."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from ...runtime.errors import InputError
from .numbers import parse_number

NEGATED = "!"
"""After a heading in `where`, as in `type!=filler`, it leaves the rows with those values out."""


class ColumnRole(StrEnum):
    """What a column holds."""

    ID = "id"
    """Several columns may have it: an item is then each combination of their values."""
    SENTENCE_A = "sentence_a"
    SENTENCE_B = "sentence_b"
    SENTENCE = "sentence"
    """The text of an item that is no pair."""
    TARGET = "target"
    """The word that is judged, in each of an item's sentences."""
    TARGET_A = "target_a"
    TARGET_B = "target_b"
    POSITION_A = "position_a"
    """Where the target is in the first or only sentence. Its start and end may be two columns."""
    POSITION_B = "position_b"
    CONTEXT = "context"
    LEMMAS_A = "lemmas_a"
    LEMMAS_B = "lemmas_b"
    PATTERN = "pattern"
    PATTERN_B = "pattern_b"
    RATER = "rater"
    RATING = "rating"
    RATINGS = "ratings"
    """One of several columns: a rater's in the wide layout, an item's in a survey."""
    CONDITION = "condition"
    IGNORE = "ignore"


class Layout(StrEnum):
    """What a row is: a pair, a single rating, or a rater."""

    WIDE = "wide"
    LONG = "long"
    SURVEY = "survey"


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left unset is worked out from the file."""

    scale: tuple[float, float] | None = None
    """Ratings outside it are refused."""
    sheet: str | None = None
    layout: Layout | None = None
    columns: Mapping[str, ColumnRole] = field(default_factory=dict)
    """Roles by a column's heading, or by numbers counted from 1, such as 3-10 or 3,5,7."""
    header_row: int | None = None
    """Counted from 1; 0 for a file without a header."""
    delimiter: str | None = None
    encoding: str | None = None
    missing: tuple[str, ...] = ()
    """More cells that mean "no rating", such as -99."""
    language: str = ""
    question: str | None = None
    """Which scale to take from a study, or an export, that has several."""
    where: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Only the rows that have one of these values in each of these columns are read."""
    labels: Mapping[str, float] = field(default_factory=dict)
    """The numbers of ratings that are given as words."""
    keep_first: bool = False
    """Raters did rate most items twice, and their first ratings are meant."""
    items: Path | bytes | None = None
    """A table with a row for each item, which gives its conditions."""
    id_pattern: str = ""
    """The form of ids that hold conditions, such as `{item}_{condition}`."""
    pairs_only: bool = field(default=False, compare=False)
    """The caller uses no ratings, so it is not asked which columns hold them."""

    def plus(self, **given: Any) -> "ReadOptions":
        """Return these options with more, given as the plain values that a user would type."""
        if unknown := set(given).difference(vars(self)):
            raise TypeError(f"There is no option {min(unknown)!r} for reading a file.")
        try:
            roles = {
                str(k): ColumnRole(role) for k, role in (given.pop("columns", 0) or {}).items()
            }
        except ValueError as error:
            raise InputError(f"{error}.", f"Choose from {', '.join(ColumnRole)}.") from None
        if (layout := given.pop("layout", None) or self.layout) not in (None, *Layout):
            raise InputError(f"“{layout}” is not a layout.", f"Choose from {', '.join(Layout)}.")
        where = {str(k): _texts(value) for k, value in (given.pop("where", 0) or {}).items()}
        labels = {str(k): _label(k, value) for k, value in (given.pop("labels", 0) or {}).items()}
        numbers = {word.casefold(): number for word, number in labels.items()}
        if twice := [word for word in labels if numbers[word.casefold()] != labels[word]]:
            raise InputError(
                f"The word “{twice[0]}” has two numbers.", "Give it one: its case does not count."
            )
        missing = () if (missing := given.pop("missing", None)) is None else missing
        if isinstance(given.get("items"), str):
            given["items"] = Path(given["items"]).expanduser()
        return replace(
            self,
            layout=Layout(layout) if layout else None,
            columns={**self.columns, **roles},
            where=joined_where(self.where, where),
            labels={**self.labels, **labels},
            missing=self.missing + _texts(missing),
            **given,
        )


def joined_where(first: Mapping[str, Any], then: Mapping[str, Any]) -> dict[str, Any]:
    """Return two choices of rows as one. Values that are left out add up."""
    both = (name for name in then if name.endswith(NEGATED) and name in first)
    return {**first, **then, **{name: first[name] + then[name] for name in both}}


def _texts(values: object) -> tuple[str, ...]:
    return tuple(map(str, values if isinstance(values, list | tuple | set) else [values]))


def _label(word: str, number: object) -> float:
    if (value := parse_number(str(number).strip())) is None:
        raise InputError(
            f"“{number}” is not a number for the word “{word}”.",
            "Give each word its place on the scale, such as 1 for the lowest.",
        )
    return value


AUTOMATIC = ReadOptions()

_WHERE = re.compile(r"((?>\([^()]*\)|[^=])+)=(.*)", re.DOTALL)
"""An = in brackets is part of the heading, as in `task (1=meaning)=1`."""
_NUMBER = r"\s*(-?\d+(?:\.\d+)?)\s*"


def parse_scale(text: str) -> tuple[float, float]:
    """Return the ends of a scale written as `1-7`, `0..100`, `-3:3` or `1 to 5`."""
    ends = re.fullmatch(rf"{_NUMBER}(?:-|–|\.\.|:|,|to){_NUMBER}", text)
    if not ends or not -math.inf < float(ends[1]) < float(ends[2]) < math.inf:
        raise InputError(
            f"“{text}” is not a scale.", "Give its lowest and then its highest rating, as in 1-7."
        )
    return float(ends[1]), float(ends[2])


def parse_where(texts: Iterable[str]) -> dict[str, list[str]]:
    """Return the values wanted in each column, from texts such as `type=target`."""
    values: dict[str, list[str]] = {}
    for text in texts:
        if not (parts := _WHERE.fullmatch(text)):
            raise InputError(f"“{text}” chooses no rows.", "Write COLUMN=VALUE, as in type=target.")
        values.setdefault(parts[1].strip(), []).append(parts[2].strip())
    return values


def parse_labels(texts: Iterable[str]) -> dict[str, str]:
    """Return each word's number, from texts such as `Very alike=6`."""
    labels = {}
    for text in texts:
        word, _, number = text.rpartition("=")
        if not word:
            raise InputError(
                f"“{text}” gives no word a number.", "Write WORD=NUMBER, as in alike=6."
            )
        labels[word] = number
    return labels
