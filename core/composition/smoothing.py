"""The vectors and classes that `best` works with: fuller than the paper's, and weighted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..corpus.relations import Word
from ..runtime.arrays import Floats, Longs
from ..spaces import array_cache
from ..spaces.space import Space, kept_with_space, run_of_rows
from .equations import is_empty, keep, numbered, spread, unit, with_values
from .incremental import CompositionSettings
from .sums import class_products, class_sums
from .trace import ParadigmaticClass

Weighing = Callable[[Floats, Floats], Floats]
"""From some cells' PPMI and counts to their weights."""
WordRelation = tuple[Word, str]


def damped(ppmi: Floats, counts: Floats) -> Floats:
    """Return PPMI × log count. PPMI alone trusts a pair seen once as much as a common one."""
    return ppmi * np.log2(1 + counts)


def local(ppmi: Floats, counts: Floats) -> Floats:
    """Return the local mutual information, by which a few typical members outweigh the rest."""
    return ppmi * counts


@dataclass(frozen=True, eq=False)
class FullSpace:
    """A space in which no word has lost a subject or an object to the limit of N contexts."""

    space: Space
    counts: csr_array
    vectors: csr_array
    """Damped, and of length 1."""
    with_average: dict[str, Floats]
    """What `with_average_dependent` has computed."""

    def weighted_class(
        self, slot: WordRelation, of_heads: bool, weighing: Weighing, settings: CompositionSettings
    ) -> ParadigmaticClass:
        """Return the class of equations 1 and 2, each member weighted by its link's strength."""
        weights, ppmi = self._classes([slot], of_heads, weighing, settings)
        vectors = self.vectors[weights.indices]
        vectors.data *= spread(weights.data, vectors)
        return ParadigmaticClass(*slot, of_heads, weights.indices, ppmi, vectors)

    def preferences(
        self,
        slots: Sequence[WordRelation],
        at: csr_array,
        row_of: Longs,
        of_heads: bool,
        weighing: Weighing,
        settings: CompositionSettings,
    ) -> csr_array:
        """Return the slots' weighted classes, each summed to length 1, in the cells of `at`.

        WordRelation i goes to the row `row_of[i]`, and the slots of one row are added up.
        """
        distinct, class_of = numbered(slots)
        classes, _ = self._classes(distinct, of_heads, weighing, settings)
        return with_values(at, class_sums(classes, self.vectors, at, class_of, row_of, scaled=True))

    def thematic_fits(
        self,
        slots: Sequence[WordRelation],
        at: csr_array,
        row_of: Longs,
        settings: CompositionSettings,
    ) -> Floats:
        """Return the cosine of each slot's typical dependent with the row `row_of[i]` of `at`.

        The mean of a relation's dependents stands in for an empty row.
        """
        distinct, class_of = numbered(slots)
        classes, _ = self._classes(distinct, False, local, settings)
        fits, lengths = class_products(classes, self.vectors, at, class_of, row_of)
        for place in np.flatnonzero(is_empty(at)[row_of]).tolist():
            cells = slice(*classes.indptr[class_of[place] : class_of[place] + 2])
            average = self.with_average_dependent(slots[place][1])[classes.indices[cells]]
            fits[place] = classes.data[cells] @ average / lengths[class_of[place]]
        return fits

    def with_average_dependent(self, relation: str) -> Floats:
        """Return each word's product with the mean vector of a relation's dependents."""
        if relation not in self.with_average:
            slot = slice(*self.space.contexts.span(relation, word_is_head=False))
            frequencies = self.space.contexts.totals[slot]
            shares = frequencies / max(frequencies.sum(), 1)
            average = shares @ self.vectors[self.space.contexts.words[slot]]
            self.with_average[relation] = self.vectors @ average
        return self.with_average[relation]

    def _classes(
        self,
        slots: Sequence[WordRelation],
        of_heads: bool,
        weighing: Weighing,
        settings: CompositionSettings,
    ) -> tuple[csr_array, Floats]:
        """Return the members' weights, as slots × words, and their PPMI."""
        contexts, matrix = self.space.contexts, self.counts
        rows, spans = np.zeros(len(slots), np.int64), np.zeros((len(slots), 2), np.int64)
        for place, (word, relation) in enumerate(slots):
            if (row := self.space.row(word)) is not None:
                start, end = matrix.indptr[row], matrix.indptr[row + 1]
                in_row = matrix.indices[start:end].searchsorted(contexts.span(relation, of_heads))
                rows[place], spans[place] = row, start + in_row
        sizes = spans[:, 1] - spans[:, 0]
        starts = np.append(0, np.cumsum(sizes))
        cells = np.arange(starts[-1]) + np.repeat(spans[:, 0] - starts[:-1], sizes)
        counts, columns = matrix.data[cells], matrix.indices[cells]
        links = csr_array((counts, columns, starts), (len(slots), len(contexts)))
        members, ppmi = contexts.words[columns], self.space.contingency(links, rows).ppmi()
        kept = (
            (ppmi > settings.theta)
            & ~np.isin(columns, list(settings.without_contexts))
            & ~np.isin(members, list(settings.without_members))
        )
        weights = weighing(ppmi, counts)
        classes = csr_array((weights, members, starts), (len(slots), len(self.space.words)))
        return keep(classes, kept), ppmi[kept]


def full_space(space: Space) -> FullSpace:
    """Return the space with the fuller vectors that `best` uses."""
    return FullSpace(space, *_fuller(space))


@kept_with_space
def _fuller(space: Space) -> tuple[csr_array, csr_array, dict[str, Floats]]:
    """Return the rest of a `FullSpace`. One kept whole would hold an evicted space in a cycle."""
    arrays = array_cache.cached(space.file_digest, "fuller", lambda: _fuller_arrays(space))
    counts, columns, starts, values = arrays
    full = csr_array((counts, columns, starts), space.counts.shape)
    return full, with_values(full, values), {}


def _fuller_arrays(space: Space) -> array_cache.Arrays:
    """Return the counts, columns, row starts and values of the fuller vectors."""
    arguments = _argument_counts(space)
    # Filled in place, as joining the blocks would take twice the memory.
    most, starts = space.counts.nnz + arguments.nnz, np.zeros(len(space.words) + 1, np.int32)
    columns, counts, values = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most)
    for rows in space.blocks():
        block = run_of_rows(space.counts, rows).maximum(run_of_rows(arguments, rows))
        block.sort_indices()
        ppmi = space.contingency(block, rows).ppmi()
        block, ppmi = keep(block, ppmi > 0), ppmi[ppmi > 0]
        starts[rows.start : rows.stop + 1] = starts[rows.start] + block.indptr
        cells = slice(starts[rows.start], starts[rows.stop])
        columns[cells], counts[cells] = block.indices, block.data
        values[cells] = unit(with_values(block, damped(ppmi, block.data))).data
    return counts[: starts[-1]], columns[: starts[-1]], starts, values[: starts[-1]]


def _argument_counts(space: Space) -> csr_array:
    """Return all the subject and object counts, as words × contexts."""
    total = csr_array(space.counts.shape, dtype=np.int32)
    for relation, by_head in space.arguments.items():
        for word_is_head, links in ((False, by_head), (True, by_head.T.tocsr())):
            start, end = space.contexts.span(relation, word_is_head)
            column_of = np.full(len(space.words), -1, np.int32)
            column_of[space.contexts.words[start:end]] = np.arange(start, end)
            columns = column_of.take(links.indices)
            moved = csr_array((links.data.astype(np.int32), columns, links.indptr), total.shape)
            total += keep(moved, columns >= 0)
    return total
