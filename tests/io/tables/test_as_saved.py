"""One small project, saved and headed in many ways, always gives the same samples."""

import unicodedata
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gossan
from gossan import InputError
from tests.making import findings, holes, write

COLLAR = """hole,x,y,z,end
Peña1,512340.25,7004100.5,1412.5,1200
D2,512440.5,7004150.25,1415.125,1200
"""
SURVEY = """hole,depth,azimuth,dip
Peña1,0,85.5,-60.25
Peña1,900.5,88,-58
D2,0,270,-45.5
"""
ASSAY = """hole,from,to,Cu_ppm
Peña1,0,1.5,1204
Peña1,1.5,3,0.125
Peña1,3,4.5,7
D2,1000.5,1002,<0.5
D2,1002,1003,12.5
D2,1003,1004,3
"""
CLEAN = {"collar": COLLAR, "survey": SURVEY, "assay": ASSAY}


def samples(source, **options):
    read = gossan.read_holes(source, **options).desurvey()
    return read[["from", "to", *"xyz", read.columns[6]]].to_numpy(float)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return samples(write(tmp_path_factory.mktemp("clean"), **CLEAN))


def rows(text):
    return [line.split(",") for line in text.splitlines()]


def joined(table, between=","):
    return "".join(between.join(row) + "\n" for row in table)


def cells(change, between=","):
    return lambda text: joined(
        [rows(text)[0], *([*map(change, r)] for r in rows(text)[1:])], between
    )


def grouped(cell, thousands, mark):
    if not cell.replace(".", "").isdigit():
        return cell.replace(".", mark)
    whole, point, rest = cell.partition(".")
    return f"{int(whole):,}".replace(",", thousands) + (point and mark) + rest


def geo_eas(text):
    header, *body = rows(text)
    return f"A title, 2024\n{len(header)}\n" + "\n".join(header) + "\n" + joined(body, "  ")


def named_once(text):
    table = rows(text)
    if "from" not in table[0]:
        return text
    return joined(
        [[row[0] * (row[0] != table[at - 1][0]), *row[1:]] for at, row in enumerate(table)]
    )


FORMS = {
    "spaces and decimal commas": cells(lambda cell: cell.replace(".", ","), "  "),
    "points for thousands": cells(lambda cell: grouped(cell, ".", ","), ";"),
    "commas for thousands": cells(lambda cell: grouped(cell, ",", "."), "\t"),
    "spaces for thousands": cells(lambda cell: grouped(cell, "\xa0", ","), ";"),
    "brackets": cells(lambda cell: f"({cell[1:]})" if cell[0] == "-" else cell),
    "trailing minus": cells(lambda cell: f"{cell[1:]}-" if cell[0] == "-" else cell),
    "kept as text": cells(lambda cell: f'="{cell}"'),
    "sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "comments": lambda text: "# Exported by hole, from, to\n# 2024\n" + text,
    "old Mac": lambda text: text.replace("\n", "\r"),
    "joined with marks": lambda text: text + "\ufeff" + text.partition("\n")[0] + "\n",
    "total": lambda text: text + "Total,9,99,999\n",
    "GSLIB": geo_eas,
    "hole named once": named_once,
    "decomposed accents": lambda text: (
        unicodedata.normalize("NFD", text) if "dip" in text else text
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(tmp_path, clean, form):
    folder = write(tmp_path, **{name: FORMS[form](text) for name, text in CLEAN.items()})
    assert_allclose(samples(folder), clean)


@pytest.mark.parametrize(
    ("collar", "survey", "assay"),
    [
        ("BHID,XCOLLAR,YCOLLAR,ZCOLLAR,ENDDEPTH", "BHID,AT,BRG,DIP", "BHID,FROM,TO,CU"),
        ("holeid,x,y,z,max_depth", "holeid,depth,azimuth,dip", "holeid,from,to,Cu_ppm"),
        ("HOLE,EAST,NORTH,RL,DEPTH", "HOLE,SDEPTH,AZIMUTH,INCLINATION", "HOLE,FROM,TO,CU PPM"),
        ("hole_id,x,y,z,max_depth", "hole_id,depth,azimuth,dip", "hole_id,depth_from,depth_to,cu"),
        ("DHID,EAST,NORTH,ELEV,TDEPTH", "DHID,DISTAN,AZIMTH,INCLIN", "DHID,FROM,TO,CU"),
        ("HOLEID,BEST_X,BEST_Y,BEST_Z,DEPTH", "HOLEID,DEPTH,AZIMUTH,DIP", "HOLEID,SAMPFROM,SAMPTO,Cu_ppm_BESTEL"),
        ("Sondaje,Este,Norte,Cota,Largo", "Sondaje,Profundidad,Azimut,Inclinación", "Sondaje,Desde,Hasta,Cobre"),
        ("Furo,Leste,Norte,Elevação,Prof. Final", "Furo,Profundidade,Azimute,Mergulho", "Furo,De,Até,Cobre (ppm)"),
        ("Sondage,Estant,Nordant,Élévation,Longueur", "Sondage,Profondeur,Direction,Plongée", "Sondage,De,À,Cuivre"),
        ("№ скв.,Х,У,Отметка,Глубина", "№ скв.,Глубина,Азимут,Угол наклона", "№ скв.,От,До,Сu г/т"),
    ],
    ids=["Datamine", "Leapfrog", "Micromine", "Surpac", "Vulcan", "acQuire", "es", "pt", "fr", "ru"],
)  # fmt: skip
def test_headers(tmp_path, clean, collar, survey, assay):
    headers = dict(zip(CLEAN, (collar, survey, assay), strict=True))
    tables = {n: headers[n] + text[text.index("\n") :] for n, text in CLEAN.items()}
    read = gossan.read_holes(write(tmp_path, **tables))
    assert_allclose(samples(tmp_path), clean)
    assert read.collars["end"].tolist() == [1200, 1200]
    (values,) = [one["values"] for one in read.assumptions["files"] if one["kind"] == "intervals"]
    (facts,) = values.values()
    assert (facts["analyte"], facts["below_detection"]["values"]) == ("Cu", [0.5])


def test_other_files_in_the_folder_are_passed_over_and_listed(tmp_path, clean):
    write(tmp_path, **CLEAN, budget="item,cost\nDiesel,5\n")
    (tmp_path / "index.dat").write_bytes(bytes(range(256)) * 200)
    (tmp_path / "readme.txt").write_text('"Logged in May, by hand\nfrom, to, and so on\n\n')
    (tmp_path / "core.jpg").write_bytes(b"\xff\xd8")
    assert_allclose(samples(tmp_path), clean)
    passed = findings(gossan.read_holes(tmp_path), "file")["file"]
    assert sorted(passed) == ["budget.csv", "index.dat", "readme.txt"]


def test_depths_in_centimetres_and_degrees_in_minutes_and_seconds():
    tables = {"assay": "hole,From (cm),To (cm),Cu | A,50,150,1"}
    exact = holes(collar="hole,lon,lat,z | A,-70.5,-33.2625,0", **tables).desurvey()
    typed = holes(collar="hole,lon,lat,z | A,70°30'W,33° 15' 45\"S,0", **tables).desurvey()
    assert exact[["from", "to", "z"]].to_numpy().tolist() == [[0.5, 1.5, -1]]
    assert_allclose(typed[[*"xy"]], exact[[*"xy"]], atol=1e-3)


def test_a_statutory_report_gives_its_units_limits_and_grid(tmp_path):
    lines = """H0501,Geodetic_datum,GDA94
        H0503,Projection,UTM MGA
        H0531,Projection_zone,50
        H1000,Hole_id,MGA_E,MGA_N,RL,From,To,Au
        H1001,,m,m,m,m,m,ppb
        H1003,,,,,,,2
        D,A,500000,7000000,9,0,1,X
        D,A,500000,7000000,8,1,2,40
        EOF"""
    read = gossan.read_holes(write(tmp_path, report=lines.replace("        ", "")))
    assert (read.crs, read.assays["Au_ppb"].tolist()) == ("EPSG:28350", [1, 40])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"survey": ""}, "survey.csv gives no hole a direction"),
        ({"survey": SURVEY.replace(",-", ",down ")}, "survey.csv gives no hole a direction"),
        ({"collar": "hole,x,y,z\n"}, "collar.csv gives no hole a position"),
        ({"survey": SURVEY.replace("D2", "D-002")}, "row 4: hole 'D-002' .* 'D2'"),
        ({"assay": ASSAY.replace("D2", "D02")}, "row 5: hole 'D02' .* 'D2'"),
        ({"assay": named_once(ASSAY).replace(",1003,1004", ",0,1")}, "row 7: the depths start"),
    ],
)
def test_what_would_leave_holes_vertical_or_nowhere_is_refused(tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        gossan.read_holes(write(tmp_path, **CLEAN | changes))


def test_swapped_and_misscaled_collars_are_mended_and_a_far_one_is_not():
    good = " | ".join(f"G{n},{641000 + 50 * n},{8425000 + 30 * n},900" for n in range(16))
    odd = "S,8425100.5,641200.5,900 | M,641200500,8425100.5,900 | F,700000,8500000,900 | Z,0,0,0"
    read = holes(collar=f"hole,x,y,z | {good} | {odd}")
    at = read.collars.set_index("hole")[["x", "y"]]
    assert_allclose(at.loc[["S", "M", "F"]], [[641200.5, 8425100.5]] * 2 + [[7e5, 85e5]])
    assert "Z" not in at.index
    actions = findings(read, "outlier").set_index("hole")["action"].to_dict()
    assert actions == {"S": "changed", "M": "changed", "F": "kept"}


def test_one_station_that_lost_its_sign_does_not_bend_the_hole():
    survey = "hole,depth,azimuth,dip | A,0,90,-60 | A,30,90,60 | A,60,90,-60"
    read = holes(collar="hole,x,y,z | A,0,0,0", survey=survey, assay="hole,from,to,Cu | A,49,51,1")
    assert_allclose(read.desurvey()[[*"xz"]], [[25, -43.301]], atol=1e-3)


def test_totals_are_not_a_well_or_a_sample(tmp_path):
    write(tmp_path, log="well,depth,GR,SP\nA,1,50,(5)\nA,2,60,-1.#IND\nTotal,3,110,\n")
    assert gossan.read_wells(tmp_path).rows["SP"].fillna(0).tolist() == [-5, 0]
    write(tmp_path, soil="id,x,y,Au\na,1000,0,1\nb,0,1000,2\nMean,500,500,1.5\n")
    assert len(gossan.read_survey(tmp_path / "soil.csv").samples) == 2


def test_a_file_cut_off_inside_a_character_is_refused(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"\xd7\x970a\nD\t\xd8")
    with pytest.raises(InputError, match=r"a\.csv cannot be read"):
        gossan.read_holes(tmp_path)


def test_vast_numbers_are_refused_or_left_out():
    with pytest.raises(InputError, match="Hole A has a coordinate past the limit"):
        holes(assay="hole,from,to,x,y,z,Cu | A,0,1,1e12,0,0,1")
    read = holes(
        collar="hole,x,y,z,td | A,0,0,0,1e12", assay="hole,from,to,Cu | A,0,9,1 | A,9,1e12,1"
    )
    assert read.ends.tolist() == [9] and len(findings(read, "depth")) == 2
    with pytest.raises(gossan.SettingsError, match="limit is 1,000,000"):
        read.composite(1e-6)


def stray_cell(path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "hole", 1
    book.save(path)


def vast_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.csv", "hole")
        archive.filelist[0].file_size = 3 * 10**9


def sparse(path):
    with path.open("wb") as file:
        file.truncate(3 * 10**9)


@pytest.mark.parametrize(
    ("name", "save", "limit"),
    [
        ("a.csv", lambda path: path.write_text("a," * 3000 + "\n" + "1," * 3000), "2,000"),
        ("a.csv", lambda path: path.write_text(ASSAY + "," * 10**5 + "\n", "utf-8"), "2,000"),
        ("a.csv", lambda path: path.write_text("a,b\n" * 300 + "\n" * 21_000_000), "20,000,000"),
        ("a.parquet", lambda path: pd.DataFrame({"a": np.zeros(21_000_000, "i1")}).to_parquet(path), "20,000,000"),
        ("a.xlsx", stray_cell, "400,000,000"),
        ("a.zip", vast_zip, "2 GB"),
        ("a.csv", sparse, "2 GB"),
    ],
    ids=["columns", "one wide row", "rows", "parquet", "workbook", "zip", "file"],
)  # fmt: skip
def test_input_past_a_limit_is_refused(tmp_path, name, save, limit):
    save(tmp_path / name)
    with pytest.raises(InputError, match=f"the limit is {limit}"):
        gossan.read_holes(tmp_path / name)


def test_every_real_las_file_is_read_or_refused_by_name(real_data):
    read, refused = {}, 0
    for file in (real_data / "as-saved").glob("las*/**/*.las"):
        try:
            read[file.name] = gossan.read_wells(file)
        except InputError as error:
            assert file.name in str(error)
            refused += 1
    assert len(read) > 5 * refused
    assert "CN" not in read["null_policy_ind.las"].rows.dropna(axis=1, how="all")
    assert read["missing_vers.las"].names == read["sample.las"].names
    assert all(read[name].names[0].startswith("Примерная") for name in read if name[0] == "~")


def test_real_tables_are_read_or_refused_with_their_cause(real_data):
    saved = real_data / "as-saved"
    report = gossan.read_holes(saved / "mrt_report")
    assert report.crs == "EPSG:28355" and findings(report, "orphan")["hole"].nunique() >= 6
    iron = gossan.read_holes(saved / "iron_portuguese", dip="all-down").desurvey()
    assert np.ptp(iron[["x", "y"]].to_numpy(), axis=0).max() < 10_000
    with pytest.raises(InputError, match="no column for hole"):
        gossan.read_holes(saved / "lab_export")
    continent = gossan.read_survey(saved / "geochem" / "usgs_ds801_top5_data.csv")
    assert "Equal Area" in continent.crs and len(continent.samples) == 4841
