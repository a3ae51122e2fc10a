"""ICC(A,1) without each rater in turn."""

from dataclasses import astuple

import numpy as np

from .icc import absolute_agreement
from .ratings import Floats, Ratings
from .reml import Variances

_MOST_REFITS = 120
_MOST_RATINGS_REFITTED = 1_500_000
_SWEEPS = 50


def is_exact(ratings: Ratings) -> bool:
    """Whether each figure comes from a fit of its own. That is slow for a large crowd."""
    few = ratings.n_raters <= _MOST_REFITS
    cheap = few and ratings.n_raters * len(ratings) <= _MOST_RATINGS_REFITTED
    return ratings.complete or cheap or ratings.n_raters <= 10


def icc_without_each(ratings: Ratings, variances: Variances | None) -> Floats:
    """NaN where it is undefined. `variances` are those of all the ratings."""
    if variances is None:
        return np.full(ratings.n_raters, np.nan)
    if ratings.complete and ratings.n_raters > 10:
        return _from_mean_squares(ratings)
    if not is_exact(ratings):
        return approximate(ratings, variances)
    others = (ratings.where(ratings.rater != rater) for rater in range(ratings.n_raters))
    return np.array([absolute_agreement(rest) for rest in others], dtype=float)


def approximate(ratings: Ratings, variances: Variances) -> Floats:
    """One EM-like step from the full fit, with the other raters' biases held as they are.

    Without their biases the ratings follow a one-way model, whose moment estimates are sums over
    items. The change in those estimates is added to REML's.
    """
    item, rater, n = ratings.item, ratings.rater, ratings.per_item
    biases = _biases(ratings, variances)
    adjusted = ratings.value - biases[rater]
    adjusted -= adjusted.mean()
    means = np.bincount(item, adjusted) / n

    def change(of_each_rating: Floats) -> Floats:
        return np.bincount(rater, of_each_rating)

    size, deviation = n[item], adjusted - means[item]
    rest = np.maximum(size - 1, 1)
    within, df = float(deviation @ deviation), len(ratings) - ratings.n_items
    df_without = np.maximum(df - change((size > 1).astype(float)), 1)
    residual = (within - change(deviation**2 * size / rest)) / df_without - within / df

    # An item's squared mean estimates the item variance, weighted by its precision.
    def term(mean: Floats, count: Floats, error: Floats | float) -> tuple[Floats, Floats]:
        weight = (count / (count * variances.item + variances.residual)) ** 2
        return weight * (mean**2 - error / np.maximum(count, 1)), weight

    terms, weights = term(means, n.astype(float), variances.residual)
    lesser, lesser_weights = term(means[item] - deviation / rest, size - 1.0, variances.residual)
    weight = weights.sum() + change(lesser_weights - weights[item])
    of_items = (terms.sum() + change(lesser - terms[item])) / weight - terms.sum() / weights.sum()
    of_items -= residual * (weights @ (1 / n)) / weights.sum()

    kept = ratings.per_rater * variances.rater
    reliability = kept / (kept + variances.residual)
    information = np.maximum(reliability @ reliability - reliability**2, 1e-12)
    of_raters = (reliability * variances.rater - biases**2) / information

    changed = np.array([of_items, of_raters, residual]).T
    after = np.maximum(changed + np.array(astuple(variances)), 0)
    return np.asarray(after[:, 0] / after.sum(axis=1))


def _biases(ratings: Ratings, variances: Variances) -> Floats:
    """The raters' predicted effects, by sweeping over the mixed-model equations."""

    def shrunk(sums: Floats, counts: Floats, variance: float) -> Floats:
        return sums * variance / (counts * variance + variances.residual)

    item, rater = ratings.item, ratings.rater
    centred, biases = ratings.value - ratings.value.mean(), np.zeros(ratings.n_raters)
    for _ in range(_SWEEPS):
        sums = np.bincount(item, centred - biases[rater])
        items = shrunk(sums, ratings.per_item.astype(float), variances.item)
        sums = np.bincount(rater, centred - items[item])
        biases = shrunk(sums, ratings.per_rater.astype(float), variances.rater)
        centred -= np.mean(centred - items[item] - biases[rater])
    return biases


def _from_mean_squares(ratings: Ratings) -> Floats:
    """A complete design's sums of squares, less each rater's part of them."""
    n, k = ratings.n_items, ratings.n_raters - 1
    wide = np.empty((n, k + 1))
    wide[ratings.item, ratings.rater] = ratings.value
    means = wide.mean(axis=0) - wide.mean()
    wide -= wide.mean(axis=0)
    of_items = ((wide.sum(axis=1, keepdims=True) - wide) ** 2).sum(axis=0) / k
    of_raters = n * (means @ means - means**2 * (k + 1) / k)
    residual = ((wide**2).sum() - (wide**2).sum(axis=0) - of_items) / ((n - 1) * (k - 1))
    item = (of_items / (n - 1) - residual) / k
    total = item + (of_raters / (k - 1) - residual) / n + residual
    varies = item + residual > 1e-9 * ratings.value.var()
    return np.asarray(item / np.where(varies, total, np.nan))
