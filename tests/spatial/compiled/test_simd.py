import numba
import numpy as np
from numpy.testing import assert_allclose

from gossan.spatial.compiled import simd


@numba.njit
def through(function, values):
    results = np.empty_like(values)
    for at in range(0, len(values), simd.WIDTH):
        simd.store(results, at, function(simd.load(values, at)))
    return results


def test_the_polynomial_exponential_is_the_exact_one():
    x = -np.append(0, np.geomspace(1e-12, 79.9, 80_000 - 1))
    assert_allclose(through(simd.exp, x), np.exp(x), rtol=2e-14, atol=0)
    assert through(simd.exp, np.full(8, -1e300)).max() < 1e-34


def test_the_polynomial_cosine_is_the_exact_one():
    turns = np.linspace(-300, 300, 800_000)
    assert_allclose(through(simd.cos_turns, turns), np.cos(2 * np.pi * turns), atol=1e-9, rtol=0)
