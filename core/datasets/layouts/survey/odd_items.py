"""Columns among a survey's items that are unlike the rest, and so are asked about."""

import re
from collections import Counter
from itertools import compress, groupby, takewhile

import numpy as np

from ...evidence import phrases, vocabulary
from ...evidence.reading import Reading
from ...evidence.values import SHORT_SCALE
from ...evidence.wording import unrated
from ...tables import headers

_BLOCK = re.compile(r"([A-Za-z]+\d+)[A-Za-z_.]+\d+")
_FIRST_PERSON = re.compile(r"(I|Yo|Eu|Me|Falo|Hablo|Sou|Soy|(?P<possessive>My|Mi|Meu|Minha))\b")


def unlike_the_rest(reading: Reading, items: list[str], *, are_pairs: bool) -> list[str]:
    """Return the columns that have the items' form, but may be something else."""
    odd = _unlike_the_most(reading, items) + ([] if are_pairs else _about_oneself(reading, items))
    odd += _finer_than_the_rest(reading, items) + _above_the_rest(reading, items)
    return odd + _checks_and_screens(reading, items)


def _unlike_the_most(reading: Reading, items: list[str]) -> list[str]:
    """Return a few at either end, where the rest have one wording or are the codes of one block."""
    asked = [reading.table.question(heading) for heading in items]
    kinds = [block[1] if (block := _BLOCK.fullmatch(text)) else text for text in asked]
    usual, count = Counter(kinds).most_common(1)[0] if items else ("", 0)
    inner = [n for n, kind in enumerate(kinds) if kind == usual]
    if count < 6 or 4 * count < 3 * len(items):
        return []
    return items[: inner[0]] + items[inner[-1] + 1 :]


def _finer_than_the_rest(reading: Reading, items: list[str]) -> list[str]:
    """Return the few with decimals among whole numbers. Two ticked boxes are written "1,3"."""
    columns = {heading: reading.values(heading) for heading in items}
    finer = [h for h, values in columns.items() if not values.coarse]
    whole = sum(values.whole for values in columns.values())
    return finer if whole >= max(3, 0.8 * len(items)) else []


def _above_the_rest(reading: Reading, items: list[str]) -> list[str]:
    """Return the few with several numbers above a short scale, such as hours in a week."""
    given = {h: reading.values(h).given for h in items if reading.values(h).given.size}
    top = np.quantile([own[-1] for own in given.values()] or [0], 0.8, method="lower")
    above = [h for h, own in given.items() if np.unique(own[own > top + 2]).size > 1]
    return above if top <= SHORT_SCALE and len(items) > 5 else []


def _checks_and_screens(reading: Reading, items: list[str]) -> list[str]:
    """Return the few that seem to be no items by their wording and their answers together."""
    given = {h: reading.values(h).given for h in items if reading.values(h).given.size}
    asked = reading.table.question
    answered = ((asked(heading), np.median(own), own[-1]) for heading, own in given.items())
    odd = list(compress(given, unrated(reading, items, answered)))
    # Questions about the respondent or the task come first or last.
    addressed = [heading for heading in items if phrases.addresses_the_rater(asked(heading))]
    odd += [heading for heading in if_few(addressed, items) if heading in (items[0], items[-1])]
    unanimous = [h for h in given if given[h].size > 3 and not np.ptp(given[h]) and h in items[:2]]
    openings = {heading: _FIRST_PERSON.match(asked(heading)) for heading in unanimous}
    odd += [h for h, opening in openings.items() if opening and not opening["possessive"]]
    return if_few(list(dict.fromkeys(odd)), items)


def _about_oneself(reading: Reading, items: list[str]) -> list[str]:
    """Return statements such as "I read every day" at either end, where few items are so worded."""
    asked = {heading: reading.table.question(heading) for heading in items}
    opening = {h: start for h in items if (start := _FIRST_PERSON.match(asked[h]))}
    known = {
        heading for heading in opening if vocabulary.may_be_background(_about(opening[heading]))
    }
    own = known | {heading for heading, start in opening.items() if not start["possessive"]}
    runs = [list(takewhile(own.__contains__, end)) for end in (items, items[::-1])]
    odd = [heading for run in runs if len(run) > 1 or known.intersection(run) for heading in run]
    return odd if 3 * len(own) <= len(items) else []


def _about(opening: re.Match[str]) -> str:
    """Return the words that say what a statement is about: after "My", only the next two."""
    return " ".join(opening.string.split()[:3]) if opening["possessive"] else opening.string


def odd_at_the_ends(reading: Reading, items: list[str]) -> list[str]:
    """Background is asked before or after the items, and is not written as they are."""
    shapes = {heading: shape(reading.table.wording(heading)) for heading in items}
    if len(items) < 4 or 2 * (usual := Counter(shapes.values()).most_common(1)[0])[1] <= len(items):
        return []
    inner = [n for n, heading in enumerate(items) if shapes[heading] == usual[0]]
    # A shape that the items also have, as questions among statements do, is no sign.
    within = {shapes[heading] for heading in items[inner[0] : inner[-1] + 1]}
    within = {each for each in within if each == usual[0] or not each[2]}  # A bare label is one.
    return [heading for heading in items if shapes[heading] not in within]


def may_be_rated(reading: Reading, some: list[str], items: list[str]) -> list[str]:
    """Return those that are sentences on the items' scale, which a word in them cannot rule out."""
    rated = list(map(reading.values, items))
    numbers = np.concatenate([[], *(values.given for values in rated)])
    low, high = numbers.min(initial=1) - 1, numbers.max(initial=0) + 1
    words = {word for values in rated for word in values.words}
    sentences = {
        h: reading.values(h) for h in some if shape(reading.table.question(h))[0] in (".", "?")
    }
    return [
        heading
        for heading, own in sentences.items()
        if ((low <= own.given) & (own.given <= high)).all() and words.issuperset(own.words)
    ]


def about_nobody(reading: Reading, background: list[str], items: list[str]) -> list[str]:
    """Return those such as "Why did the native speaker leave?", which address no respondent."""
    asked = {h: reading.table.question(h) for h in background if not reading.values(h).yes_or_no}
    impersonal = [
        heading
        for heading, text in asked.items()
        if len(headers.words(text)) > 4
        and not (phrases.has_a_person(text) or phrases.addresses_the_rater(text))
    ]
    return may_be_rated(reading, impersonal, items)


def cut_off(reading: Reading, items: list[str], background: set[str]) -> list[str]:
    """Return one or two at either end that questions about the respondent part from the rest."""
    columns = sorted([*items, *background], key=reading.table.position)
    runs = [[*run] for apart, run in groupby(columns, background.__contains__) if not apart]
    ends = [runs[0], runs[-1]] if len(runs) > 1 and max(map(len, runs)) > 5 else []
    return [heading for run in ends if len(run) <= 2 for heading in run]


def shape(question: str) -> tuple[str, bool, bool]:
    """Return how it ends, whether it has a capital, and whether it is only a word or two."""
    end = question[-1:] if question[-1:] in (".", "?", ":") else ""
    return end, question.lstrip("¿")[:1].isupper(), not end and len(headers.words(question)) <= 2


def if_few(some: list[str], every: list[str]) -> list[str]:
    """Return some columns only if they are a third at most: more are the items' own form."""
    return some if 3 * len(some) <= len(every) else []
