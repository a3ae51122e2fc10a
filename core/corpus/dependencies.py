"""The dependencies between content words, the same from UD, SUD and spaCy's English labels."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import polars as pl

from ..runtime.arrays import Flags, Longs
from . import relations, sud
from .codes import names_of
from .conllu import frame_of, head_rows
from .relations import CONTENT_TAGS, PREPOSITION, Dependency, Token, relation_of

_NOT_COUNTED = """acl advcl appos aux case cc ccomp clf cop csubj dep det discourse dislocated expl
    fixed flat goeswith list mark nummod orphan parataxis punct reparandum root vocative
    auxpass csubjpass foreign mwe name neg remnant
    ROOT agent intj meta pcomp pobj preconj predet prep prt quantmod relcl"""
"""The other labels of UD v2, of UD v1 and of spaCy's English models."""
_KNOWN = {*relations.COUNTED_LABELS, *_NOT_COUNTED.split(), *sud.LABELS}
_PASSIVE = ("nsubj:pass", "nsubjpass", "aux:pass", "auxpass")
_AGENT_PREPOSITIONS = ("by", "por", "par")


def dependencies_of(sentences: Sequence[Sequence[Token]]) -> list[tuple[Dependency, ...]]:
    """Return the dependencies of each sentence."""
    starts = [0, *accumulate(map(len, sentences))]
    result: list[list[Dependency]] = [[] for _ in sentences]
    for head, relation, dependent in dependencies(frame_of(sentences)).rows() if starts[-1] else ():
        number = bisect(starts, head) - 1
        result[number].append(
            Dependency(head - starts[number], relation, dependent - starts[number])
        )
    return [tuple(links) for links in result]


def dependencies(words: pl.DataFrame) -> pl.DataFrame:
    """Return each dependency's `head`, `relation` and `dependent`, the words as rows of `words`."""
    tree = _Forest(sud.as_ud(words))
    tree.promote_predicates()
    tree.demote_prepositions()

    is_content = tree.has_tag(*CONTENT_TAGS)
    counted = is_content & is_content[tree.heads] & (tree.heads != tree.rows)
    rows = np.flatnonzero(counted)
    relation = tree.relations().gather(rows)
    marked = (relation == relations.NOUN_MODIFIER) & pl.Series(tree.prepositions[rows] != rows)
    phrases = marked.arg_true()
    relation.scatter(phrases, _prepositional(tree, words["lemma"], rows[phrases]))
    links = pl.DataFrame({"head": tree.heads[rows], "relation": relation, "dependent": rows})
    return links.drop_nulls("relation")


def unknown_labels(words: pl.DataFrame) -> Counter[str]:
    """Return how often each label that is of no known scheme occurs, but for those of roots."""
    counts = words.select(pl.col("deprel").filter(pl.col("head") > 0)).to_series().value_counts()
    return Counter({name: n for name, n in counts.rows() if not is_known_label(name)})


def is_known_label(label: str) -> bool:
    return re.split("[:@]", label)[0] in _KNOWN


def _prepositional(tree: "_Forest", lemmas: pl.Series, nouns: Longs) -> pl.Series:
    """Return the relation of each noun that has a preposition. A passive's agent is a subject."""
    places = tree.prepositions[nouns]
    prepositions = lemmas.gather(places).str.to_lowercase()
    passive = tree.heads_of(tree.has_label(*_PASSIVE))[tree.heads[nouns]]
    by = prepositions.is_in(_AGENT_PREPOSITIONS).to_numpy()
    agents = np.flatnonzero(tree.has_label("agent")[places] | passive & by)
    return (PREPOSITION + prepositions).scatter(agents, relations.SUBJECT).cast(pl.Categorical)


class _Forest:
    """All sentences of a frame at once. A root is its own head."""

    def __init__(self, words: pl.DataFrame) -> None:
        self.rows = np.arange(words.height)
        self.heads = head_rows(words)
        self.tag_names, self.tags = names_of(words["upos"])
        self.label_names, self.labels = names_of(words["deprel"])
        self.label_names.append("nmod")
        self.prepositions = self.rows.copy()
        """The preposition that introduces each word, or the word itself."""

    def has_tag(self, *names: str) -> Flags:
        return np.isin(self.tag_names, names)[self.tags]

    def has_label(self, *names: str) -> Flags:
        return np.isin(self.label_names, names)[self.labels]

    def heads_of(self, dependents: Flags) -> Flags:
        is_head = np.zeros(len(self.rows), dtype=bool)
        is_head[self.heads[dependents]] = True
        return is_head

    def promote_predicates(self) -> None:
        """Hang each clause on its predicate, as UD does. spaCy hangs it on the copula."""
        predicates = np.flatnonzero(
            self.has_label("attr", "acomp") & self.has_tag("AUX")[self.heads]
        )
        copulas, first = np.unique(self.heads[predicates], return_index=True)
        predicates = predicates[first]
        replacement = self.rows.copy()
        replacement[copulas] = predicates
        self.heads[predicates] = self.heads[copulas]
        self.labels[predicates] = self.labels[copulas]
        self.heads = replacement[self.heads]

    def demote_prepositions(self) -> None:
        """Mark each noun with its preposition, as UD does. spaCy hangs the noun on it."""
        is_case = np.array([name.partition(":")[0] == "case" for name in self.label_names])
        marks = np.flatnonzero(is_case[self.labels] & self.has_tag("ADP"))
        marked, first = np.unique(self.heads[marks], return_index=True)
        self.prepositions[marked] = marks[first]

        governs = self.has_label("prep", "agent", "dative")
        nouns = np.flatnonzero(self.has_label("pobj") & governs[self.heads])
        self.prepositions[nouns] = self.heads[nouns]
        self.heads[nouns] = self.heads[self.heads[nouns]]
        self.labels[nouns] = self.label_names.index("nmod")

    def relations(self) -> pl.Series:
        """Return each word's relation to its head, or null."""
        by_label = [relation_of(name) or None for name in self.label_names]
        return pl.Series(by_label, dtype=pl.Categorical).gather(self.labels)
