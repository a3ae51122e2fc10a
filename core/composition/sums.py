"""The inner loop of equations 1 and 2. A class's sum spans most of a space, and is never stored.

`classes` has the members' weights. Request i asks for the class `class_of[i]` in the cells of the
row `row_of[i]` of the matrix `at`.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from ..runtime.arrays import Floats, Longs

_SETTING_UP = 50_000
"""What scipy spends on a request, or on a class of a small space, as a number of cells."""
_FEW_CELLS = 100_000_000
"""Up to so many added or cleared, scipy takes less time than loading numba does."""


def class_sums(
    classes: csr_array,
    static: csr_array,
    at: csr_array,
    class_of: Longs,
    row_of: Longs,
    *,
    scaled: bool,
) -> Floats:
    """Return, for each stored cell of `at`, the value there of the classes that its row asks for.

    If `scaled`, each class's sum is taken at length 1.
    """
    if _is_large(classes, static, len(class_of)):
        from . import sum_kernel

        return sum_kernel.class_sums(classes, static, at, class_of, row_of, scaled)
    values = np.zeros(at.nnz)
    for total, requests in _one_by_one(classes, static, class_of):
        length = _length(total) if scaled else 1.0
        for row in row_of[requests].tolist():
            cells = slice(*at.indptr[row : row + 2])
            values[cells] += total[at.indices[cells]] / length
    return values


def class_products(
    classes: csr_array, static: csr_array, at: csr_array, class_of: Longs, row_of: Longs
) -> tuple[Floats, Floats]:
    """Return each request's dot product with its class's sum at length 1, and each sum's length."""
    if _is_large(classes, static, len(class_of)):
        from . import sum_kernel

        return sum_kernel.class_products(classes, static, at, class_of, row_of)
    products, lengths = np.zeros(len(class_of)), []
    for total, requests in _one_by_one(classes, static, class_of):
        lengths.append(_length(total))
        for request in requests.tolist():
            cells = slice(*at.indptr[row_of[request] : row_of[request] + 2])
            products[request] = (total[at.indices[cells]] / lengths[-1] * at.data[cells]).sum()
    return products, np.array(lengths)


def _is_large(classes: csr_array, static: csr_array, requests: int) -> bool:
    added = np.diff(static.indptr)[classes.indices].sum(dtype=np.int64)
    cleared = classes.shape[0] * max(static.shape[1], _SETTING_UP)
    return bool(added + cleared + requests * _SETTING_UP > _FEW_CELLS)


def _one_by_one(
    classes: csr_array, static: csr_array, class_of: Longs
) -> Iterator[tuple[Floats, Longs]]:
    """Yield each class's sum, with the requests for it."""
    for current in range(classes.shape[0]):
        links = slice(*classes.indptr[current : current + 2])
        total = classes.data[links] @ static[classes.indices[links]]
        yield total, np.flatnonzero(class_of == current)


def _length(total: Floats) -> float:
    """Return what a sum is divided by, which is 1 for an empty one."""
    return float(np.sqrt(np.einsum("i,i", total, total))) or 1.0
