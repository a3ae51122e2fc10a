"""A sentence as composition sees it: content words, and the dependencies between them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from ..corpus import relations
from ..corpus.relations import ADJ, ADV, NOUN, OBJECT, SUBJECT, VERB, Dependency, Word
from ..datasets.records import PATTERNS
from ..runtime.errors import InputError

Direction = Literal["l2r", "r2l"]

LETTERS = {
    "S": "subject",
    "V": "verb",
    "O": "object",
    "A": "adjective",
    "N": "noun",
    "R": "adverb",
    "P": "preposition",
}
LETTER_KEY = ", ".join(f"{letter} {name}" for letter, name in LETTERS.items())
LETTER_TAGS = {"S": NOUN, "V": VERB, "O": NOUN, "A": ADJ, "N": NOUN, "R": ADV}
"""A preposition has no tag: it names the link to its noun, and gets no vector."""

_NOUN_PHRASE = re.compile(r"(?P<preposition>P)?A*(?:N*[SO]|N+)(?:A+(?![ANSO]))?")
_GENITIVES = ("of", "de")


@dataclass(frozen=True)
class Tree:
    """Dependencies refer to positions in `words`. A bag of words has none, and no root."""

    words: tuple[Word, ...]
    dependencies: tuple[Dependency, ...] = ()
    root: int | None = None
    target: int | None = None
    """The word that is being judged, in a set that names one."""

    def in_order(self, direction: Direction) -> tuple[Dependency, ...]:
        """Return the dependencies as a reader completes them: (5) and (6) in the paper."""
        return _in_order(self.dependencies, direction)

    @property
    def verb(self) -> int | None:
        return self.root if self.root is not None and self.words[self.root].tag == VERB else None

    def argument(self, relation: str) -> int | None:
        """Return the position of the root's first dependent under a relation."""
        return _argument(self.dependencies, self.root, relation)

    def counterpart(self, other: "Tree", position: int) -> int:
        """Return the word here that is most like one of another tree, in part, lemma and tag."""
        word, part = other.words[position], other._part(position)

        def likeness(place: int) -> tuple[bool, bool, bool]:
            here = self.words[place]
            return self._part(place) == part, here == word, here.tag == word.tag

        return max(range(len(self.words)), key=lambda place: (likeness(place), place == position))

    def _part(self, position: int) -> str:
        incoming = (link.relation for link in self.dependencies if link.dependent == position)
        return "root" if position == self.root else next(incoming, "")

    @property
    def is_open(self) -> bool:
        """Return whether it fits none of the fixed patterns that the paper's equations are for."""
        return frozenset(self.dependencies) not in _fixed_shapes()


def from_pattern(lemmas: Sequence[str], pattern: str) -> Tree:
    """Return the tree of lemmas that have one of `LETTERS` each, such as `A S V O P N`."""
    letters = "".join(pattern.upper().split())
    if len(letters) != len(lemmas):
        raise InputError(
            f"The pattern “{pattern}” has {len(letters)} letters for {len(lemmas)} lemmas.",
            "Give one letter for each lemma, such as S V O for team@win@match.",
        )
    lemmas = [unicodedata.normalize("NFC", lemma.strip().lower()) for lemma in lemmas]
    prepositions = tuple(lemmas[place] for place, letter in enumerate(letters) if letter == "P")
    dependencies, root = _shape(letters, prepositions)
    words = [
        Word(lemma, LETTER_TAGS[letter])
        for lemma, letter in zip(lemmas, letters, strict=True)
        if letter != "P"
    ]
    return Tree(tuple(words), dependencies, root)


# A set's thousands of trees have few shapes, and each variant asks every tree.
@lru_cache(maxsize=1024)
def _in_order(links: tuple[Dependency, ...], direction: Direction) -> tuple[Dependency, ...]:
    sign = 1 if direction == "l2r" else -1

    def completed(dependency: Dependency) -> tuple[int, int]:
        first, last = sorted((sign * dependency.head, sign * dependency.dependent))
        return last, last - first

    return tuple(sorted(links, key=completed))


@lru_cache(maxsize=1024)
def _argument(links: tuple[Dependency, ...], head: int | None, relation: str) -> int | None:
    own = (link.dependent for link in links if (link.head, link.relation) == (head, relation))
    return min(own, default=None)


@cache
def _fixed_shapes() -> set[frozenset[Dependency]]:
    return {frozenset(_shape(pattern.replace(" ", ""), ())[0]) for pattern in PATTERNS}


@lru_cache(maxsize=1024)
def _shape(letters: str, prepositions: tuple[str, ...]) -> tuple[tuple[Dependency, ...], int]:
    """Return a pattern's dependencies and root, by positions that skip prepositions."""
    links = _links(letters, prepositions)
    unattached = set(range(len(letters))) - {link.dependent for link in links}
    roots = [place for place in unattached if letters[place] != "P"]
    if len(roots) != 1 or letters.count("P") != sum(
        link.relation.startswith(relations.PREPOSITION) for link in links
    ):
        raise _unreadable(letters)

    def position(place: int) -> int:
        return place - letters.count("P", 0, place)

    shifted = [Dependency(position(d.head), d.relation, position(d.dependent)) for d in links]
    return tuple(shifted), position(roots[0])


def _links(letters: str, prepositions: tuple[str, ...]) -> list[Dependency]:
    if set(letters) - set(LETTERS) or letters.count("V") > 1:
        raise _unreadable(letters)
    verb = letters.index("V") if "V" in letters else None
    links: list[Dependency] = []
    previous = None
    for phrase in _NOUN_PHRASE.finditer(letters):
        *modifiers, noun = [p for p in range(*phrase.span()) if letters[p] in "NSO"]
        links += [Dependency(noun, relations.COMPOUND, place) for place in modifiers]
        adjectives = [place for place in range(*phrase.span()) if letters[place] == "A"]
        links += [Dependency(noun, relations.ADJECTIVE, place) for place in adjectives]
        if phrase["preposition"]:
            preposition = prepositions[letters.count("P", 0, phrase.start())]
            follows_verb = verb is not None and verb < noun
            belongs_to_noun = preposition in _GENITIVES or not follows_verb
            head = previous if belongs_to_noun and previous is not None else verb
            if head is not None:
                links.append(Dependency(head, relations.PREPOSITION + preposition, noun))
        elif verb is not None and letters[noun] != "N":
            links.append(Dependency(verb, SUBJECT if letters[noun] == "S" else OBJECT, noun))
        previous = noun
    if verb is not None:
        adverbs = [place for place, letter in enumerate(letters) if letter == "R"]
        links += [Dependency(verb, relations.ADVERB, place) for place in adverbs]
    return links


def _unreadable(letters: str) -> InputError:
    return InputError(
        f"The pattern “{' '.join(letters)}” does not make one tree.",
        f"Use at most one verb, as in S V O, A N or A S V P N. The letters are: {LETTER_KEY}.",
    )
