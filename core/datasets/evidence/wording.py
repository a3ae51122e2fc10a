"""The sentences that a survey's questions hold."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from ..tables.numbers import is_number
from ..tables.options import Layout
from ..tables.packed import QUOTED, Sides, only_sentences, shared_ends, split_pairs
from ..tables.table import Table
from . import phrases, vocabulary
from .reading import Reading

GRID = re.compile(r"(?P<stem>.*?)\s*(?:\[(?P<row>[^\[\]]+)\]| - (?P<rest>.+))", re.DOTALL)
"""A question that is one row of a grid."""
_SCALE = re.compile(r"(?<=\]) ?\[\w+ \d\]$")
"""LimeSurvey puts “[Scale 2]” after the row of a grid that has two."""
_ENDS = re.compile(r"[^|]*\(\d+ ?=[^|]*\| ?\d+ ?=[^|]*")
"""The ends of a scale, as in “(1 = beginner | 7 = native)”."""
_A_PAIR = re.compile(r"\||^[a-zà-ÿ]+ [-–—/] [a-zà-ÿ]+$")
"""Even with words such as "age" and "year"."""
_A_CRITERION_FIRST = re.compile(r".*(?:\s[-–/]\s|[_\n]|[?:]\s)", re.DOTALL)
_A_CRITERION_LAST = re.compile(r"(?:\s[-–/]\s|[_\n]|\s[\[(]|(?<=[.!?])\s|\s(?=[A-Z¿]))[^|]*[^|.]$")
_FEWEST_ROWS = 3
_SAMPLE = 20


def _own_wording(reading: Reading, headings: list[str]) -> dict[str, str]:
    """Return each question less a grid's instruction, which a dash would make a first sentence."""
    asked = _without_criterion(reading.table, headings)
    grids = {h: g for h, text in asked.items() if (g := GRID.fullmatch(text[:1000])) and g["rest"]}
    sizes = Counter(grid["stem"] for grid in grids.values())
    stems = {stem for stem in sizes if sizes[stem] >= _FEWEST_ROWS and phrases.instructs(stem)}
    # In "How alike? cup - mug", what looks like the end of the stem is the first of a pair.
    openings = {re.sub(r"(?<=[?:] )[^?:]+$", "", stem) for stem in sizes}
    rows = [h for h in grids if grids[h]["stem"] in stems and len(sizes) <= 2 * len(openings)]
    for heading in rows if 2 * len(rows) > len(grids) else ():
        asked[heading] = asked[heading][grids[heading].start("rest") :]
    return {heading: _SCALE.sub("", text) for heading, text in asked.items()}


def _without_criterion(table: Table, headings: list[str]) -> dict[str, str]:
    """What these columns share is a criterion, if others ask something else of the same items."""
    asked = {heading: table.wording(heading) for heading in headings}
    first, last = shared_ends(asked.values())
    before, after = _A_CRITERION_FIRST.match(first), _A_CRITERION_LAST.search(last[-300:])
    start, end = len(before[0]) if before else 0, len(after[0]) if after else 0
    bare = {h: text[start : len(text) - end] for h, text in asked.items()}
    bare = {
        h: quoted[1] if (quoted := QUOTED.fullmatch(text)) else text for h, text in bare.items()
    }
    others = "\n".join(table.wording(h) for h in table.header if (start or end) and h not in asked)
    sample = list(bare.values())[:_SAMPLE]
    again = sum(text in others for text in sample if any(map(str.isalpha, text)))
    return bare if len(set(sample)) > 1 and again >= 0.8 * len(sample) else asked


def unrated(
    reading: Reading, columns: list[str], answered: Iterable[tuple[str, float, float]]
) -> list[bool]:
    """Return which texts seem to tell their answer, or to be a screen that everyone passed.

    Each comes with its median and its highest answer, of those in the `columns`.
    """
    names = defaultdict[float, set[str]](set)
    for values in map(reading.values, columns):
        for cell in (cell for cell in values.parsed if not is_number(cell)):
            names[values.parsed[cell]].add(re.sub(r"\d+", "", cell))
    is_logged = reading.layout is not Layout.WIDE
    return [
        (is_logged and highest == median == 1 and phrases.may_be_a_screen(text))
        or any(phrases.bids(text, name) for name in (f"{median:g}", *names[median]))
        or phrases.tells_the_answer(text)
        for text, median, highest in answered
    ]


def question_pairs(reading: Reading, headings: list[str], share: float = 0.5) -> dict[str, Sides]:
    """Return the two sentences in each column's question, if that `share` of them have two."""
    asked = _own_wording(reading, headings)
    # "Age / Idade" would split like a pair, and so would a consent form of two sentences.
    asked = {
        heading: text
        for heading, text in asked.items()
        if (_A_PAIR.search(text) or not vocabulary.is_background(text))
        and not _ENDS.fullmatch(text[:300])
    }
    pairs = split_pairs(asked, questions=True)
    return pairs if len(pairs) >= share * len(asked) else {}


def question_words(reading: Reading, headings: list[str]) -> dict[str, Sides]:
    """Return the word in each column's question, if each is a word in lower case and no more."""
    asked = {h: text.removesuffix(".") for h, text in _own_wording(reading, headings).items()}
    are_words = all(text.isalpha() and text.islower() and len(text) > 1 for text in asked.values())
    return (
        {h: (text, "") for h, text in asked.items()}
        if are_words and len({*asked.values()}) > 3
        else {}
    )


def question_sentences(reading: Reading, headings: list[str]) -> dict[str, Sides]:
    """Return the one sentence in each column's question, if nearly all have one of their own."""
    asked = _own_wording(reading, headings)
    sentences = only_sentences(asked)
    if len({*sentences.values()}) < 0.8 * len(asked):
        return {}
    return {heading: (sentence, "") for heading, sentence in sentences.items()}
