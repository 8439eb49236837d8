import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.base import clone

import gossan
from tests.making import ELEMENTS, samples


def drilled(holes, seed, prefix="H"):
    """Only Ti marks the logged contacts. Ca and Mg take larger steps that nobody logs."""
    rng, tables = np.random.default_rng(seed), []
    for number in range(holes):
        is_dyke, is_altered = (np.cumsum(rng.random(60) < 0.1) % 2 == 1 for _ in range(2))
        grades = rng.lognormal(0, 0.05, (60, 5))
        grades[is_dyke, 4] *= 1.5
        grades[is_altered] *= [1, 8, 1, 0.2, 1]
        table = samples(f"{prefix}{number}", **dict(zip(ELEMENTS, grades.T, strict=True)))
        tables.append(table.assign(rock=np.where(is_dyke, "Dyke", "Host")))
    return pd.concat(tables, ignore_index=True)


def share_of_contacts_hit(boundaries, table):
    is_contact = (table["rock"] != table["rock"].shift()) & (table["from"] > 0)
    contacts = set(zip(table["hole"][is_contact], table["from"][is_contact], strict=True))
    strongest = boundaries.nlargest(len(contacts), "strength")
    found = set(zip(strongest["hole"], strongest["depth"], strict=True))
    return len(contacts & found) / len(contacts)


@pytest.fixture(scope="module")
def logged():
    return drilled(20, 0)


@pytest.fixture(scope="module")
def model(logged):
    return gossan.DataMosaic(guided=True).fit(logged, "rock")


def test_it_learns_which_changes_are_contacts(model, logged):
    new = drilled(10, 1, "N")
    unlogged = new.drop(columns="rock")
    unguided = gossan.DataMosaic().fit(logged).apply(unlogged)
    assert share_of_contacts_hit(model.apply(unlogged).boundaries, new) > 0.95
    assert share_of_contacts_hit(unguided.boundaries, new) < 0.7
    assert (model.predict(unlogged) == new["rock"]).mean() > 0.98


def test_its_scales_nest(model):
    logs = [model.pseudologs(scale) for scale in (0, 0.5, 1)]
    fine, middle, coarse = (set(zip(log["hole"], log["from"], strict=True)) for log in logs)
    assert coarse < middle < fine


def test_where_the_samples_were_cut_tells_it_nothing(model):
    new = drilled(5, 2, "N")
    is_contact = new["rock"] != new["rock"].shift()
    recut = new.assign(to=np.where(is_contact, 0.3, 1.0))
    recut["to"] = recut.groupby("hole")["to"].cumsum()
    recut["from"] = recut.groupby("hole")["to"].shift(fill_value=0)
    even, uneven = (model.apply(table).boundaries.drop(columns="depth") for table in (new, recut))
    assert_frame_equal(even, uneven)


def test_a_fitted_hole_is_predicted_without_its_own_log(model, logged):
    relogged = logged.copy()
    relogged.loc[logged["hole"] == "H3", "rock"] = np.tile(["Dyke", "Host"], 30)
    other = clone(model).fit(relogged, "rock")
    before, after = (one.boundaries_.query("hole == 'H3'") for one in (model, other))
    assert before["strength"].tolist() == pytest.approx(after["strength"].tolist())


def test_unlogged_holes_of_the_fit_get_logs_and_codes_come_back_as_given(logged):
    codes = logged["rock"].map({"Dyke": 7, "Host": 30}).astype("Int64")
    table = logged.assign(unit=codes.mask(logged["hole"] == "H0")).drop(columns="rock")
    model = gossan.DataMosaic(guided=True).fit(table, "unit")
    assert sorted(model.classes_) == [7, 30]
    assert "H0" not in model.folds_.index
    assert (model.predict(table) == codes)[:60].mean() > 0.95


def test_without_a_guide_the_log_changes_nothing(logged):
    plain = gossan.DataMosaic().fit(logged.drop(columns="rock"))
    assert_frame_equal(gossan.DataMosaic().fit(logged, "rock").pseudologs(0), plain.pseudologs(0))


def test_what_cannot_guide_is_refused(logged):
    with pytest.raises(gossan.SettingsError, match="learns from labels"):
        gossan.DataMosaic(guided=True).fit(logged)
    with pytest.raises(gossan.SettingsError, match="leave out --classes"):
        gossan.DataMosaic(guided=True, classes=3).fit(logged, "rock")
    with pytest.raises(gossan.InputError, match="Only 2 hole"):
        gossan.DataMosaic(guided=True).fit(logged[:120], "rock")
    with pytest.raises(gossan.InputError, match="only one class"):
        gossan.DataMosaic(guided=True).fit(logged.assign(rock="Host"), "rock")


def test_a_column_that_restates_the_rock_is_left_out(logged):
    table = logged.assign(hardness=(logged["rock"] == "Dyke") * 3.0)
    model = gossan.DataMosaic(["Al", "Ti", "hardness"], guided=True).fit(table, "rock")
    assert model.variables_ == ["Al", "Ti"]
    assert "give the answer away" in model.left_out_["hardness"]
