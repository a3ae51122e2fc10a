"""The one set of words, relations and contexts that every annotation scheme is brought to."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

NOUN, VERB, ADJ, ADV = "NOUN", "VERB", "ADJ", "ADV"

CONTENT_TAGS = {NOUN: NOUN, "PROPN": NOUN, VERB: VERB, ADJ: ADJ, ADV: ADV}
"""The universal tags that count, and the tag under which each is counted."""

OTHER_TAGS = {"ADP", "AUX", "CCONJ", "DET", "INTJ", "NUM", "PART", "PRON", "PUNCT", "SCONJ", "SYM"}
OTHER_TAGS |= {"X", "CONJ", "SPACE"}
"""The rest of the universal tags, with UD v1's `CONJ` and spaCy's `SPACE`."""

TAG_NAMES = {NOUN: "noun", VERB: "verb", ADJ: "adjective", ADV: "adverb"}

SUBJECT = "subj"
OBJECT = "obj"
INDIRECT_OBJECT = "iobj"
ADJECTIVE = "amod"
ADVERB = "advmod"
COMPOUND = "compound"
NOUN_MODIFIER = "nmod"
CONJUNCT = "conj"
COMPLEMENT = "xcomp"
PREPOSITION = "prep:"
"""Begins the name of a prepositional link, such as `prep:in`."""

_LABELS = {
    SUBJECT: ("nsubj", "obl:agent", "nmod:agent"),
    OBJECT: ("obj", "dobj", "nsubj:pass", "nsubjpass"),
    INDIRECT_OBJECT: ("iobj", "dative"),
    ADJECTIVE: ("amod",),
    ADVERB: ("advmod",),
    COMPOUND: ("compound",),
    NOUN_MODIFIER: ("nmod", "obl", "poss", "npadvmod"),
    CONJUNCT: ("conj",),
    COMPLEMENT: ("xcomp", "acomp", "attr", "oprd"),
}
COUNTED_LABELS = {label: relation for relation, labels in _LABELS.items() for label in labels}


@dataclass(frozen=True)
class Token:
    """A syntactic word. `head` counts from 1, is 0 at the root, and `None` if nothing is parsed.

    Where several words are written as one (*do* for *de o*), `multiword` is that spelling on the
    first of them, and empty on the others.
    """

    form: str
    lemma: str
    upos: str
    head: int | None
    deprel: str
    multiword: str | None = None
    space_after: bool = True


class Dependency(NamedTuple):
    """`head` and `dependent` are positions in the sentence, from 0."""

    head: int
    relation: str
    dependent: int


class Word(NamedTuple):
    """A lower-cased lemma with its tag."""

    lemma: str
    tag: str


class Context(NamedTuple):
    """A dependency as one of its two words sees it. `word` is the other one.

    *catch a ball* gives *ball* the context `("obj", True, catch)`, and *catch* the context
    `("obj", False, ball)`.
    """

    relation: str
    word_is_head: bool
    word: Word


class _Wording(NamedTuple):
    name: str
    under_head: str
    over_dependent: str
    head_tag: str
    dependent_tag: str


_WORDINGS = {
    SUBJECT: _Wording("subject", "subject of", "with subject", VERB, NOUN),
    OBJECT: _Wording("object", "object of", "with object", VERB, NOUN),
    INDIRECT_OBJECT: _Wording(
        "indirect object", "indirect object of", "with indirect object", VERB, NOUN
    ),
    ADJECTIVE: _Wording("adjective", "adjective of", "with adjective", NOUN, ADJ),
    ADVERB: _Wording("adverb", "adverb of", "with adverb", VERB, ADV),
    COMPOUND: _Wording("compound", "in a compound headed by", "heads a compound with", NOUN, NOUN),
    NOUN_MODIFIER: _Wording("modifier", "modifier of", "with modifier", NOUN, NOUN),
    CONJUNCT: _Wording("conjunct", "coordinated after", "coordinated before", NOUN, NOUN),
    COMPLEMENT: _Wording("complement", "complement of", "with complement", VERB, VERB),
}


RELATION_NAMES = {relation: wording.name for relation, wording in _WORDINGS.items()}


def relation_of(label: str) -> str:
    """Return the relation under which a label counts, or "". A subtype may count as its type."""
    return COUNTED_LABELS.get(label) or COUNTED_LABELS.get(label.partition(":")[0], "")


def named_relation(name: str) -> str:
    """Return the relation that a user means by `subject`, `subj` or `prep:in`, or else ""."""
    if is_relation(name) and name != PREPOSITION:
        return name
    return next((relation for relation, plain in RELATION_NAMES.items() if plain == name), "")


def relation_name(relation: str) -> str:
    """Return a relation's name in plain words: `object`, or `“in” phrase`."""
    if relation.startswith(PREPOSITION):
        return f"“{relation.removeprefix(PREPOSITION)}” phrase"
    return _WORDINGS[relation].name


def describe(context: Context, mark: Callable[[str], str] = str) -> str:
    """Return a context in plain words: `object of buy`, `live in …`, `… in city`.

    `mark` is applied to each word from the corpus, to escape or emphasise it. The tag is named
    only where it is not the usual one, so no two contexts have the same description.
    """

    def named(usual_tag: str) -> str:
        lemma, tag = context.word
        return mark(lemma) if tag == usual_tag else f"{mark(lemma)} ({TAG_NAMES[tag]})"

    if context.relation.startswith(PREPOSITION):
        preposition = mark(context.relation.removeprefix(PREPOSITION))
        if context.word_is_head:
            return f"{named(VERB)} {preposition} …"
        return f"… {preposition} {named(NOUN)}"
    wording = _WORDINGS[context.relation]
    if context.word_is_head:
        return f"{wording.under_head} {named(wording.head_tag)}"
    return f"{wording.over_dependent} {named(wording.dependent_tag)}"


def is_relation(name: str) -> bool:
    return name in _WORDINGS or name.startswith(PREPOSITION)
