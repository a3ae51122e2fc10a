import numpy as np
import pytest
from scipy import stats

from core.stats.correlation import Correlation, correlation, correlations, weighted_correlations

SCIPY = {
    Correlation.SPEARMAN: stats.spearmanr,
    Correlation.PEARSON: stats.pearsonr,
    Correlation.KENDALL: stats.kendalltau,
}


@pytest.mark.parametrize("method", Correlation)
@pytest.mark.parametrize("levels", [2, 7, 10_000])
@pytest.mark.parametrize("items", [40, 300], ids=["by signs", "by running sums"])
def test_weights_give_what_scipy_gives_on_the_repeated_items(method, levels, items):
    random = np.random.default_rng(levels)
    scores = random.integers(levels, size=(3, items)) / levels
    ratings = random.integers(levels, size=items).astype(float)
    groups = np.unique(random.integers(items // 2, size=items), return_inverse=True)[1]
    blocks = [random.integers(4, size=(groups.max() + 1, width)) for width in (3, 2)]
    repeats = np.hstack(blocks)[groups].T
    expected = [
        [SCIPY[method](row.repeat(times), ratings.repeat(times))[0] for times in repeats]
        for row in scores
    ]
    weights = [block.astype(np.int32) for block in blocks]
    result = weighted_correlations(scores, ratings, groups, weights, method)
    np.testing.assert_allclose(result, expected, atol=1e-12)


@pytest.mark.parametrize("method", Correlation)
def test_a_constant_side_or_two_items_have_no_correlation(method):
    varied, constant = np.array([1.0, 3.0, 2.0]), np.full(3, 0.1)
    assert np.isnan(correlation(constant, varied, method))
    assert np.isnan(correlation(varied, constant, method))
    assert np.isnan(correlation(varied[:2], varied[:2], method))


@pytest.mark.parametrize("method", Correlation)
def test_a_resample_of_equal_scores_has_no_correlation(method):
    scores, groups = np.array([[0.1] * 10 + [0.3, 0.7]]), np.repeat([0, 1, 2], [3, 7, 2])
    drawn = np.array([[2, 1], [1, 1], [0, 1]], np.int32)
    result = weighted_correlations(scores, np.arange(12.0), groups, [drawn], method)
    assert np.isnan(result).tolist() == [[True, False]]


@pytest.mark.parametrize("method", Correlation)
def test_the_size_of_the_scores_does_not_matter(method):
    scores, ratings = np.array([1.0, 4.0, 2.0, 8.0]), np.array([1.0, 2.0, 3.0, 4.0])
    found = correlations(np.array([scores * 1e-200, scores * 1e200]), ratings, method)
    assert found == pytest.approx([SCIPY[method](scores, ratings)[0]] * 2)
