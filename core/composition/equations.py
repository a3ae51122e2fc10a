"""Equations 1 to 4 of Gamallo, Garcia and de-Dios-Flores, for many words at once.

Each row of a matrix is one word's vector. The paper writes each operation twice, for the head
and for the dependent. Here a context's slot says which of the two is meant.
"""

from collections.abc import Hashable, Sequence
from typing import TypeVar

import numpy as np
import numpy.typing as npt
from scipy.sparse import csr_array

from ..runtime.arrays import Floats, Longs
from ..spaces.space import Space
from .sums import class_sums

Value = TypeVar("Value", bound=np.generic)
Thing = TypeVar("Thing", bound=Hashable)


def paradigmatic_class(space: Space, vectors: csr_array, slots: Longs) -> csr_array:
    """Return the sets under the sums of equations 1 and 2, as rows of 0 and 1 over the words.

    The class of *ball* as an object is the verbs that its contexts name: *catch*, *throw*…
    The class of *catch* is its objects. A word that has been contextualised has lost contexts,
    and with them some of its class.
    """
    in_slot = keep(vectors, space.contexts.slots[vectors.indices] == spread(slots, vectors))
    members = space.contexts.words[in_slot.indices].astype(in_slot.indices.dtype)
    return csr_array(
        (np.ones(in_slot.nnz), members, in_slot.indptr), (len(slots), len(space.words))
    )


def selectional_preference(
    classes: csr_array, static: csr_array, at: csr_array, class_of: Longs
) -> csr_array:
    """Return the sum of a paradigmatic class's static vectors: equations 1 and 2.

    Row i is the sum for the class `class_of[i]`, in the cells that row i of `at` has.
    """
    rows = np.arange(len(class_of))
    return with_values(at, class_sums(classes, static, at, class_of, rows, scaled=False))


def contextualize(vectors: csr_array, preferences: csr_array, cut: int = 0) -> csr_array:
    """Return a word's vector ⊙ the other word's selectional preference: equations 3 and 4.

    The preferences are given in the vectors' own cells, and are overwritten. A `cut` keeps only
    so many contexts.
    """
    product = preferences
    product.data *= vectors.data
    if cut:
        return strongest(product, cut)
    product.indices, product.indptr = product.indices.copy(), product.indptr.copy()
    product.eliminate_zeros()
    return product


def strongest(vectors: csr_array, count: int) -> csr_array:
    """Return each row cut to its `count` strongest contexts. Of equals, the first stay."""
    vectors = keep(vectors, vectors.data > 0)
    cells, starts = np.ones(vectors.nnz, dtype=bool), vectors.indptr.tolist()
    for row in np.flatnonzero(np.diff(vectors.indptr) > count).tolist():
        values, kept = (each[starts[row] : starts[row + 1]] for each in (vectors.data, cells))
        weakest = np.partition(values, -count)[-count]
        if spare := np.count_nonzero(np.greater_equal(values, weakest, out=kept)) - count:
            kept[np.flatnonzero(values == weakest)[-spare:]] = False
    return keep(vectors, cells)


def unit(vectors: csr_array) -> csr_array:
    """Return each row scaled to length 1. An empty row stays empty."""
    lengths = spread(np.sqrt(with_values(vectors, vectors.data**2).sum(axis=1)), vectors)
    return with_values(vectors, np.divide(vectors.data, lengths, out=lengths))


def keep(matrix: csr_array, cells: npt.NDArray[np.bool_]) -> csr_array:
    """Return the matrix with only some of its stored cells."""
    kept = np.flatnonzero(cells)
    starts = np.searchsorted(kept, matrix.indptr).astype(matrix.indices.dtype)
    return csr_array((matrix.data.take(kept), matrix.indices.take(kept), starts), matrix.shape)


def without(matrix: csr_array, columns: frozenset[int]) -> csr_array:
    """Return the matrix without some of its columns."""
    return keep(matrix, ~np.isin(matrix.indices, list(columns))) if columns else matrix


def with_values(matrix: csr_array, values: Floats) -> csr_array:
    """Return a matrix of the same cells, with other values."""
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def spread(by_row: npt.NDArray[Value], matrix: csr_array) -> npt.NDArray[Value]:
    """Return a value for each row, repeated for each of the row's stored cells."""
    return np.repeat(by_row, np.diff(matrix.indptr))


def is_empty(vectors: csr_array) -> npt.NDArray[np.bool_]:
    """Return whether each row has no context."""
    return np.asarray(np.diff(vectors.indptr) == 0)


def sums_of_rows(vectors: csr_array, sizes: Sequence[int]) -> csr_array:
    """Return the sum of the first `sizes[0]` rows, the sum of the next `sizes[1]`, and so on."""
    starts = np.cumsum([0, *sizes], dtype=np.int32)
    rows = np.arange(starts[-1], dtype=np.int32)
    return csr_array((np.ones(len(rows)), rows, starts), (len(sizes), len(rows))) @ vectors


def numbered(things: Sequence[Thing]) -> tuple[list[Thing], Longs]:
    """Return the distinct things, and each one's position among them."""
    distinct = {thing: row for row, thing in enumerate(dict.fromkeys(things))}
    return list(distinct), np.array([distinct[thing] for thing in things], dtype=np.int64)


def rows_of(matrix: csr_array, rows: Sequence[int | None]) -> csr_array:
    """Return some rows of the matrix, with an empty one for each None."""
    present = matrix[np.array([row for row in rows if row is not None], dtype=np.int32)]
    starts = present.indptr[np.cumsum([0, *(row is not None for row in rows)])]
    return csr_array((present.data, present.indices, starts), (len(rows), matrix.shape[1]))
