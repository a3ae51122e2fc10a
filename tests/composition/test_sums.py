import numpy as np
import pytest
from scipy.sparse import random_array

from core.composition.sums import class_products, class_sums


@pytest.mark.parametrize("scaled", [False, True])
@pytest.mark.parametrize("count", [20, 2_500], ids=["one by one", "compiled"])
def test_the_sums_are_those_of_dense_matrices(count, scaled):
    random = np.random.default_rng(count)
    classes, static, at = (
        random_array(shape, density=0.05, format="csr", rng=random)
        for shape in ((count, 30), (30, 600), (50, 600))
    )
    class_of, row_of = random.integers(count, size=400), random.integers(50, size=400)
    sums = classes.toarray() @ static.toarray()
    assert not sums.any(axis=1).all(), "an empty class is among them"
    lengths = np.where(scaled & sums.any(axis=1), np.linalg.norm(sums, axis=1), 1.0)
    asked = (sums / lengths[:, None])[class_of]

    cells = class_sums(classes, static, at, class_of, row_of, scaled=scaled)

    np.testing.assert_allclose(cells, (np.eye(50)[row_of].T @ asked)[at.nonzero()])
    if scaled:
        products, divisors = class_products(classes, static, at, class_of, row_of)
        np.testing.assert_allclose(divisors, lengths)
        np.testing.assert_allclose(products, (asked * at.toarray()[row_of]).sum(axis=1))


def test_more_classes_than_two_bytes_can_number():
    count = 2**16 + 5
    random = np.random.default_rng(0)
    classes, static = (
        random_array(shape, density=0.5, format="csr", rng=random) for shape in ((count, 4), (4, 9))
    )
    _, lengths = class_products(classes, static, static, np.array([0]), np.array([0]))
    expected = np.linalg.norm(classes.toarray() @ static.toarray(), axis=1)
    np.testing.assert_allclose(lengths, np.where(expected > 0, expected, 1.0))
