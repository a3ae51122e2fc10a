"""Lemmas and a pattern for a simple sentence, from the space's table of forms and no parser."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ..corpus.relations import ADJ, ADV, NOUN, VERB, Word
from ..datasets.records import Pair, Sentence
from .space import Reading, Space
from .tree import TAGS

_TOKEN = re.compile(r"\w+(?:-\w+)*|['’]\w+|[^\w\s]")
_CLASSES = {
    NOUN: "n",
    VERB: "v",
    ADJ: "a",
    ADV: "r",
    "ADP": "p",
    "DET": "d",
    "NUM": "d",
    "PRON": "o",
    "AUX": "x",
    "PART": "",
    "PUNCT": "",
}
"""A letter for each tag that a simple sentence may hold. Any other tag is `?`."""

_NOUN_PHRASE = "(?:d*a*n+a*)"
_SIMPLE = re.compile(
    rf"(?P<subject>{_NOUN_PHRASE}(?:p{_NOUN_PHRASE})*?|o)?"
    rf"(?:(?P<auxiliaries>[oxr]*)vo?r*(?P<object>{_NOUN_PHRASE})?)?(?:p{_NOUN_PHRASE})*r*"
)
_AGENT_PREPOSITIONS = ("by", "por")
_MOST_READINGS = 2_000
_RARE = 0.005
"""A tag with a smaller share of a form's tokens is more likely the tagger's error."""


class _Option(NamedTuple):
    lemma: str
    letter: str
    probability: float


def with_lemmas(pairs: Sequence[Pair], space: Space) -> tuple[Pair, ...]:
    """The pairs, with lemmas and a pattern for each simple sentence that has none."""

    def analysed(sentence: Sentence, pair: Pair) -> Sentence:
        if sentence.lemmas:
            return sentence
        return analyse(sentence.text, space, pair.conditions.get("pattern", ""))

    return tuple(replace(p, a=analysed(p.a, p), b=analysed(p.b, p)) for p in pairs)


def analyse(text: str, space: Space, pattern: str = "") -> Sentence:
    """The likeliest reading of a noun phrase or a single clause; no lemmas for anything else.

    A `pattern` is kept if some reading has its tags.
    """
    options = [_options(form, space) for form in _forms(text)]
    if math.prod(map(len, options)) > _MOST_READINGS:
        return Sentence(text)
    wanted = pattern.upper().split()
    for reading in sorted(product(*options), key=_likelihood, reverse=True):
        lemmas, letters = _lemmas_and_letters(reading)
        if letters and [TAGS.get(x, x) for x in letters] == [TAGS.get(x, x) for x in wanted]:
            return Sentence(text, lemmas, " ".join(wanted))
        if letters and not wanted:
            return Sentence(text, lemmas, " ".join(letters))
    return analyse(text, space) if wanted else Sentence(text)


def content_words(text: str, space: Space) -> tuple[Word, ...]:
    """The content words of any text, each under its commonest tag."""
    tags = {letter: tag for tag, letter in _CLASSES.items() if tag in TAGS.values()}
    commonest = (_options(form, space)[0] for form in _forms(text))
    return tuple(Word(o.lemma, tags[o.letter]) for o in commonest if o.letter in tags)


def known_reading(word: Word, space: Space) -> Word:
    """The word itself if it has a vector, or else what the corpus makes of it as a form."""
    if space.row(word) is not None:
        return word
    readings = [Word(lemma, tag) for lemma, tag, _ in _readings(word.lemma, space)]
    known = [reading for reading in readings if space.row(reading) is not None]
    return max(known, key=lambda reading: reading.tag == word.tag, default=word)


def _forms(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFC", text).lower())


def _likelihood(reading: Sequence[_Option]) -> float:
    """Taggers err towards nouns, and people type clauses: "dog bites man" is no compound."""
    letters = "".join(option.letter for option in reading)
    compounds = len(re.findall("n(?=n)", letters))
    return math.prod(option.probability for option in reading) * 0.1**compounds


def _lemmas_and_letters(reading: Sequence[_Option]) -> tuple[tuple[str, ...], list[str]]:
    """Nothing, unless the reading is that of a simple sentence."""
    tokens = [option for option in reading if option.letter]
    classes = "".join(option.letter for option in tokens)
    found = _SIMPLE.fullmatch(classes)
    if not found or classes.startswith("p") or ("r" in classes and "v" not in classes):
        return (), []
    letters = [letter.upper() if letter in "nvarp" else "" for letter in classes]
    agent = _agent(found, tokens)
    if "v" in classes:
        _name_head(letters, found.start("subject"), "S" if agent is None else "O")
        _name_head(letters, found.start("object"), "O")
    if agent is not None:
        letters[agent] = ""
        _name_head(letters, agent + 1, "S")
    lemmas = tuple(token.lemma for token, letter in zip(tokens, letters, strict=True) if letter)
    return lemmas, [letter for letter in letters if letter]


def _agent(found: re.Match[str], tokens: Sequence[_Option]) -> int | None:
    """Where "by" stands in a passive, whose subject the space counts as an object."""
    if "x" not in (found["auxiliaries"] or "") or found["object"]:
        return None
    after_verb = range(found.end("auxiliaries"), len(tokens))
    return next((place for place in after_verb if tokens[place].lemma in _AGENT_PREPOSITIONS), None)


def _name_head(letters: list[str], start: int, role: str) -> None:
    """Give a role to the last noun of the noun phrase that begins at `start`."""
    if start >= 0 and (phrase := re.match("[ A]*N+", "".join(x or " " for x in letters[start:]))):
        letters[start + phrase.end() - 1] = role


@lru_cache(maxsize=50_000)
def _options(form: str, space: Space) -> tuple[_Option, ...]:
    """The ways to read a form, the likeliest first."""
    readings = _readings(form, space)
    total = sum(reading.frequency for reading in readings)
    shares: Counter[str] = Counter()
    lemmas: dict[str, str] = {}
    for lemma, tag, frequency in readings:
        letter = _CLASSES.get(tag, "?")
        shares[letter] += frequency
        lemmas.setdefault(letter, lemma)
    return tuple(
        _Option(lemmas[letter], letter, frequency / total)
        for letter, frequency in shares.most_common()
        if frequency >= _RARE * total
    )


def _readings(form: str, space: Space) -> list[Reading]:
    """From the corpus; failing that from simplemma, with the tags that the space has for it."""
    if not any(character.isalpha() for character in form):
        return [Reading(form, "NUM" if form.isdigit() else "PUNCT", 1)]
    if readings := space.readings(form):
        return readings
    lemma = _dictionary_lemma(form, space.language)
    rows = {tag: space.words.find(Word(lemma, tag)) for tag in (NOUN, VERB, ADJ, ADV)}
    known = [
        Reading(lemma, tag, max(int(space.words.frequencies[row]), 1))
        for tag, row in rows.items()
        if row is not None
    ]
    return known or [Reading(lemma, NOUN, 4), Reading(lemma, VERB, 2), Reading(lemma, ADJ, 1)]


def _dictionary_lemma(form: str, language: str) -> str:
    import simplemma

    try:
        return simplemma.lemmatize(form, lang=language).lower()
    except ValueError:  # It has no dictionary for this language.
        return form
