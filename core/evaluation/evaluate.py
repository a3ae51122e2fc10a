"""Scoring and comparing in one step."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from ..datasets.records import Dataset
from ..runtime.errors import InputError
from ..runtime.progress import Progress, silent
from ..stats.correlation import Method
from ..stats.resampling import RESAMPLES
from .comparison import compare, require_ratings
from .model import Options
from .results import Comparison, Settings
from .scoring import Scorer, own_spaces
from .tables import left_out_lines, results_table
from .verdict import headline


def evaluate(
    dataset: Dataset,
    models: str | Sequence[str],
    *,
    mix: bool = False,
    method: str = "spearman",
    common: bool = False,
    sweep: bool = False,
    acceptability: bool = False,
    parser: str = "",
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> pd.DataFrame:
    """Each model's correlations with the mean rating, a row for each variant.

    `models` are SPECs such as `dep:en-wiki`, and the other arguments are the options of
    `parella evaluate`. The main columns are `model`, `variant`, `rho`, `low`, `high` and
    `coverage`. `.attrs` holds the `headline`, the `notices` and the variants `left_out`.
    """
    if method not in list(Method):
        raise InputError(f"“{method}” is not a correlation.", f"Use one of {', '.join(Method)}.")
    comparison = score_and_compare(
        dataset,
        [models] if isinstance(models, str) else models,
        Options(sweep=sweep, acceptability=acceptability, parser=parser),
        Settings(Method(method), common, mix, resamples=resamples, seed=seed),
    )
    table = results_table(comparison, (*comparison.rows, *comparison.layers))
    table.attrs = {
        "headline": headline(comparison),
        "notices": comparison.notices,
        "left_out": left_out_lines(comparison),
    }
    return table


def score_and_compare(
    dataset: Dataset,
    specs: Sequence[str],
    options: Options,
    settings: Settings,
    progress: Progress = silent,
) -> Comparison:
    dataset.require_sentences()
    require_ratings(dataset)
    scorer = Scorer(dataset, own_spaces(specs))
    scored = scorer.score_all(specs, replace(options, parts=settings.mix), progress)
    progress(1.0, "Resampling")
    return compare(scorer.analysed, scored, settings)
