"""Bootstrap intervals for correlations, drawing whole groups of items.

Pairs that share a verb are not independent, so a resample draws verbs. A set has few verbs, of
very unequal size, and there the percentile interval is too narrow. Ours takes only the standard
error from the bootstrap, on Fisher's z, and uses Student's t for the effective number of groups
(Kish's). `benchmarks/calibration.py` measures how often each covers the truth.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from ..runtime.arrays import Counts, Floats, Integers
from .correlation import FEWEST_ITEMS, Correlation, correlations, weighted_correlations

RESAMPLES = 10_000
FEWEST_RESAMPLES = 100
MOST_RESAMPLES = 100_000
FEWEST_GROUPS = 4.5
"""With fewer effective groups there is no interval. Five nearly equal ones are enough."""

_BLOCK_CELLS = 24_000  # Items × resamples that stay in the processor's cache.
_MANY_GROUPS, _SHUFFLES = 500, 10
_NEARLY_ONE = 0.9999


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """Each model's correlation, and the same in each resample. All models share the resamples."""

    estimates: Floats
    replicates: Floats
    effective_groups: float

    @property
    def degrees_of_freedom(self) -> float:
        return self.effective_groups - 1 if self.effective_groups >= FEWEST_GROUPS else np.nan

    def only(self, models: list[int]) -> "Bootstrap":
        return Bootstrap(self.estimates[models], self.replicates[models], self.effective_groups)

    def covariance(self) -> Floats:
        """Return the covariance of the models' Fisher z, corrected for few groups."""
        z = fisher_z(self.replicates)
        deviations = z - z.mean(axis=1, keepdims=True)
        spread: Floats = deviations @ deviations.T / (z.shape[1] - 1)
        return spread * self.effective_groups / self.degrees_of_freedom

    def interval(self, level: float = 0.95) -> tuple[Floats, Floats]:
        quantile = stdtrit(self.degrees_of_freedom, (1 + level) / 2)
        margin = quantile * np.sqrt(self.covariance().diagonal())
        centre = fisher_z(self.estimates)
        return (
            np.minimum(np.tanh(centre - margin), self.estimates),
            np.maximum(np.tanh(centre + margin), self.estimates),
        )


def bootstrap(
    scores: Floats,
    ratings: Floats,
    groups: Integers,
    method: Correlation = Correlation.SPEARMAN,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Bootstrap:
    """Return the correlations over resamples of the groups, which are taken as independent.

    A model's resamples depend on the groups and the seed alone, not on the models beside it.
    """
    names, members = np.unique(groups, return_inverse=True)
    draws = draw_counts(len(names), resamples, max(_BLOCK_CELLS // len(groups), 100), seed)
    # A resample in which a model gives every pair the same score shows no association.
    replicates = np.nan_to_num(weighted_correlations(scores, ratings, members, draws, method))
    return Bootstrap(correlations(scores, ratings, method), replicates, effective_groups(groups))


def bootstrap_scored(
    scores: Floats,
    ratings: Floats,
    groups: Integers,
    sets: Sequence[tuple[int, ...]],
    method: Correlation = Correlation.SPEARMAN,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> list[Bootstrap]:
    """Return a bootstrap for each set of rows, over the items that all its rows score."""
    scored = np.isfinite(scores)
    masks = [scored[list(rows)].all(axis=0).tobytes() for rows in sets]
    needed: dict[bytes, set[int]] = {}
    for mask, rows in zip(masks, sets, strict=True):
        needed.setdefault(mask, set()).update(rows)
    results = {}
    for mask, members in needed.items():
        kept, order = np.frombuffer(mask, bool), sorted(members)
        if kept.sum() < FEWEST_ITEMS:
            result = Bootstrap(np.full(len(order), np.nan), np.zeros((len(order), 2)), 0.0)
        else:
            own = scores[order][:, kept]
            result = bootstrap(own, ratings[kept], groups[kept], method, resamples, seed)
        results[mask] = order, result
    return [
        results[mask][1].only([results[mask][0].index(row) for row in rows])
        for mask, rows in zip(masks, sets, strict=True)
    ]


def draw_counts(groups: int, resamples: int, block: int, seed: int) -> Iterator[Counts]:
    """Yield blocks of groups × resamples: how often each group was drawn.

    Counts that are shuffled among the groups are as likely a draw as they were, and cost far less.
    With many groups they are nearly independent of it too, so one block then serves for several.
    """
    random = np.random.default_rng(seed)
    counts: Counts = np.empty(0, np.int32)
    for number, done in enumerate(range(0, resamples, block)):
        width = min(block, resamples - done)
        if groups >= _MANY_GROUPS and number % _SHUFFLES:
            yield counts[:, :width].take(random.permutation(groups), axis=0)
            continue
        cells = random.integers(groups, size=(groups, width))
        cells *= width
        cells += np.arange(width)
        counts = np.zeros(cells.shape, np.int32)
        np.add.at(counts.ravel(), cells.ravel(), np.int32(1))
        yield counts


def effective_groups(groups: Integers) -> float:
    """Return the number of equal groups that these are worth."""
    sizes = np.unique(groups, return_counts=True)[1]
    return float(sizes.sum() ** 2 / (sizes**2).sum())


def fisher_z(values: Floats) -> Floats:
    """Return Fisher's z, kept finite for a correlation of 1."""
    return np.arctanh(np.clip(values, -_NEARLY_ONE, _NEARLY_ONE))
