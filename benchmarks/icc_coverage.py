"""How often the 95% intervals hold the true value, in simulated studies."""

import argparse
from collections import Counter

import numpy as np
import pandas as pd

from benchmarks import crowds
from benchmarks.harness import heading, report
from core.stats.alpha import alphas
from core.stats.coefficient import Coefficient
from core.stats.icc import intraclass
from core.stats.ratings import Ratings
from core.stats.reml import Variances

USUAL = Variances(2.0, 0.3, 1.0)


def holds(found: Coefficient, true: float) -> bool:
    """An interval that could not be computed counts as a miss."""
    return found.low is not None and found.high is not None and found.low <= true <= found.high


def coverage(
    design: pd.DataFrame, latent: Variances, runs: int, *, seven_points: bool = False
) -> dict[str, float]:
    """For ICC(A,1), ICC(C,1), and interval α, whose true value is ICC(A,1)'s."""
    generator = np.random.default_rng(1)
    true = on_seven_points(latent) if seven_points else latent
    held: Counter[str] = Counter()
    for _ in range(runs):
        table = crowds.rated(design, latent, generator)
        ratings = Ratings.of(crowds.on_seven_points(table) if seven_points else table)
        forms = intraclass(ratings).forms
        held["A,1"] += holds(forms["A,1"], true.absolute)
        held["C,1"] += holds(forms["C,1"], true.consistency)
        if seven_points:
            held["α"] += holds(alphas(ratings)["interval"], true.absolute)
    return {name: count / runs for name, count in held.items()}


def on_seven_points(latent: Variances) -> Variances:
    """The variances after rounding: covariances of ratings that share an item, or a rater."""
    spreads = np.sqrt([latent.item, latent.rater, latent.residual])[:, None]
    first, second = np.random.default_rng(2).normal(0, spreads, (2, 3, 2_000_000))
    sums = first.sum(0), first[0] + second[1:].sum(0), first[1] + second[0] + second[2]
    total, item, rater = np.cov(np.clip(np.round(4 + np.array(sums)), 1, 7))[0].tolist()
    return Variances(item, rater, total - item - rater)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=600, help="simulated studies of each design")
    runs = parser.parse_args().runs
    generator = np.random.default_rng(0)
    crowd, few = crowds.crowd(100, 40, 4, generator), crowds.crowd(192, 3, 2, generator)
    square, uneven = crowds.lists(4, 24, 6), crowds.uneven(120, 40, generator)
    cases = [
        ("crowd: 100 items, 4 of 40 raters each", crowd, USUAL, False),
        ("  on a 1–7 scale", crowd, USUAL, True),
        ("  low agreement", crowd, Variances(0.2, 0.3, 1), False),
        ("  high agreement", crowd, Variances(9, 0.2, 0.5), False),
        ("  raters without bias", crowd, Variances(2, 0, 1), False),
        ("4 unconnected lists of 24 items and 6 raters", square, USUAL, False),
        ("  on a 1–7 scale", square, USUAL, True),
        ("uneven: 120 items, 1 to 6 of 40 raters", uneven, USUAL, False),
        ("small: 15 items, 3 of 6 raters each", crowds.crowd(15, 6, 3, generator), USUAL, False),
        ("192 items, 2 of 3 raters each", few, Variances(2.7, 0.18, 1.2), False),
        ("  raters who differ much", few, Variances(2, 1, 1), False),
        ("  the same, complete (pingouin)", crowds.lists(1, 192, 3), Variances(2, 1, 1), False),
    ]
    error = 2 * (0.95 * 0.05 / runs) ** 0.5
    heading(f"Coverage of 95% intervals, {runs:,} studies each, so ±{error:.1%}")
    for name, design, latent, seven_points in cases:
        found = coverage(design, latent, runs, seven_points=seven_points)
        measured = "  ".join(f"{form} {share:.1%}" for form, share in found.items())
        report(name, measured, "A,1: 92% or more", found["A,1"] >= 0.92)


if __name__ == "__main__":
    main()
