import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import KDTree

import gossan
from gossan.spatial.maps.gridding import SurveyMask
from gossan.spatial.maps.spectra import Spectrum

CELL = 50.0
SOUTH, EAST = CELL * (np.indices((240, 300)) + 0.5)


def survey(xy, values=1.0, **extras):
    table = pd.DataFrame(xy, columns=["x", "y"]).assign(Cu_ppm=values)
    return gossan.read_survey(table, crs="local", **extras)


@pytest.mark.parametrize("angle", [0, 30, 90])
@pytest.mark.parametrize(
    ("band", "wavelength", "amplitude"),
    [
        ((800, None), 800, 0.5**0.5),
        ((800, None), 400, 17**-0.5),
        ((None, 800), 800, 0.5**0.5),
        ((None, 800), 1600, 17**-0.5),
        ((200, 3200), 800, 256 / 257),
    ],
)
def test_a_wave_keeps_butterworths_amplitude_whichever_way_it_runs(
    band, wavelength, amplitude, angle
):
    along = EAST * np.cos(np.radians(angle)) + SOUTH * np.sin(np.radians(angle))
    wave = np.sin(2 * np.pi * along / wavelength).astype(np.float32)
    filtered = gossan.Butterworth(*band).filtered(wave, CELL)
    assert_allclose(filtered[80:-80, 80:-80], amplitude * wave[80:-80, 80:-80], atol=0.01)


def test_nothing_wraps_round_and_a_masks_edge_is_no_step():
    raster = np.where(EAST < 500, 100, 7).astype(np.float32)
    raster[np.hypot(EAST - 9000, SOUTH - 6000) < 2500] = np.nan
    low = gossan.Butterworth(1000).filtered(raster, CELL)
    assert_allclose(low[:, 100:], raster[:, 100:], atol=0.01)
    assert_allclose(
        gossan.Butterworth(None, 1000).filtered(raster * 0 + 7, CELL), raster * 0, atol=1e-3
    )


def test_the_spectrum_peaks_at_the_wave_and_sums_to_the_variance():
    wave = 3 * np.sin(2 * np.pi * (EAST / 1000 - SOUTH / 750))
    spectrum = Spectrum.of(wave, CELL)
    row, column = np.unravel_index(spectrum.power.argmax(), wave.shape)
    assert spectrum.north[row] / spectrum.east[column] == pytest.approx(1000 / 750)
    assert spectrum.power.sum() == pytest.approx(4.5)
    rings = spectrum.radial()
    assert rings["wavelength"][rings["power"].idxmax()] == pytest.approx(600, rel=0.07)


def test_gridding_is_inverse_distance_near_the_samples_and_blank_beyond():
    random = np.random.default_rng(0)
    xy = np.vstack([random.uniform(0, 1000, (150, 2)), random.uniform(3000, 4000, (150, 2))]).round(
        3
    )
    values, ground = random.random(300), SurveyMask.of(survey(xy), 20, 90)
    distance, nearest = KDTree(xy).query(ground.lattice.centres(np.arange(ground.mask.size)), 12)
    expected = np.average(values[nearest], 1, distance**-2)
    expected[distance[:, 0] > 90] = np.nan
    assert_allclose(ground.interpolated(xy, values, "idw").ravel(), expected, rtol=1e-5)
    assert (np.isnan(ground.interpolated(xy, values, "kriging")) == ~ground.mask).all()


def test_a_detailed_follow_up_does_not_set_the_spacing():
    regional = 1000.0 * np.indices((20, 20)).reshape(2, -1).T + 500
    ground = SurveyMask.of(
        survey(np.vstack([regional, 4700 + regional / 40, 9700 + regional / 40])), None, None
    )
    assert (ground.spacing, ground.lattice.cell, ground.reach) == (1000, 250, 1500)


def test_too_many_cells_are_refused():
    with pytest.raises(gossan.SettingsError, match="larger --cell"):
        SurveyMask.of(survey(np.random.default_rng(0).uniform(0, 1e4, (50, 2))), 0.001, None)
