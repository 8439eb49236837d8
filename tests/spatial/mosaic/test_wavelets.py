import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from benchmarks import literal
from gossan.spatial.mosaic import wavelets
from gossan.spatial.mosaic.sampled_runs import SampledRuns


def regular(count):
    top = np.arange(count, dtype=float)
    return SampledRuns.of(pd.Index(["H"]), np.zeros(count, np.intp), top, top + 1)


def bedded(count, seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=count)[np.cumsum(rng.random(count) < 0.05)] + rng.normal(0, 0.2, count)


def test_coefficients_equal_those_of_the_padded_fourier_transform():
    signal = bedded(256, 0)
    scales, expected, _ = literal.transforms(signal, 1.0)
    series = list(wavelets.resample(regular(256), signal[:, None], None))
    ours = list(wavelets.transform(series, halving=False))
    assert_allclose([scale[0] for scale, _ in ours], scales)
    assert_allclose([level[0] for _, level in ours], expected, atol=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_zero_paths_are_those_that_contouring_finds(seed):
    signal = bedded(300, seed)
    ours = wavelets.zero_paths(regular(300), signal[:, None], None)
    depth, strength, polarity = literal.boundaries(signal).T
    nearest = np.abs(ours["depth"].to_numpy()[:, None] - depth).argmin(axis=1)
    assert np.abs(ours["depth"] - depth[nearest]).quantile(0.95) < 0.25
    # Contours of weak ripples wander on to the flanks of real steps, so only those are compared.
    strong = ours["coefficient"] > ours["coefficient"].quantile(0.8)
    assert (ours["polarity"] == polarity[nearest])[strong].all()
    assert np.abs(ours["coefficient"] / strength[nearest] - 1)[strong].quantile(0.75) < 0.03
    assert ours["coefficient"].max() == pytest.approx(strength.max(), rel=0.02)


def test_an_even_ramp_has_one_boundary_in_its_middle():
    signal = np.interp(np.arange(200) + 0.5, [60, 140], [0, 1])
    paths = wavelets.zero_paths(regular(200), signal[:, None], None)
    assert paths["depth"].tolist() == pytest.approx([100], abs=0.6)


def test_coincident_boundaries_combine_in_quadrature_at_the_strongest():
    paths = pd.DataFrame(
        {"signal": [0, 1, 1], "run": 0, "depth": [10.0, 10.8, 30.0], "polarity": [1, -1, 1]}
    )
    combined = wavelets.combine(regular(50), paths, np.array([0.3, 0.4, 0.2]), 2)
    assert combined.depth.tolist() == [10.8, 30]
    assert_allclose(combined.strength, [0.5, 0.2])
    assert_allclose(combined.change, [[0.3, -0.4], [0, 0.2]])
