"""`best`, the recommended recipe: √(similarity in context × thematic fit).

It was chosen on the sets in `CHOSEN_ON` and then frozen. Any change makes it another recipe,
whose figures on other sets are no longer a clean test.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..corpus.relations import Dependency, Word
from ..runtime.arrays import Floats
from ..sentences.tree import Tree
from ..spaces.space import Space
from .borrowing import lenders
from .equations import (
    contextualize,
    keep,
    rows_of,
    spread,
    unit,
    with_values,
    without,
)
from .incremental import Composer, CompositionSettings
from .paper import verb
from .similarity import Method, Similarity, TreePair, between_sides, by_side
from .smoothing import FullSpace, damped, full_space, local
from .sums import class_products
from .trace import CompositionStep, ParadigmaticClass, Trace

CHOSEN_ON = ("en-svo", "gs2012")

_CELLS_AT_ONCE = 12_000_000
"""Each sentence holds its root's vector, and a verb such as "have" has thousands of contexts."""


class Clause(NamedTuple):
    root: Word
    dependents: list[tuple[str, Word]]
    """Each with its relation."""


class ThematicFit(NamedTuple):
    """How much `word` resembles the usual dependents of `head` under a relation."""

    head: Word
    relation: str
    word: Word
    value: float


@dataclass(frozen=True, eq=False)
class Factors:
    """What `best` multiplies to give one pair's score."""

    similarity: float
    """The cosine between the two roots in context."""
    rest: float
    """The cosine between the other words. It is 1 where only the roots differ."""
    fits: tuple[list[ThematicFit], list[ThematicFit]]

    @property
    def fit(self) -> float:
        """Return the lower of the sentences' mean fits, as both must make sense."""
        means = (sum(fit.value for fit in fits) / len(fits) for fits in self.fits if fits)
        return min(means, default=1.0)

    @property
    def score(self) -> float:
        return math.sqrt(self.similarity * self.rest * self.fit)


def known_word(space: Space, word: Word) -> Word:
    """Return the word, or the one that it is a form of if the space lacks it."""
    reading = space.lexicon.known_reading(word)
    return reading if reading.tag == word.tag else word


@dataclass(frozen=True)
class Judge:
    """Applies the recipe in one space, to many trees at once."""

    full: FullSpace
    settings: CompositionSettings
    borrows: bool = False

    @property
    def space(self) -> Space:
        return self.full.space

    def weigh(self, pairs: Sequence[TreePair]) -> tuple[Similarity, list[Factors]]:
        """Return the scores, divided among the contexts as the cosines are, and their factors."""
        count = len(pairs)
        clauses = [self.clause(tree) for tree in by_side(pairs)]
        cosines = between_sides(self.roots_in_context(clauses)[0])
        others = [self._other_words(tree) for tree in by_side(pairs)]
        distinct = dict.fromkeys(word for words in others for word in words)
        row_of = {word: row for row, word in enumerate(distinct)}
        vectors = self.vectors(list(row_of))
        fits, shared = self._fits(clauses, vectors, row_of), cosines.contributions
        rests = _rests(list(zip(others[:count], others[count:], strict=True)), vectors, row_of)
        parts = zip(shared.sum(axis=1).tolist(), rests.tolist(), strict=True)
        factors = [Factors(*two, (fits[at], fits[count + at])) for at, two in enumerate(parts)]
        scale = np.array([each.score / (each.similarity or 1.0) for each in factors])
        scaled = with_values(shared, shared.data * spread(scale, shared))
        return Similarity(keep(scaled, scaled.data > 0), cosines.scored), factors

    def roots_in_context(self, clauses: Sequence[Clause]) -> tuple[csr_array, list[bool]]:
        """Return equation 3, applied once with the sum of the dependents' preferences.

        A sum needs no order, and one unknown or ill-attested dependent cannot empty the vector.
        The second result says which roots kept their vectors, as no context was preferred.
        """
        roots = self.vectors([clause.root for clause in clauses])
        sizes = [len(clause.dependents) for clause in clauses]
        owners = np.repeat(np.arange(len(clauses)), sizes)
        slots = [(word, relation) for each in clauses for relation, word in each.dependents]
        summed = self.full.preferences(slots, roots, owners, True, damped, self.settings)
        skipped = summed.sum(axis=1) == 0
        summed.data[spread(skipped, summed)] = 1.0
        roots = contextualize(roots, summed)
        return unit(roots), skipped.tolist()

    def fit_shares(self, fit: ThematicFit) -> csr_array:
        """Return the dependent's cosine with its head's typical one, context by context."""
        vector, slot = self.vectors([fit.word]), (fit.head, fit.relation)
        expected = self.full.preferences([slot], vector, np.array([0]), False, local, self.settings)
        return with_values(vector, vector.data * expected.data)

    def typical_dependents(self, fit: ThematicFit) -> ParadigmaticClass:
        return self.full.weighted_class((fit.head, fit.relation), False, local, self.settings)

    def clause(self, tree: Tree) -> Clause:
        """Return the root, and its dependents with their relations."""
        links = (link for link in tree.dependencies if link.head == tree.root)
        dependents = [
            (link.relation, known_word(self.space, tree.words[link.dependent])) for link in links
        ]
        return Clause(self._root(tree), dependents)

    def size(self, tree: Tree) -> int:
        """Return how many contexts the root has, before any that it borrows."""
        row = self.space.row(self._root(tree))
        starts = self.full.vectors.indptr
        return 0 if row is None else int(starts[row + 1] - starts[row])

    def vectors(self, words: Sequence[Word]) -> csr_array:
        """Return a row of length 1 for each word, or an empty one."""
        rows = [self.space.row(word) for word in words]
        vectors = (
            lenders(self.space).vectors(rows) if self.borrows else rows_of(self.full.vectors, rows)
        )
        removed = self.settings.without_contexts
        return unit(without(vectors, removed)) if removed else vectors

    def lenders_of(self, word: Word) -> list[Word]:
        """Return the words from which this one borrows contexts, the nearest first."""
        if not self.borrows or (row := self.space.row(word)) is None:
            return []
        cosines = lenders(self.space).of(np.array([row]))
        return [self.space.words[other] for other in cosines.indices[np.argsort(-cosines.data)]]

    def _root(self, tree: Tree) -> Word:
        return known_word(self.space, tree.words[tree.root or 0])

    def _other_words(self, tree: Tree) -> list[Word]:
        others = (word for at, word in enumerate(tree.words) if at != tree.root)
        return [known_word(self.space, word) for word in others]

    def _fits(
        self, clauses: Sequence[Clause], vectors: csr_array, row_of: Mapping[Word, int]
    ) -> list[list[ThematicFit]]:
        """Return each dependent's cosine with its head's typical one."""
        links = [(root, *dependent) for root, dependents in clauses for dependent in dependents]
        rows = np.array([row_of[word] for _, _, word in links], dtype=np.int64)
        slots = [(head, relation) for head, relation, _ in links]
        values = self.full.thematic_fits(slots, vectors, rows, self.settings)
        fits = (ThematicFit(*link, fit) for link, fit in zip(links, values.tolist(), strict=True))
        return [list(islice(fits, len(clause.dependents))) for clause in clauses]


def _rests(
    others: Sequence[tuple[list[Word], list[Word]]], vectors: csr_array, row_of: Mapping[Word, int]
) -> Floats:
    """Return the cosine of the sums of each pair's other words, or 1 where a side has no vector.

    A side's words are summed as a class is, so no sum is stored.
    """
    differing = [at for at, (a, b) in enumerate(others) if a and b and a != b]
    # Sorted, so that a pair and its mirror image tie to the last digit.
    ordered = [sorted(others[at]) for at in differing]
    sides = [pair[side] for side in (0, 1) for pair in ordered]
    rows = np.array([row_of[word] for side in sides for word in side], dtype=np.int64)
    count, starts = len(differing), np.cumsum([0, *map(len, sides)])
    sums = csr_array((np.ones(len(rows)), rows, starts), (len(sides), len(row_of)))
    first_side = np.repeat(np.arange(count), np.diff(starts[count:]))
    products, lengths = class_products(sums, vectors, vectors, first_side, rows[starts[count] :])
    cosines = np.bincount(first_side, products, count) / lengths[count:]
    has_vector = sums @ np.diff(vectors.indptr) > 0
    rests = np.ones(len(others))
    rests[differing] = np.where(has_vector[:count] & has_vector[count:], cosines, 1.0)
    return rests


@dataclass(frozen=True)
class Best(Method):
    borrows: bool = False

    def judge(self, composer: Composer) -> Judge:
        return Judge(full_space(composer.space), composer.settings, self.borrows)

    def compare(self, composer: Composer, pairs: Sequence[TreePair]) -> Similarity:
        return self.judge(composer).weigh(pairs)[0]

    def scores(self, composer: Composer, pairs: Sequence[TreePair]) -> Floats:
        judge = self.judge(composer)
        batches = np.cumsum([judge.size(a) + judge.size(b) for a, b in pairs]) // _CELLS_AT_ONCE
        ends = [0, *np.flatnonzero(np.diff(batches)) + 1, len(pairs)]
        return np.concatenate(
            [self.compare(composer, pairs[a:b]).scores for a, b in pairwise(ends)]
        )

    def trace(self, composer: Composer, tree: Tree, position: int) -> Trace:
        judge = self.judge(composer)
        word = known_word(judge.space, tree.words[position])
        static, clause = judge.vectors([word]), judge.clause(tree)
        if position != tree.root or not clause.dependents:
            return Trace(word, static)
        classes = tuple(
            judge.full.weighted_class((dependent, relation), True, damped, judge.settings)
            for relation, dependent in clause.dependents
        )
        after, (unchanged,) = judge.roots_in_context([clause])
        skipped = static.nnz > 0 and unchanged
        return Trace(word, static, (CompositionStep(1, classes, static, after, skipped),))

    def order(self, tree: Tree) -> dict[Dependency, int]:
        return {link: 1 for link in tree.dependencies if link.head == tree.root}

    def used(self, tree: Tree) -> set[int]:
        return set(range(len(tree.words)))

    def knows(self, space: Space, word: Word) -> bool:
        return space.row(known_word(space, word)) is not None

    def cells(self, space: Space, row: int) -> tuple[csr_array, csr_array]:
        rows = slice(row, row + 1)
        counts = full_space(space).counts[rows]
        return counts, with_values(counts, space.contingency(counts, rows).ppmi())


BEST = Best("best", "Recommended recipe", verb, "verb")
SMOOTHED = Best("smoothed", "Recommended recipe, smoothed", verb, "verb", borrows=True)
