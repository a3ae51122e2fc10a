"""A user's corrections to a tree, each written as WORD.FIELD=VALUE: `rings.tag=verb`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..corpus import relations
from ..corpus.casing import lower
from ..corpus.relations import (
    ADJ,
    ADV,
    NOUN,
    PREPOSITION,
    TAG_NAMES,
    VERB,
    Dependency,
    Word,
    relation_of,
)
from ..display.phrasing import listed, shortened
from ..runtime.errors import InputError, LimitError
from .lexicon import Lexicon
from .parsed import TextWord
from .patterns import lemma_as
from .tree import Tree

NONE, ROOT = "none", "root"
SEPARATOR = ";"
MOST_CORRECTIONS = 200

_CORRECTION = re.compile(r"(.+?)\.(lemma|tag|head|relation)\s*=(.*)", re.IGNORECASE)
_TAGS = {name: tag for tag, full in TAG_NAMES.items() for name in (tag.lower(), full)}
_AS_CONTENT = {"AUX": VERB, "PART": ADV, "ADP": ADV, "DET": ADJ}
"""What a word that the tree left out is taken for, once it is corrected. Others are nouns."""


@dataclass
class _Node:
    written: TextWord
    word: Word | None
    """None while the tree leaves it out."""
    head: int | None = None
    relation: str = ""


def split_corrections(given: str | Sequence[str]) -> tuple[str, ...]:
    """Return each correction on its own. One text may hold several, between semicolons."""
    text = given if isinstance(given, str) else SEPARATOR.join(given)
    return tuple(filter(None, map(str.strip, text.split(SEPARATOR))))


def corrected(
    tree: Tree, words: Sequence[TextWord], corrections: Sequence[str], lexicon: Lexicon
) -> tuple[Tree, tuple[TextWord, ...]]:
    """Return the tree and the text's words after each correction in turn. It stays a tree."""
    if len(corrections) > MOST_CORRECTIONS:
        raise LimitError(
            f"A sentence has {len(corrections):,} corrections, over the limit of "
            f"{MOST_CORRECTIONS}.",
            "Give its lemmas and pattern instead.",
        )
    draft = _Draft(tree, words, lexicon)
    for correction in corrections:
        if not (match := _CORRECTION.fullmatch(correction.strip())):
            raise InputError(
                f"“{shortened(correction)}” is not a correction.",
                "Write the word, then lemma, tag, head or relation, then its value, as in "
                "rings.tag=verb or phone.relation=subject.",
            )
        setters = {
            "lemma": draft.set_lemma,
            "tag": draft.set_tag,
            "head": draft.set_head,
            "relation": draft.set_relation,
        }
        setters[match[2].lower()](draft.find(match[1]), lower(match[3].strip(), lexicon.language))
    return draft.finished()


class _Draft:
    """A tree over all the words of a text, by their places in it."""

    def __init__(self, tree: Tree, words: Sequence[TextWord], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.nodes = [
            _Node(w, None if w.position is None else tree.words[w.position]) for w in words
        ]
        places = {w.position: place for place, w in enumerate(words) if w.position is not None}
        self.root = None if tree.root is None else places[tree.root]
        for head, relation, dependent in tree.dependencies:
            node = self.nodes[places[dependent]]
            node.head, node.relation = places[head], relation

    def find(self, name: str) -> int:
        """Return the place of a word, given by its number, its form or its lemma."""
        language = self.lexicon.language
        name = lower(name.strip(), language)
        numbers = [str(place + 1) for place in range(len(self.nodes))]
        forms = [lower(node.written.form, language) for node in self.nodes]
        lemmas = [node.written.lemma for node in self.nodes]
        names = next((each for each in (numbers, forms, lemmas) if name in each), [])
        if names.count(name) == 1:
            return names.index(name)
        numbered = listed(map(" ".join, zip(numbers, forms, strict=True)), 30, "{}")
        raise InputError(
            f"A correction names the word “{shortened(name)}”, which the sentence "
            f"{'has more than once' if names else 'does not have'}.",
            f"Give the word's number. They are {numbered}.",
        )

    def set_lemma(self, place: int, lemma: str) -> None:
        if not lemma:
            raise InputError(
                "A corrected lemma is empty.", "To leave a word out, set its tag to none."
            )
        self.nodes[place].word = Word(lemma, self._included(place).tag)

    def set_tag(self, place: int, name: str) -> None:
        node = self.nodes[place]
        if name == NONE:
            self._leave_out(place)
            return
        if name not in _TAGS:
            raise InputError(
                f"“{shortened(name)}” is not a tag.", "Use noun, verb, adjective, adverb or none."
            )
        lemma, tag = self._included(place).lemma, _TAGS[name]
        if lemma == node.written.lemma:
            lemma = lemma_as(node.written, tag, self.lexicon) or lemma
        node.word = Word(lemma, tag)

    def set_head(self, place: int, name: str) -> None:
        self._included(place)
        node, old_root = self.nodes[place], self.root
        if name == NONE:
            node.head = None
        elif name in (ROOT, "0"):
            node.head, self.root = None, place
            if old_root is not None and old_root != place:
                self._attach(old_root, place)
        elif (head := self.find(name)) == place:
            raise InputError(
                f"“{node.written.form}” cannot be its own head.", "Name another word, or root."
            )
        else:
            self._included(head)
            self._attach(place, head)

    def set_relation(self, place: int, name: str) -> None:
        relation = relations.named_relation(name)
        if not relation:
            raise InputError(
                f"“{shortened(name)}” is not a relation.",
                f"Use {', '.join(relations.RELATION_NAMES.values())}, or a preposition as prep:in.",
            )
        self._included(place)
        node = self.nodes[place]
        if node.head is None:
            if self.root in (None, place):
                raise InputError(
                    f"“{node.written.form}” has no head, and so no relation.",
                    "Give its head first.",
                )
            node.head = self.root
        node.relation = relation

    def finished(self) -> tuple[Tree, tuple[TextWord, ...]]:
        kept = {place: node.word for place, node in enumerate(self.nodes) if node.word}
        position = {place: number for number, place in enumerate(kept)}
        links = [
            Dependency(position[node.head], node.relation or self._usual(place), position[place])
            for place, node in enumerate(self.nodes)
            if node.head is not None
        ]
        words = (
            node.written._replace(
                lemma=node.word.lemma if node.word else node.written.lemma,
                position=position.get(place),
            )
            for place, node in enumerate(self.nodes)
        )
        root = None if self.root is None else position[self.root]
        return Tree(tuple(kept.values()), tuple(links), root), tuple(words)

    def _included(self, place: int) -> Word:
        """Return the word, which joins the tree where the parser had it if it was left out."""
        node = self.nodes[place]
        if node.word is None:
            _, lemma, tag, _, _, head, label, _ = node.written
            node.word = Word(lemma, relations.CONTENT_TAGS.get(tag) or _AS_CONTENT.get(tag, NOUN))
            if head is not None and self.nodes[head].word:
                self._attach(place, head)
                relation = relation_of(label)
                node.relation = "" if relation == relations.NOUN_MODIFIER else relation
        return node.word

    def _leave_out(self, place: int) -> None:
        node = self.nodes[place]
        below = [other for other, each in enumerate(self.nodes) if each.head == place]
        if place == self.root:
            self.root = below.pop() if below else None
            node.head = self.root
            if self.root is not None:
                self.nodes[self.root].head = None
        for other in below:
            self.nodes[other].head = node.head
        node.word = node.head = None

    def _attach(self, place: int, head: int) -> None:
        """Give a word a head. If that lies below the word, it rises to where the word was."""
        node, above = self.nodes[place], self._above(head)
        if place in above:
            self.nodes[head].head, self.nodes[head].relation = node.head, node.relation
            node.relation = ""
        if self.root in (None, place):
            self.root = [head, *self._above(head)][-1]
        if node.head is None:
            node.relation = ""
        node.head = head

    def _above(self, place: int) -> list[int]:
        head = self.nodes[place].head
        return [] if head is None else [head, *self._above(head)]

    def _usual(self, place: int) -> str:
        """Return the likeliest relation of a word that has been given a head and no relation."""
        node = self.nodes[place]
        assert node.word and node.head is not None
        for written in (other.written for other in self.nodes):
            if (written.head, written.tag, written.label) == (place, "ADP", "case"):
                return PREPOSITION + written.lemma
        if node.word.tag != NOUN:
            by_tag = {ADJ: relations.ADJECTIVE, ADV: relations.ADVERB, VERB: relations.COMPLEMENT}
            return by_tag[node.word.tag]
        if self._included(node.head).tag == NOUN:
            return relations.COMPOUND
        return relations.SUBJECT if place < node.head else relations.OBJECT
