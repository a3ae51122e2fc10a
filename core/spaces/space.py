"""A count space: each word's vector over its most relevant lexico-syntactic contexts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from itertools import pairwise
from typing import TypeVar, cast

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from ..corpus.blocks import SourceFile
from ..corpus.relations import Context, Word
from ..runtime.arrays import Floats, Longs
from ..runtime.files import digest
from . import array_cache
from .association import Contingency, Weighting
from .lexicon import SpaceLexicon, Words

Derived = TypeVar("Derived")
_BLOCK_CELLS = 100_000


@dataclass(frozen=True)
class SpaceRecipe:
    """How counts become a space. The thresholds are the paper's."""

    min_lemma: int = 100
    min_context: int = 50
    contexts_per_word: int = 500
    weighting: Weighting = "ppmi"
    mend_lemmas: bool = False


@dataclass(frozen=True)
class SpaceOrigin:
    """What a space was built from. `note` is a caveat that goes wherever its scores are shown."""

    title: str
    language: str = ""
    credit: str = ""
    note: str = ""
    files: tuple[SourceFile, ...] = ()
    sentences: int = 0
    tokens: int = 0
    dependencies: int = 0

    def corpus_digest(self) -> str:
        return digest(*(file.sha256 for file in self.files))


@dataclass(frozen=True, eq=False)
class Contexts:
    """The columns, in order of slot and then of word. A slot is a relation in one direction."""

    relations: Sequence[str]
    slots: Longs
    """Twice the relation's position in `relations`, plus 1 where the context's word is the head."""
    words: Longs
    """The row of the context's word."""
    totals: Longs
    """Occurrences in the corpus, before any threshold."""

    def __len__(self) -> int:
        return len(self.slots)

    def span(self, relation: str, word_is_head: bool) -> tuple[int, int]:
        """Return the first column of a slot, and the one after its last."""
        return self._spans.get((relation, word_is_head), (0, 0))

    @cached_property
    def _spans(self) -> dict[tuple[str, bool], tuple[int, int]]:
        edges = np.searchsorted(self.slots, np.arange(2 * len(self.relations) + 1)).tolist()
        return {
            (self.relations[slot // 2], bool(slot % 2)): (edges[slot], edges[slot + 1])
            for slot in range(len(edges) - 1)
        }


@dataclass(frozen=True, eq=False)
class Space:
    """`counts`, `vectors` and `association` are words × contexts, and share one sparsity pattern.

    Each word keeps its strongest contexts by G², among those more frequent than chance.
    """

    origin: SpaceOrigin
    recipe: SpaceRecipe
    words: Words
    contexts: Contexts
    counts: csr_array
    arguments: Mapping[str, csr_array]
    """For subject and object: heads × dependents, the raw counts among all words with a vector."""
    forms: pa.Table
    """`form` (lower-cased), `lemma`, `tag` and `count`, by form and then by falling count."""
    file_digest: str = field(default="", init=False)
    """The key of its cached arrays. Only `read_space` sets it, so an altered copy has none."""

    @property
    def language(self) -> str:
        return self.origin.language

    @property
    def total(self) -> int:
        """Return the marginals' total: a dependency gives a context to each of its words."""
        return 2 * self.origin.dependencies

    @cached_property
    def vectors(self) -> csr_array:
        """Return the static vectors, in the weighting that the space was built with."""
        (values,) = array_cache.cached(
            self.file_digest, "vectors", lambda: [self.weighted(self.recipe.weighting).data]
        )
        return csr_array((values, self.counts.indices, self.counts.indptr), self.counts.shape)

    @cached_property
    def association(self) -> csr_array:
        """Return each cell's G², by which the contexts were chosen."""
        if self.recipe.weighting == "log-likelihood":
            return self.vectors
        return self.weighted("log-likelihood")

    def weighted(self, weighting: Weighting) -> csr_array:
        """Return the vectors in any weighting."""
        counts, values = self.counts, np.empty(self.counts.nnz)
        for rows in self.blocks():
            cells = slice(counts.indptr[rows.start], counts.indptr[rows.stop])
            values[cells] = self.contingency(run_of_rows(counts, rows), rows).weights(weighting)
        return csr_array((values, counts.indices, counts.indptr), counts.shape)

    def blocks(self) -> list[slice]:
        """Return the rows in runs. A formula on the whole space would take many times its size."""
        firsts = np.searchsorted(self.counts.indptr, np.arange(0, self.counts.nnz, _BLOCK_CELLS))
        return [slice(*ends) for ends in pairwise(sorted({0, *firsts.tolist(), len(self.words)}))]

    def contingency(self, counts: csr_array, rows: slice | Longs) -> Contingency:
        """Return each cell's count and marginals, for the counts of the words in `rows`."""
        return Contingency(
            both=counts.data.astype(float),
            word=np.repeat(self.words.totals[rows].astype(float), np.diff(counts.indptr)),
            context=self._context_totals.take(counts.indices),
            total=float(self.total),
        )

    @cached_property
    def _context_totals(self) -> Floats:
        return self.contexts.totals.astype(float)

    def row(self, word: Word) -> int | None:
        """Return the word's row, if it has a vector."""
        row = self.words.find(word)
        if row is None or self.counts.indptr[row] == self.counts.indptr[row + 1]:
            return None
        return row

    def context(self, column: int) -> Context:
        relation, word_is_head = divmod(int(self.contexts.slots[column]), 2)
        word = self.words[self.contexts.words[column]]
        return Context(self.contexts.relations[relation], bool(word_is_head), word)

    def column(self, context: Context) -> int | None:
        row = self.words.find(context.word)
        if row is None:
            return None
        start, end = self.contexts.span(context.relation, context.word_is_head)
        column = start + int(np.searchsorted(self.contexts.words[start:end], row))
        return column if column < end and self.contexts.words[column] == row else None

    @cached_property
    def lexicon(self) -> SpaceLexicon:
        """Return the words and their forms."""
        sizes = np.diff(self.counts.indptr)
        return SpaceLexicon(self.language, self.origin.tokens, self.words, sizes > 0, self.forms)


def run_of_rows(matrix: csr_array, rows: slice) -> csr_array:
    """Return neighbouring rows. scipy's own slices look at every cell twice."""
    starts = matrix.indptr[rows.start : rows.stop + 1]
    cells = slice(starts[0], starts[-1])
    parts = matrix.data[cells], matrix.indices[cells], starts - starts[0]
    return csr_array(parts, (len(starts) - 1, matrix.shape[1]))


def kept_with_space(compute: Callable[[Space], Derived]) -> Callable[[Space], Derived]:
    """Return the function cached in the space itself, as a cache outside would keep it alive."""

    @wraps(compute)
    def cached(space: Space) -> Derived:
        if compute.__name__ not in vars(space):
            vars(space)[compute.__name__] = compute(space)
        return cast(Derived, vars(space)[compute.__name__])

    return cached
