"""Numbers as people and spreadsheets write them."""

import math
import re
from collections.abc import Collection

_MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "null", "none", "<na>", "#n/a", "#n/d", "n/d", "nd", "ns/nc"}
    | {"-", "--", "–", "—", ".", "?"}
    # A spreadsheet's errors, as they are saved in text. SPSS writes the first for no value.
    | {"#null!", "#div/0!", "#value!", "#ref!", "#num!", "#nulo!", "#valor!"}
    | {"#¡nulo!", "#¡div/0!", "#¡valor!", "#¡ref!", "#¡num!"}
)
_NUMBER = r"[-+−]?(?:\d+(?:[.,．]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
_AS_PYTHON = str.maketrans(",．−", "..-")
_PLAIN = re.compile(rf"'?({_NUMBER})")
_LABEL_AFTER = re.compile(rf"({_NUMBER})(?:\s*[-–—:=.()]|\s)\s*([^\W\d]\D*)")
_LABEL_BEFORE = re.compile(rf"[^\W\d]\D*?(?:\(({_NUMBER})\)|(?:\n| [-–=] )\s*({_NUMBER}))")
# With more words, as "(4) Dogs bark", it may be a numbered example.
_MARKED = re.compile(r"\((\d)\) ?[^\W\d]+\.?")
# A spreadsheet turns 4.5 or 4/5 into the date "4-May", which must not pass for a labelled 4.
_NOT_A_LABEL = re.compile(
    r"(jan|xan|ene|feb|fev|mar|apr|abr|may|mai|jun|xuñ|jul|xul|aug|ago|sep|set|oct|out|nov|dec|dic"
    r"|dez|[ap]\.?m)\.?",
    re.IGNORECASE,
)
_LONGEST = 200


def is_missing(cell: str, also: Collection[str] = ()) -> bool:
    """Return whether a cell that should hold a number is marked as missing."""
    return cell.lower() in _MISSING or cell in also


def is_number(cell: str) -> bool:
    """Return whether a cell is a number alone, with no label."""
    return len(cell) <= _LONGEST and _PLAIN.fullmatch(cell) is not None


def parse_number(cell: str) -> float | None:
    """Return the number in `4.5`, `4,5`, `7 - identical` or `Identical (7)`, or else None."""
    if len(cell) > _LONGEST:
        return None
    match = _PLAIN.fullmatch(cell) or _LABEL_BEFORE.fullmatch(cell) or _MARKED.fullmatch(cell)
    if not match:
        match = _LABEL_AFTER.fullmatch(cell)
        if not match or _NOT_A_LABEL.fullmatch(match[2]):
            return None
    value = float((match[1] or match[2]).translate(_AS_PYTHON))
    return value if math.isfinite(value) else None
