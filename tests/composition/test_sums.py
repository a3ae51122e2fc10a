import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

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


def test_common_and_rare_contexts_and_members():
    """The loops take long and short rows, and full and nearly empty sums, in different ways."""
    random = np.random.default_rng(0)
    falling = np.geomspace(1, 0.0005, 200)
    classes = random.random((2_500, 200)) * (random.random((2_500, 200)) < falling)
    static = random.random((200, 200)) * (random.random((200, 200)) < falling)
    static[:5, 30:] = 0
    class_of, row_of = np.arange(2_500), random.integers(200, size=2_500)
    sums = classes @ static
    asked = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    given = csr_array(classes), csr_array(static), csr_array(static), class_of, row_of

    cells, (products, _) = class_sums(*given, scaled=True), class_products(*given)

    np.testing.assert_allclose(cells, (np.eye(200)[row_of].T @ asked)[static.nonzero()])
    np.testing.assert_allclose(products, (asked * static[row_of]).sum(axis=1))


def test_more_classes_than_two_bytes_can_number():
    count = 2**16 + 5
    random = np.random.default_rng(0)
    classes, static = (
        random_array(shape, density=0.5, format="csr", rng=random) for shape in ((count, 4), (4, 9))
    )
    _, lengths = class_products(classes, static, static, np.array([0]), np.array([0]))
    expected = np.linalg.norm(classes.toarray() @ static.toarray(), axis=1)
    np.testing.assert_allclose(lengths, np.where(expected > 0, expected, 1.0))
