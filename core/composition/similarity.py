"""A score as a sum over contexts, and what every way of scoring two trees has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
from scipy.sparse import csr_array

from ..corpus.relations import Dependency, Word, describe
from ..runtime.arrays import Floats
from ..sentences.tree import Direction, Tree
from ..spaces.space import Space, run_of_rows
from .equations import is_empty
from .incremental import Composer
from .trace import Trace

TreePair = tuple[Tree, Tree]


@dataclass(frozen=True, eq=False)
class Similarity:
    """Pairs × contexts. A row of `contributions` sums to the pair's score."""

    contributions: csr_array
    scored: npt.NDArray[np.bool_]

    @property
    def scores(self) -> Floats:
        """Return each pair's score: 0 if nothing is shared, and NaN if it has none."""
        return np.where(self.scored, self.contributions.sum(axis=1), np.nan)


def cosine(a: csr_array, b: csr_array) -> Similarity:
    """Return the cosines of rows of length 1, context by context."""
    return Similarity(a.multiply(b), ~is_empty(a) & ~is_empty(b))


def by_side(pairs: Sequence[TreePair]) -> list[Tree]:
    """Return every pair's first tree, and then every pair's second."""
    return [tree for side in zip(*pairs, strict=True) for tree in side]


def between_sides(vectors: csr_array) -> Similarity:
    """Return each pair's cosine, from rows in the order of `by_side`."""
    count = vectors.shape[0] // 2
    return cosine(*(run_of_rows(vectors, slice(first, first + count)) for first in (0, count)))


@dataclass(frozen=True)
class Method(ABC):
    """One variant of the dependency model."""

    name: str
    label: str
    positions: Callable[[Tree], list[int]]
    """The words that stand for a sentence; none where the method does not apply."""
    needs: str
    """What such a sentence lacks, as in "these sentences have no …"."""
    direction: Direction | None = None

    def applies(self, pair: TreePair) -> bool:
        return all(map(self.positions, pair))

    @abstractmethod
    def compare(self, composer: Composer, pairs: Sequence[TreePair]) -> Similarity:
        """Return the similarity of pairs to which the method applies."""

    def scores(self, composer: Composer, pairs: Sequence[TreePair]) -> Floats:
        """Return only the scores of such pairs, which may take less memory."""
        return self.compare(composer, pairs).scores

    def trace(self, composer: Composer, tree: Tree, position: int) -> Trace:
        """Return what the method does to one word."""
        if self.direction:
            return composer.trace(tree, self.direction, position)
        static = composer.vectors([composer.out_of_context(tree)[position]])
        return Trace(tree.words[position], static)

    def order(self, tree: Tree) -> dict[Dependency, int]:
        """Return the dependencies that it applies, each with the number of its step."""
        ordered = tree.in_order(self.direction) if self.direction else ()
        return {link: number for number, link in enumerate(ordered, 1)}

    def used(self, tree: Tree) -> set[int]:
        """Return the positions of the words that have a part in a sentence's vector."""
        reached = [{position} for position in range(len(tree.words))]
        for head, _, dependent in self.order(tree):
            reached[head] = reached[dependent] = reached[head] | reached[dependent]
        return set[int]().union(*(reached[position] for position in self.positions(tree)))

    def knows(self, space: Space, word: Word) -> bool:
        """Return whether the method finds a vector for the word."""
        return space.row(word) is not None

    def cells(self, space: Space, row: int) -> tuple[csr_array, csr_array]:
        """Return the corpus counts and the associations behind a word's vector, as one row each."""
        return space.counts[row : row + 1], space.vectors[row : row + 1]

    def describe(self, space: Space, column: int, mark: Callable[[str], str] = str) -> str:
        """Return a column of the contributions, in plain words."""
        return describe(space.context(column), mark)
