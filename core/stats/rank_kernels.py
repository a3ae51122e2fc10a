"""Rank correlations of many items, for blocks of resamples, by running sums in compiled loops.

A block has a row of weights for each group of items. The innermost loops run along the resamples,
which the processor takes several at a time. Every sum is of whole numbers, and so exact. The loops
are handed their arrays, as making one in compiled code takes seconds to compile.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Counts, Floats, Integers, Longs
from ..runtime.compiled import compiled


class Runs(NamedTuple):
    """The items in order of value."""

    items: Longs
    groups: Longs
    edges: Longs
    """Where each run of equal values starts, and where the last ends."""


def spearman(
    scores: Floats, ratings: Floats, groups: Integers, blocks: Iterable[Counts]
) -> Iterator[Floats]:
    """Yield ρ for each block, as models × resamples."""
    human, *models = (_runs(values, groups) for values in (ratings, *scores))
    sizes, ranks = np.bincount(groups).astype(np.int32), np.empty((0, 0), np.int32)
    for weights in blocks:
        width, totals = weights.shape[1], np.einsum("g,gr->r", sizes, weights)
        if ranks.shape[1] != width:
            ranks = np.empty((len(ratings), width), np.int32)
        human_sums, sums = np.zeros((3, width)), np.zeros((len(models), 5, width))
        human_sums[1], sums[:, 2] = -totals, -totals
        _centred_ranks(*human, weights, ranks, *human_sums)
        for model, own in zip(models, sums, strict=True):
            _rank_moments(*model, weights, ranks, *own)
        yield sums[:, 0] / np.sqrt(sums[:, 1] * human_sums[0])


def kendall(
    scores: Floats, ratings: Floats, groups: Integers, blocks: Iterable[Counts]
) -> Iterator[Floats]:
    """Yield τ-b for each block, as models × resamples."""
    human, *models = (_runs(values, groups) for values in (ratings, *scores))
    levels = np.unique(ratings, return_inverse=True)[1].astype(np.int64)

    def untied(runs: Runs, weights: Counts) -> Floats:
        sums = np.zeros((3, weights.shape[1]))
        _untied_pairs(runs.groups, runs.edges, weights, *sums)
        return np.asarray(sums[0])

    for weights in blocks:
        width = weights.shape[1]
        balance = np.zeros((len(models), width))
        for model, own in zip(models, balance, strict=True):
            tree, on_level = np.zeros((2, len(human.edges), width), np.int32)
            lower, passed = np.zeros((2, width), np.int32)
            _concordance(*model, weights, levels, own, tree, on_level, lower, passed)
        pairs = np.array([untied(model, weights) for model in models])
        yield balance / np.sqrt(pairs * untied(human, weights))


def _runs(values: Floats, groups: Integers) -> Runs:
    order = np.argsort(values)
    edges = np.append(np.unique(values[order], return_index=True)[1], len(values))
    return Runs(*(each.astype(np.int64) for each in (order, groups[order], edges)))


@compiled
def _centred_ranks(
    items: Longs,
    groups: Longs,
    edges: Longs,
    weights: Counts,
    ranks: Counts,
    spread: Floats,
    below: Floats,
    tied: Floats,
) -> None:
    """Put each item's weight × centred rank in `ranks`, and add weight × its square to `spread`.

    A centred rank is the weight below the item less the weight above it, so `below` starts as
    minus the whole weight.
    """
    width = weights.shape[1]
    for run in range(len(edges) - 1):
        for at in range(edges[run], edges[run + 1]):
            group = groups[at]
            for lane in range(width):
                tied[lane] += weights[group, lane]
        for at in range(edges[run], edges[run + 1]):
            group, item = groups[at], items[at]
            for lane in range(width):
                ranks[item, lane] = weights[group, lane] * (below[lane] + tied[lane])
        for lane in range(width):
            rank = below[lane] + tied[lane]
            spread[lane] += rank * rank * tied[lane]
            below[lane], tied[lane] = rank + tied[lane], 0.0


@compiled
def _rank_moments(
    items: Longs,
    groups: Longs,
    edges: Longs,
    weights: Counts,
    other: Counts,
    product: Floats,
    spread: Floats,
    below: Floats,
    tied: Floats,
    beside: Floats,
) -> None:
    """Add each centred rank × `other` to `product`, and weight × its square to `spread`."""
    width = weights.shape[1]
    for run in range(len(edges) - 1):
        # Most scores tie with no other, and then one pass does.
        if edges[run + 1] - edges[run] == 1:
            group, item = groups[edges[run]], items[edges[run]]
            for lane in range(width):
                weight = weights[group, lane]
                rank = below[lane] + weight
                product[lane] += rank * other[item, lane]
                spread[lane] += rank * rank * weight
                below[lane] = rank + weight
            continue
        for at in range(edges[run], edges[run + 1]):
            group, item = groups[at], items[at]
            for lane in range(width):
                tied[lane] += weights[group, lane]
                beside[lane] += other[item, lane]
        for lane in range(width):
            rank = below[lane] + tied[lane]
            product[lane] += rank * beside[lane]
            spread[lane] += rank * rank * tied[lane]
            below[lane] = rank + tied[lane]
            tied[lane] = beside[lane] = 0.0


@compiled
def _concordance(
    items: Longs,
    groups: Longs,
    edges: Longs,
    weights: Counts,
    levels: Longs,
    balance: Floats,
    tree: Counts,
    on_level: Counts,
    lower: Counts,
    passed: Counts,
) -> None:
    """Add the concordant less the discordant pairs with `levels`, from 0 up, to `balance`.

    A Fenwick tree over the levels holds the weight of the items with lower scores.
    """
    width = weights.shape[1]
    for run in range(len(edges) - 1):
        for at in range(edges[run], edges[run + 1]):
            own, node = weights[groups[at]], levels[items[at]]
            level = on_level[node]
            while node:
                held = tree[node]
                for lane in range(width):
                    lower[lane] += held[lane]
                node &= node - 1
            for lane in range(width):
                balance[lane] += own[lane] * (2.0 * lower[lane] + level[lane] - passed[lane])
                lower[lane] = 0
        for at in range(edges[run], edges[run + 1]):
            own, node = weights[groups[at]], levels[items[at]] + 1
            level = on_level[node - 1]
            for lane in range(width):
                level[lane] += own[lane]
                passed[lane] += own[lane]
            while node < len(tree):
                held = tree[node]
                for lane in range(width):
                    held[lane] += own[lane]
                node += node & -node


@compiled
def _untied_pairs(
    groups: Longs, edges: Longs, weights: Counts, pairs: Floats, below: Floats, tied: Floats
) -> None:
    """Add the weight of the pairs of items whose values differ to `pairs`."""
    width = weights.shape[1]
    for run in range(len(edges) - 1):
        for at in range(edges[run], edges[run + 1]):
            own = weights[groups[at]]
            for lane in range(width):
                tied[lane] += own[lane]
        for lane in range(width):
            pairs[lane] += below[lane] * tied[lane]
            below[lane] += tied[lane]
            tied[lane] = 0.0
