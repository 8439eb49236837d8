"""One project, written with any headers, units and layout, or with one row corrupted."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import gossan

CRS = "EPSG:28351"

NAMES = {
    "hole": ["hole", "DRILLHOLE_NUMBER", "DDH_No", "Site_Code", "COD_SONDAJE", "Drill ID"],
    "z": ["RL", "Elevation", "Collar_RL"],
    "azimuth": ["Azimuth", "Orig_Azi", "MGA_Azimuth"],
    "dip": ["Dip", "Orig_Dip"],
}
PAIRS = [("x", "y"), ("X_MGA", "Y_MGA"), ("MGA94_51_Easting", "MGA94_51_Northing")]
ENDS = [("from", "to"), ("DH_DEPTH_FROM", "DH_DEPTH_TO"), ("mFrom", "mTo")]


def project(rng):
    names = [f"H{n}" for n in range(9)]
    x, y = 420_000 + 50 * (np.arange(9) % 3), 6_780_000 + 50 * (np.arange(9) // 3)
    collar = pd.DataFrame({"hole": names, "x": x, "y": y, "z": rng.uniform(295, 305, 9).round(1)})
    survey = pd.DataFrame({"hole": names, "depth": 0.0, "azimuth": rng.uniform(10, 350, 9)})
    top = np.tile(np.arange(0, 60, 2.0), 9)
    assay = pd.DataFrame({"hole": np.repeat(names, 30), "from": top, "to": top + 2})
    assay["Au_ppb"] = rng.lognormal(3, 1, len(top)).round().clip(5)
    assay["Cu_ppm"] = rng.lognormal(6, 1, len(top)).round(1)
    return collar.assign(end=60.0), survey.assign(dip=rng.uniform(-85, -50, 9)), assay


def rewritten(rng, collar, survey, assay):
    def pick(options):
        return options[rng.integers(len(options))]

    def shuffled(table, headers):
        table = table.rename(columns={"hole": pick(NAMES["hole"])} | headers)
        return table.sample(frac=1, random_state=rng).sample(frac=1, axis=1, random_state=rng)

    names = {role: pick(options) for role, options in NAMES.items() if role != "hole"}
    names |= dict(zip(("x", "y", "from", "to"), pick(PAIRS) + pick(ENDS), strict=True))
    if rng.random() < 0.5:
        collar = collar.assign(Local_East=collar["y"] % 1000, Local_North=collar["x"] % 1000)
        survey = survey.assign(Local_Azimuth=survey["azimuth"] - 40)
    in_feet = rng.random(len(collar)) < pick([0, 0.5, 1])
    collar = collar.assign(z=collar["z"].mask(in_feet, collar["z"] / 0.3048))
    collar[names["z"] + "_UOM"] = np.where(in_feet, "Feet", "m")
    unit, per_degree = pick([("", 1), ("_rad", np.pi / 180), (" (gon)", 1 / 0.9)])
    survey = survey.copy()
    for angle in ("azimuth", "dip"):
        names[angle] += unit
    survey[survey.columns[2:]] *= per_degree
    survey = survey.rename(columns={"Local_Azimuth": "Local_Azimuth" + unit})
    survey["dip"] *= pick([1, -1])

    marks = np.where(assay["Au_ppb"] == 5, "<", "")
    layout = pick(["in the cell", "in a column", "long"])
    if layout == "in the cell":
        assay = assay.assign(Au_ppb=marks + assay["Au_ppb"].astype("str"))
    elif layout == "in a column":
        assay = assay.assign(**{pick(["Au_qual", "Au_Flag"]): marks})
    else:
        place = assay[["hole", "from", "to"]]
        gold = place.assign(Element="Au", Value=assay["Au_ppb"], Unit="ppb", Qualifier=marks)
        copper = place.assign(Element="Cu", Value=assay["Cu_ppm"], Unit="mg/kg", Qualifier="")
        assay = pd.concat([gold, copper])
    tables = {"collar": collar, "survey": survey, "assay": assay}
    return {name: shuffled(table, names) for name, table in tables.items()}


@pytest.mark.parametrize("seed", range(25))
def test_any_headers_units_and_layout_read_the_same(tmp_path, seed):
    rng = np.random.default_rng(seed)
    collar, survey, assay = project(rng)
    for name, table in rewritten(rng, collar, survey, assay).items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    read = gossan.read_holes(tmp_path, crs=CRS).desurvey()

    at = assay.merge(collar).merge(survey)
    depth, azimuth, dip = at["from"] + 1, np.radians(at["azimuth"]), np.radians(at["dip"])
    expected = [
        at["x"] + depth * np.cos(dip) * np.sin(azimuth),
        at["y"] + depth * np.cos(dip) * np.cos(azimuth),
        at["z"] + depth * np.sin(dip),
        at["Au_ppb"].replace(5, 2.5),
        at["Cu_ppm"],
    ]
    assert_allclose(read[[*"xyz", "Au_ppb", "Cu_ppm"]].T, expected, rtol=0, atol=1e-5)


CORRUPTIONS = [
    ("assay", "to", 99999), ("assay", "to", 600), ("assay", "to", "see log"), ("assay", "from", -2),
    ("assay", "Cu_ppm", "1e30"), ("assay", "Cu_ppm", -57720.3), ("assay", "Cu_ppm", "#REF!"),
    ("assay", "Cu_ppm", 3e7), ("collar", "end", 9999), ("collar", "end", 600),
    ("collar", "z", 3010), ("collar", "z", 0), ("collar", "x", ""), ("survey", "dip", -600),
]  # fmt: skip


@pytest.mark.parametrize("with_ends", [True, False])
@pytest.mark.parametrize(("table", "column", "cell"), CORRUPTIONS)
def test_one_corrupted_row_changes_no_other_and_adds_no_ground(table, column, cell, with_ends):
    rng = np.random.default_rng(CORRUPTIONS.index((table, column, cell)))
    tables = dict(zip(("collar", "survey", "assay"), project(rng), strict=True))
    if not with_ends:
        tables["collar"]["end"] = np.nan
    clean = gossan.read_holes(tables)
    row = pick = rng.integers(len(tables[table]))
    if column == "to" and not with_ends:
        row = pick // 30 * 30 + 29
    harmed = tables[table].loc[[row], ["hole", "from"] if table == "assay" else ["hole"]]
    tables[table] = tables[table].astype({column: object})
    tables[table].loc[row, column] = cell
    read = gossan.read_holes(tables)

    def others(one):
        samples = one.desurvey().merge(harmed, "left", indicator=True)
        return samples[samples.pop("_merge") == "left_only"].reset_index(drop=True)

    assert_frame_equal(others(read), others(clean))
    assert len(read.findings) > len(clean.findings)
    assert read.ends.max() == 60 and read.collars["z"].between(290, 310).all()


def test_a_mistyped_sample_position_is_placed_by_its_neighbours():
    top = np.arange(6.0)
    table = pd.DataFrame({"hole": "A", "from": top, "to": top + 1, "x": 5.0, "y": 9.0, "z": -top})
    read = gossan.read_holes(table.assign(Cu=1, z=table["z"].replace(-3, -3000)))
    assert read.desurvey()["z"].tolist() == (-top).tolist()


def test_deep_and_partly_assayed_holes_are_no_strays():
    collar, survey, assay = project(np.random.default_rng(0))
    collar["end"] = [60] * 6 + [900, 950, 1000]
    collar.loc[8, "z"] = 1200
    read = gossan.read_holes({"collar": collar, "survey": survey, "assay": assay})
    assert read.findings.count("error") == 0 and read.ends.max() == 1000


def test_a_long_first_sample_and_a_deepened_hole_are_no_strays():
    collar, survey, assay = project(np.random.default_rng(0))
    assay = assay.drop(range(1, 24))
    assay.loc[0, "to"] = 48
    log = pd.DataFrame({"hole": "H1", "from": [0, 60], "to": [60, 130], "rock": ["GR", "BAS"]})
    read = gossan.read_holes({"collar": collar, "survey": survey, "assay": assay, "log": log})
    assert len(read.assays) == len(assay) and len(read.tables["log"]) == 2
