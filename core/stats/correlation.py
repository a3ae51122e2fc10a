"""Spearman's ρ, Pearson's r and Kendall's τ-b, for many models and many resamples at once.

A resample is a column of weights: how often it drew each group of items. The items' order is then
the same in every resample. In a small set, ranks and concordant pairs are products of the weights
with a matrix of signs. In a large one they are running sums, in `rank_kernels`. Both are exact.
"""

from collections.abc import Iterable, Iterator
from enum import StrEnum

import numpy as np

from ..runtime.arrays import Counts, Floats, Integers

FEWEST_ITEMS = 3

_MOST_SIGNED_ITEMS, _MOST_SIGNED_CELLS = 256, 12_000
"""Up to these items, and items × groups, matrices of signs cost less than loading numba does."""


class Correlation(StrEnum):
    SPEARMAN = "spearman"
    PEARSON = "pearson"
    KENDALL = "kendall"

    @property
    def symbol(self) -> str:
        return {"spearman": "ρ", "pearson": "r", "kendall": "τ"}[self]

    @property
    def label(self) -> str:
        return f"{self.capitalize()}’s {self.symbol}"


def correlations(
    scores: Floats, ratings: Floats, method: Correlation = Correlation.SPEARMAN
) -> Floats:
    """Return each row's correlation with `ratings`; NaN where either is constant.

    An item that is NaN on either side stays out of that row's correlation.

    >>> correlations(np.array([[0.1, 0.2, 0.9, 0.4]]), np.array([1.0, 2.0, 3.0, 4.0])).round(2)
    array([0.8])
    """
    known = np.isfinite(scores) & np.isfinite(ratings)
    if not known.all():
        rows = zip(scores, known, strict=True)
        return np.array([correlation(row[kept], ratings[kept], method) for row, kept in rows])
    if len(ratings) < FEWEST_ITEMS:
        return np.full(len(scores), np.nan)
    if method is Correlation.SPEARMAN:
        scores, ratings = np.array([_ranks(row) for row in scores]), _ranks(ratings)
        method = Correlation.PEARSON
    one_group = np.zeros(len(ratings), np.intp)
    once = np.ones((1, 1), np.int32)
    return weighted_correlations(scores, ratings, one_group, [once], method)[:, 0]


def correlation(
    scores: Floats, ratings: Floats, method: Correlation = Correlation.SPEARMAN
) -> float:
    """Return the correlation of one model's scores with the ratings."""
    return float(correlations(scores[np.newaxis], ratings, method)[0])


def unscored_lowest(scores: Floats) -> Floats:
    """Return the scores with each NaN at the bottom: at 0, or below a negative lowest score."""
    lowest = float(np.nanmin(scores, initial=0.0))
    return np.nan_to_num(scores, nan=2 * lowest)


def weighted_correlations(
    scores: Floats, ratings: Floats, groups: Integers, blocks: Iterable[Counts], method: Correlation
) -> Floats:
    """Return models × resamples, from models × items `scores` and blocks of groups × resamples.

    `groups` has each item's row in a block.
    """
    items = len(groups)
    if method is Correlation.PEARSON:
        compute = _pearson
    elif items <= _MOST_SIGNED_ITEMS and items * (groups.max() + 1) <= _MOST_SIGNED_CELLS:
        compute = _spearman_by_signs if method is Correlation.SPEARMAN else _kendall_by_signs
    else:
        from . import rank_kernels

        compute = rank_kernels.spearman if method is Correlation.SPEARMAN else rank_kernels.kendall
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.clip(np.hstack(list(compute(scores, ratings, groups, blocks))), -1.0, 1.0)


def _spearman_by_signs(
    scores: Floats, ratings: Floats, groups: Integers, blocks: Iterable[Counts]
) -> Iterator[Floats]:
    """Yield ρ for each block. A centred rank is the weight below less the weight above."""
    membership = np.eye(groups.max() + 1)[groups]
    human, *models = (_signs(values) @ membership for values in (ratings, *scores))
    for counts in (block.astype(float) for block in blocks):
        weights, human_ranks = counts[groups], human @ counts
        weighted_human = weights * human_ranks
        human_spread = _column_sums(weighted_human, human_ranks)
        result = np.empty((len(scores), counts.shape[1]))
        for row, model in enumerate(models):
            ranks = model @ counts
            spread = _column_sums(weights * ranks, ranks)
            result[row] = _column_sums(weighted_human, ranks) / np.sqrt(spread * human_spread)
        yield result


def _kendall_by_signs(
    scores: Floats, ratings: Floats, groups: Integers, blocks: Iterable[Counts]
) -> Iterator[Floats]:
    """Yield τ-b for each block. A sum over pairs is a quadratic form in the groups' weights."""
    membership, human = np.eye(groups.max() + 1)[groups], _signs(ratings)

    def form(a: Floats, b: Floats) -> Floats:
        return membership.T @ (a * b) @ membership

    human_form = form(human, human)
    forms = np.array([(form(model, human), form(model, model)) for model in map(_signs, scores)])
    for counts in (block.astype(float) for block in blocks):
        balance, untied = np.einsum("mkgr,gr->kmr", forms @ counts, counts)
        yield balance / np.sqrt(untied * _column_sums(human_form @ counts, counts))


def _pearson(
    scores: Floats, ratings: Floats, groups: Integers, blocks: Iterable[Counts]
) -> Iterator[Floats]:
    """Yield r for each block. A sum of products is one within the groups plus one between them."""
    sizes = np.bincount(groups)
    human, human_rests = _means_and_rests(ratings, groups)
    models = [_means_and_rests(values, groups) for values in scores]
    human_within = np.bincount(groups, human_rests**2)
    within = np.array(
        [
            [np.bincount(groups, rests * each) for each in (rests, human_rests)]
            for _, rests in models
        ]
    )
    for counts in (block.astype(float) for block in blocks):
        weights = counts * sizes[:, np.newaxis]
        centred = _centred(human, weights)
        weighted_human = weights * centred
        human_spread = human_within @ counts + _column_sums(weighted_human, centred)
        result = np.empty((len(scores), counts.shape[1]))
        for row, (means, _) in enumerate(models):
            (spread, product), model = within[row] @ counts, _centred(means, weights)
            spread += _column_sums(weights * model, model)
            product += _column_sums(weighted_human, model)
            result[row] = product / np.sqrt(spread * human_spread)
        yield result


def _means_and_rests(values: Floats, groups: Integers) -> tuple[Floats, Floats]:
    """Return each group's mean, and each item's distance from it, scaled so as not to overflow."""
    # By a power of two, so that ranks stay exact.
    scaled = np.ldexp(values, -np.frexp(np.abs(values).max())[1])
    # From an item of the group, so that equal values give exactly 0 and not rounding error.
    first = scaled[np.unique(groups, return_index=True)[1]]
    rests = scaled - first[groups]
    shifts = np.bincount(groups, rests) / np.bincount(groups)
    return first + shifts, rests - shifts[groups]


def _signs(values: Floats) -> Floats:
    """Return items × items: the sign of the row's value less the column's."""
    return np.subtract(values[:, None] > values, values[:, None] < values, dtype=np.float64)


def _ranks(values: Floats) -> Floats:
    ordered = np.sort(values)
    return (
        np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    ) / 2


def _centred(values: Floats, weights: Floats) -> Floats:
    # From a drawn group, so that a constant resample is exactly 0 too.
    shifted = values[:, np.newaxis] - values[weights.argmax(axis=0)]
    centred: Floats = shifted - _column_sums(weights, shifted) / weights.sum(axis=0)
    return centred


def _column_sums(left: Floats, right: Floats) -> Floats:
    sums: Floats = np.einsum("ij,ij->j", left, right)
    return sums
