"""The mixture of several models: a weighted sum of their parts, scored strictly out of fold.

Each part is standardised. The weights are non-negative and shrunk toward being equal, by a
penalty chosen on folds within the training folds.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
from scipy.optimize import nnls

from ..runtime.errors import InputError
from .model import Options, Scores, Variant

Floats = npt.NDArray[np.float64]
Groups = npt.NDArray[np.integer]

OPTIONS = Options(parts=True)
"""What the models must be asked for."""

FOLDS = 10
FEWEST_GROUPS = 4
FEWEST_PAIRS = 20
PENALTIES = (10.0, 3.0, 1.0, 0.3, 0.1, 0.01)
"""From nearly equal weights to nearly free ones."""

DESIGN_NOTE = "The mixture's parts were designed with gl-svo in view."


@dataclass(frozen=True)
class Part:
    spec: str
    name: str
    label: str
    weight: float
    """Rating points for one standard deviation of the part, averaged over the folds."""


@dataclass(frozen=True, eq=False)
class Mixture:
    values: Floats
    """Each pair's score, from a fit that saw no rating of its group."""
    base: float
    """The mean rating. It is the same for every pair, so it cannot change a correlation."""
    parts: tuple[Part, ...]
    shares: Floats
    """Pairs × parts, in rating points. A pair's shares and `base` add up to its score."""
    notices: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class _Fit:
    centre: Floats
    spread: Floats
    weights: Floats

    def shares(self, table: Floats) -> Floats:
        return _standardised(table, self.centre, self.spread) * self.weights


def mix(scores: Mapping[str, Scores], ratings: Floats, groups: Groups, seed: int = 0) -> Mixture:
    """`scores` by each model's spec; `ratings` and `groups` have one value for each pair."""
    chosen = [(spec, part) for spec in sorted(scores) for part in _parts_of(scores[spec])]
    _check(len(chosen), groups)
    table = np.column_stack([part.values for _, part in chosen])
    shares, weights = np.zeros_like(table), []
    for held_out in _folds(groups, seed):
        seen = ~held_out
        penalty = _best_penalty(table[seen], ratings[seen], groups[seen], seed)
        fit = _fit(table[seen], ratings[seen], penalty)
        shares[held_out] = fit.shares(table[held_out])
        weights.append(fit.weights)
    # Not each fold's own intercept: that is low where the held-out ratings are high.
    base = float(ratings.mean())
    parts = tuple(
        Part(spec, part.name, part.label, float(weight))
        for (spec, part), weight in zip(chosen, np.mean(weights, axis=0), strict=True)
    )
    how = (
        f"The mixture is scored out of fold: {len(weights)} folds that keep each of "
        f"{len(set(groups))} groups of pairs whole, with scaling, weights and penalty fitted "
        "without the held-out fold."
    )
    return Mixture(base + shares.sum(axis=1), base, parts, shares, (how, DESIGN_NOTE))


def _parts_of(scores: Scores) -> list[Variant]:
    """The parts that a model offers or, if it has none, its plain variants."""
    scored = [variant for variant in scores.variants if np.isfinite(variant.values).any()]
    plain = [variant for variant in scored if not (variant.point or variant.extra)]
    return [variant for variant in scored if variant.part] or plain


def _check(parts: int, groups: Groups) -> None:
    if not parts:
        raise InputError(
            "None of the models scores these pairs, so there is nothing to mix.",
            "Name a model in the pairs' language.",
        )
    if len(groups) < FEWEST_PAIRS or len(set(groups)) < FEWEST_GROUPS:
        raise InputError(
            f"A mixture cannot be tested on {len(groups)} rated pairs in {len(set(groups))} "
            "groups (pairs that share a verb or a sentence are one group).",
            f"It needs at least {FEWEST_PAIRS} pairs in {FEWEST_GROUPS} groups.",
        )


def _folds(groups: Groups, seed: int) -> Iterator[npt.NDArray[np.bool_]]:
    """Which pairs each fold holds out. Groups go, in random order, to the smallest fold."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    filled = np.zeros(min(FOLDS, len(sizes)), dtype=int)
    fold_of = np.zeros(len(sizes), dtype=int)
    for group in np.random.default_rng(seed).permutation(len(sizes)):
        fold_of[group] = filled.argmin()
        filled[fold_of[group]] += sizes[group]
    for fold in range(len(filled)):
        yield fold_of[group_of] == fold


def _best_penalty(table: Floats, ratings: Floats, groups: Groups, seed: int) -> float:
    errors = np.zeros(len(PENALTIES))
    for held_out in _folds(groups, seed):
        seen = ~held_out
        for index, penalty in enumerate(PENALTIES):
            shares = _fit(table[seen], ratings[seen], penalty).shares(table[held_out])
            predicted = ratings[seen].mean() + shares.sum(axis=1)
            errors[index] += np.sum((predicted - ratings[held_out]) ** 2)
    return PENALTIES[int(errors.argmin())]


def _fit(table: Floats, ratings: Floats, penalty: float) -> _Fit:
    """Minimise the mean squared error + penalty × Σ (weight − the best equal weight)²."""
    known = np.ma.masked_invalid(table)
    centre, spread = known.mean(axis=0).filled(0.0), known.std(axis=0).filled(0.0)
    parts, target = _standardised(table, centre, spread), ratings - ratings.mean()
    total, varies = parts.sum(axis=1), parts.any(axis=0)
    equal = max(total @ target / (total @ total), 0.0) if total.any() else 0.0
    pull = np.sqrt(penalty * len(ratings))
    weights, _ = nnls(
        np.vstack([parts, pull * np.eye(len(centre))]),
        np.concatenate([target, pull * equal * varies]),
    )
    return _Fit(centre, spread, weights)


def _standardised(table: Floats, centre: Floats, spread: Floats) -> Floats:
    """A part that cannot score a pair, or that never varies, has no share in its score."""
    usable = np.isfinite(table) & (spread > 1e-9)
    return np.where(usable, (table - centre) / np.maximum(spread, 1e-9), 0.0)
