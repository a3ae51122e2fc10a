"""Additive and multiplicative composition (Mitchell and Lapata, 2008), which ignore syntax.

Their contexts are plain neighbours. Ours name a relation too, so a noun and a verb share almost
none, and every product would be empty. Here the contexts that name one lemma are pooled first.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from ..runtime.arrays import Longs
from ..sentences.tree import Tree
from ..spaces.space import Space, kept_with_space
from .equations import is_empty, keep, numbered, unit
from .incremental import Composer
from .similarity import Method, Similarity, TreePair, by_side, cosine

_PAIRS_AT_ONCE = 250
"""A sentence's vector is long, and those of a whole set would take more memory than the space."""


@dataclass(frozen=True)
class Pooled(Method):
    """A column of its contributions is a row of the space: the first word with that lemma."""

    multiplies: bool = False

    def compare(self, composer: Composer, pairs: Sequence[TreePair]) -> Similarity:
        """Return the pairs' similarity, passing over words that the space does not know."""
        trees, count = by_side(pairs), len(pairs)
        senses, rows = numbered([one for tree in trees for one in composer.out_of_context(tree)])
        words = unit(composer.vectors(senses) @ _pooling(composer.space))
        starts = np.cumsum([0, *(len(tree.words) for tree in trees)], dtype=np.int32)
        known = ~is_empty(words)[rows] * 1.0
        sentences = csr_array((known, rows.astype(np.int32), starts), (len(trees), len(senses)))
        if self.multiplies:
            words.sort_indices()

        def vectors(rows: Longs) -> csr_array:
            own = sentences[rows]
            return unit(_products(own, words) if self.multiplies else own @ words)

        blocks = np.array_split(np.arange(count), count // _PAIRS_AT_ONCE + 1)
        parts = [cosine(vectors(rows), vectors(rows + count)) for rows in blocks]
        contributions = vstack([part.contributions for part in parts], format="csr")
        return Similarity(contributions, np.concatenate([part.scored for part in parts]))

    def describe(self, space: Space, column: int, mark: Callable[[str], str] = str) -> str:
        return f"linked to {mark(space.words.lemmas[column])}"


def _products(sentences: csr_array, words: csr_array) -> csr_array:
    """Return the component-wise product of each sentence's known words."""
    known = keep(sentences, sentences.data > 0)
    sizes, starts = np.diff(known.indptr), known.indptr[:-1]
    going, ended = np.flatnonzero(sizes), [np.flatnonzero(sizes == 0)]
    product = words[known.indices[starts[going]]]
    products = [csr_array((len(ended[0]), words.shape[1]))]
    while len(going):
        more = sizes[going] > len(ended)
        products.append(product[~more])
        following = words[known.indices[starts[going[more]] + len(ended)]]
        ended.append(going[~more])
        going, product = going[more], unit(product[more].multiply(following))
    return vstack(products, format="csr")[np.argsort(np.concatenate(ended))]


def pooled_column(space: Space, context: int) -> int:
    """Return the column into which a context is pooled."""
    return int(_pooling(space).indices[context])


@kept_with_space
def _pooling(space: Space) -> csr_array:
    """Return contexts × words, with a 1 from each context to the lemma that it names."""
    first: dict[str, int] = {}
    lemmas = np.array(
        [first.setdefault(lemma, row) for row, lemma in enumerate(space.words.lemmas)]
    )
    count = len(space.contexts)
    return csr_array(
        (
            np.ones(count),
            lemmas[space.contexts.words].astype(np.int32),
            np.arange(count + 1, dtype=np.int32),
        ),
        (count, len(space.words)),
    )


def _every_word(tree: Tree) -> list[int]:
    return list(range(len(tree.words)))


BASELINES = (
    Pooled("additive", "Sum of the words", _every_word, "content word"),
    Pooled("multiplicative", "Product of the words", _every_word, "content word", multiplies=True),
)
