import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import gossan
from gossan.synthetic.deposit import LAYER_DIP


@pytest.fixture(scope="module")
def deposit():
    return gossan.layered_intrusion(18)


def test_a_seed_decides_the_deposit(deposit):
    assert_frame_equal(gossan.layered_intrusion(18).assay, deposit.assay)
    assert not gossan.layered_intrusion(18, seed=1).collar.equals(deposit.collar)


def test_the_tables_are_clean_and_desurvey_to_the_truth(deposit):
    holes = gossan.read_holes(deposit.tables)
    assert holes.findings.count("error") == holes.findings.count("warning") == 0
    assert_frame_equal(holes.desurvey()[["x", "y", "z"]], deposit.true_assays[["x", "y", "z"]])


def test_it_has_what_makes_real_data_hard(deposit):
    assert deposit.assay["K_pct"].str.startswith("<").any()
    assert deposit.assay["Au_ppm"].isna().mean() > 0.5
    assert (deposit.true_assays["purity"] < 0.8).sum() > 20
    assert (deposit.assay["to"] - deposit.assay["from"]).round(1).nunique() > 5
    assert (deposit.survey.groupby("hole")["dip"].nunique() > 3).all()


def test_the_layers_dip_east(deposit):
    roof = deposit.true_rock.query("rock == 'Websterite'").drop_duplicates("hole")
    traces = gossan.read_holes(deposit.tables).traces()
    x, _, z = traces.locate(roof["hole"], roof["from"].to_numpy()).T
    assert np.degrees(np.arctan(-np.polyfit(x, z, 1)[0])) == pytest.approx(LAYER_DIP, abs=6)
