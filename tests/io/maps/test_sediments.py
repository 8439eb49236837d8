import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

import gossan


def read(**assays):
    count = len(next(iter(assays.values())))
    places = {"x": 500_000 + 100.0 * np.arange(count), "y": 7e6}
    return gossan.read_survey(pd.DataFrame(places | assays), crs="EPSG:32640").samples


def test_a_zero_is_below_every_measured_result():
    assert_allclose(read(Cu_ppm=[0, 0.2, *np.linspace(40, 90, 300)])["Cu_ppm"][:2], [0.1, 0.2])


def test_a_zero_gives_way_to_a_result_in_another_column():
    samples = read(Au_ppm=[0, 0, 0.2, 0.3, 0.4], Au_ppb=["3", "<2", None, None, None])
    assert_allclose(samples["Au_ppm"], [0.003, 0.001, 0.2, 0.3, 0.4])
