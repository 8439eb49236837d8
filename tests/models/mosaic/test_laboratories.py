import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gossan
from tests.making import ELEMENTS, beds

BIAS = np.array([0.3, 0.8, 1.0, 1.0, 0.2])


def drilled(holes, header="Lab", changes_at=20):
    """Rock A lies over B at 40 m. The second laboratory's weak digest reads low."""
    tables = []
    for number in range(holes):
        table = beds(("A", 40), ("B", 20), hole=f"H{number}", noise=0.03, seed=number)
        is_second = table["from"] >= changes_at
        table.loc[is_second, ELEMENTS] *= BIAS
        tables.append(table.assign(**{header: np.where(is_second, "Second", "First")}))
    return pd.concat(tables, ignore_index=True)


def depths(mosaic):
    return set(mosaic.boundaries.query("strength > 0.1")["depth"])


@pytest.mark.parametrize("holes", [1, 8])
@pytest.mark.parametrize("header", ["Lab", "DIGESTION", "Laboratorio"])
def test_a_change_of_laboratory_makes_no_contact(holes, header):
    table = drilled(holes, header)
    assert depths(gossan.DataMosaic(level=[]).fit(table).mosaic_) == {20, 40}
    assert depths(gossan.DataMosaic().fit(table).mosaic_) == {40}


def test_the_bias_is_measured_though_each_laboratory_had_other_rocks():
    offsets = gossan.DataMosaic().fit(drilled(8)).laboratories_.offsets
    assert_allclose(np.exp(offsets["SECOND"] - offsets["FIRST"]), BIAS, rtol=0.04)


def test_a_true_contact_at_the_change_survives_in_new_holes(tmp_path):
    registry = gossan.Registry(tmp_path)
    model = registry.load(registry.register(gossan.DataMosaic().fit(drilled(8)), "m"))
    assert depths(model.apply(drilled(1, changes_at=40))) == {40}
    assert depths(model.apply(drilled(1, changes_at=10))) == {40}
    whole_holes = (drilled(1, changes_at=depth) for depth in (0, 60))
    first, second = (model.predict(table, 0.1) for table in whole_holes)
    assert list(first) == list(second)


def test_a_laboratory_named_only_where_it_changes_is_carried_down():
    table = drilled(8)
    table["Lab"] = table["Lab"].where(table["from"].isin([0, 20]))
    assert depths(gossan.DataMosaic().fit(table).mosaic_) == {40}


def test_a_method_is_levelled_only_when_it_is_named():
    table = drilled(8, "Method")
    assert depths(gossan.DataMosaic().fit(table).mosaic_) == {20, 40}
    assert depths(gossan.DataMosaic(level=["method"]).fit(table).mosaic_) == {40}
    with pytest.raises(gossan.SettingsError, match="no column called 'Lab'"):
        gossan.DataMosaic(level=["Lab"]).fit(table)


def test_the_job_levels_by_a_column_of_the_assay_file(tmp_path):
    drilled(8).to_csv(tmp_path / "assay.csv", index=False)
    result = gossan.pseudolog(tmp_path / "assay.csv", out=tmp_path / "out")
    boundaries = pd.read_csv(result.folder / "boundaries.csv")
    assert set(boundaries.query("strength > 0.1")["depth"]) == {40}
    assert "Levelled by Lab: FIRST to SECOND. See --level." in result.summary["notes"]


@pytest.mark.parametrize("holes", [1, 8])
def test_a_digestion_that_was_chosen_by_the_rock_changes_nothing(holes):
    table = drilled(holes, changes_at=60).drop(columns="Lab")
    labelled = table.assign(Digestion=np.where(table["from"] < 40, "4 acid", "fusion"))
    plain, levelled = (gossan.DataMosaic().fit(one).pseudologs(0) for one in (table, labelled))
    assert levelled.equals(plain)
