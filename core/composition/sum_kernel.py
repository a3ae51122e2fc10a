"""What `sums` computes, in compiled loops over many classes.

The loops are handed their arrays, as making one in compiled code takes seconds to compile.
"""

import numpy as np
import numpy.typing as npt
from scipy.sparse import csr_array

from ..runtime.arrays import Floats, Longs
from ..runtime.compiled import compiled, prefetch

_Indices = npt.NDArray[np.unsignedinteger]
"""Unsigned indices spare a check for each."""
_Rows = tuple[_Indices, _Indices, Floats]
"""A sparse matrix's row starts, columns and values."""
_LANES = 256
_LINE = 8
"""The values that the processor fetches from memory at once."""
_SWEPT_PER_LINK = 8
"""About so many classes are cleared in order, in the time that finding one by its link takes."""


def class_sums(
    classes: csr_array,
    static: csr_array,
    at: csr_array,
    class_of: Longs,
    row_of: Longs,
    scaled: bool,
) -> Floats:
    """Return what `sums.class_sums` does."""
    edges, order = _grouped(class_of, classes.shape[0])
    total, squares = np.zeros((static.shape[1] // _LANES + 1, _LANES)), np.zeros(_LANES)
    requests, scratch = (edges, row_of[order].astype(np.uint32)), (total.ravel(), total, squares)
    cells = np.zeros(at.nnz)
    _by_class(_rows(classes), _rows(static), _rows(at), requests, scaled, scratch, cells)
    return cells


def class_products(
    classes: csr_array, static: csr_array, at: csr_array, class_of: Longs, row_of: Longs
) -> tuple[Floats, Floats]:
    """Return what `sums.class_products` does."""
    by_member = _turned(classes, np.arange(classes.shape[0]))
    members = np.flatnonzero(np.diff(by_member[0]))
    turned = by_member, _turned(static, members), _turned(at, np.arange(at.shape[0]))
    edges, order = _grouped(row_of, at.shape[0])
    products, (total, squares) = np.zeros(len(order)), np.zeros((2, classes.shape[0]))
    requests = edges, class_of[order].astype(np.uint32)
    _by_context(*turned, requests, total, squares, products)
    lengths = np.where(squares > 0, np.sqrt(squares), 1.0)
    return products[np.argsort(order)] / lengths[class_of], lengths


def _grouped(keys: Longs, count: int) -> tuple[_Indices, Longs]:
    """Return where each key's requests start, and the requests in order of key."""
    order = np.argsort(keys, kind="stable")
    return np.searchsorted(keys[order], np.arange(count + 1)).astype(np.uint32), order


def _rows(matrix: csr_array) -> _Rows:
    starts, columns = (np.asarray(each, np.int32) for each in (matrix.indptr, matrix.indices))
    return starts.view(np.uint32), columns.view(np.uint32), matrix.data


def _turned(matrix: csr_array, rows: Longs) -> _Rows:
    """Return some rows by column, without the copy of them that scipy would make first."""
    given, ends = _rows(matrix), np.zeros(matrix.shape[1] + 1, np.uint32)
    cells = int(np.diff(matrix.indptr)[rows].sum())
    # The loops wait for memory, so two bytes less for each cell save a tenth of their time.
    number: type[np.unsignedinteger] = np.uint16 if matrix.shape[0] <= 2**16 else np.uint32
    turned = ends, np.empty(cells, number), np.empty(cells)
    _turn(given, rows, turned)
    return turned


@compiled
def _turn(given: _Rows, rows: Longs, turned: _Rows) -> None:
    """Count each column's cells, and then fill each column from its end back to its start."""
    (starts, columns, values), (ends, turned_rows, turned_values) = given, turned
    for row in rows:
        for cell in range(starts[row], starts[row + 1]):
            ends[columns[cell]] += 1
    for column in range(1, len(ends)):
        ends[column] += ends[column - 1]
    for row in rows[::-1]:
        for cell in range(starts[row], starts[row + 1]):
            ends[columns[cell]] -= 1
            place = ends[columns[cell]]
            turned_rows[place], turned_values[place] = row, values[cell]


@compiled
def _add_rows(choices: _Rows, choice: int, matrix: _Rows, total: Floats) -> None:
    """Add a row of `choices` × `matrix` to `total`.

    The rows that it names lie far apart, so a later one is fetched while each is added.
    """
    (edges, rows, weights), (starts, columns, values) = choices, matrix
    for link in range(edges[choice], edges[choice + 1]):
        row, weight = rows[link], weights[link]
        cell, end = np.uint64(starts[row]), np.uint64(starts[row + 1])
        later = np.uint64(starts[rows[min(link + 2, len(rows) - 1)]])
        while cell + np.uint64(_LINE) <= end:
            prefetch(columns, later)
            prefetch(values, later)
            for _ in range(_LINE):
                total[columns[cell]] += weight * values[cell]
                cell += np.uint64(1)
            later += np.uint64(_LINE)
        for last in range(cell, end):
            total[columns[last]] += weight * values[last]


@compiled
def _by_class(
    classes: _Rows,
    static: _Rows,
    at: _Rows,
    requests: tuple[_Indices, _Indices],
    scaled: bool,
    scratch: tuple[Floats, Floats, Floats],
    cells: Floats,
) -> None:
    """Sum each class into `total`, which `folded` shows in rows, and serve its requests."""
    (at_starts, at_columns, _), (edges, rows), (total, folded, squares) = at, requests, scratch
    for current in range(len(edges) - 1):
        own = rows[edges[current] : edges[current + 1]]
        # Only these cells are read, so the others may keep what earlier classes left.
        for row in own[:0] if scaled else own:
            for cell in range(at_starts[row], at_starts[row + 1]):
                total[at_columns[cell]] = 0.0
        _add_rows(classes, current, static, total)
        square = 0.0
        if scaled:
            # One running sum would make each addition wait for the last.
            for fold in range(len(folded)):
                for lane in range(_LANES):
                    squares[lane] += folded[fold, lane] * folded[fold, lane]
            for lane in range(_LANES):
                square, squares[lane] = square + squares[lane], 0.0
        scale = 1 / np.sqrt(square) if square else 1.0
        for row in own:
            for cell in range(at_starts[row], at_starts[row + 1]):
                cells[cell] += total[at_columns[cell]] * scale
        for column in range(len(total) if scaled else 0):
            total[column] = 0.0


@compiled
def _by_context(
    classes: _Rows,
    static: _Rows,
    at: _Rows,
    requests: tuple[_Indices, _Indices],
    total: Floats,
    squares: Floats,
    products: Floats,
) -> None:
    """Sum all the classes in one context at a time, from transposed matrices.

    A number for each class stays in the processor's cache, where one for each context does not.
    """
    (member_starts, holders, _), (starts, members, _) = classes, static
    (at_starts, at_rows, at_values), (edges, class_of) = at, requests
    for context in range(len(starts) - 1):
        if starts[context] == starts[context + 1]:
            continue
        _add_rows(static, context, classes, total)
        for cell in range(at_starts[context], at_starts[context + 1]):
            row, value = at_rows[cell], at_values[cell]
            for request in range(edges[row], edges[row + 1]):
                products[request] += total[class_of[request]] * value
        own, links = members[starts[context] : starts[context + 1]], 0
        for member in own:
            links += member_starts[member + 1] - member_starts[member]
        # A rare context reaches few classes, and finding them again is quicker than visiting all.
        if links * _SWEPT_PER_LINK < len(total):
            for member in own:
                for each in holders[member_starts[member] : member_starts[member + 1]]:
                    squares[each] += total[each] * total[each]
                    total[each] = 0.0
            continue
        for other in range(len(total)):
            squares[other] += total[other] * total[other]
            total[other] = 0.0
