import zipfile

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import gossan
from gossan.io.results.csv_file import write_csv
from tests.making import findings, holes, write

TABLES = {
    "collar": "hole,x,y,z\n007,500000.5,7000000.5,100\n7,500050,7000000,100\n"
              "1E3,500100,7e6,99\nNA,500150,7e6,98\n",
    "survey": "hole,depth,azimuth,dip\n007,0,90,-60\n7,0,0,-90\n1E3,0,0,-90\nNA,0,0,-90\n",
    "assay": "hole,from,to,Cu_pct\n007,0,1.5,0.25\n007,1.5,3,<0.01\n7,0,2,NS\n"
             "1E3,0,2,1.5\nNA,0,2,-99\n",
    "geology": "hole,from,to,rock\n007,0,2,Grès\n007,2,3,Não\n7,0,2,NA\n",
}  # fmt: skip


@pytest.fixture
def clean(tmp_path):
    return gossan.read_holes(write(tmp_path / "clean", **TABLES)).desurvey()


def test_ids_and_labels_are_text(clean):
    assert set(clean["hole"]) == {"007", "7", "1E3", "NA"}
    assert clean.query("hole == '7'")["rock"].item() == "NA"
    assert list(clean) == ["hole", "from", "to", "x", "y", "z", "Cu_pct", "rock", "Cu_pct_censored"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace(",", ";").replace(".", ",").encode("cp1252"),
        lambda text: text.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace(",", "  ").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: f"Exported 2024\n\n{text}\n,,,\n".encode(),
        lambda text: text.replace("\n", ",,\n").encode(),
        lambda text: (text + text.partition("\n")[0]).encode(),
    ],
    ids=["european", "utf-16", "spaces", "bom", "title", "blank columns", "repeated header"],
)
def test_text_as_people_save_it_reads_like_the_clean_file(tmp_path, clean, save):
    for number, text in enumerate(TABLES.values()):
        (tmp_path / f"{number}.csv").write_bytes(save(text))
    assert_frame_equal(gossan.read_holes(tmp_path).desurvey(), clean)


def test_workbooks_zips_and_parquet_read_like_csv(tmp_path, clean):
    files = sorted((tmp_path / "clean").iterdir())
    frames = {f.stem: pd.read_csv(f, dtype={"hole": str}, keep_default_na=False) for f in files}
    with (
        pd.ExcelWriter(tmp_path / "all.xlsx") as book,
        zipfile.ZipFile(tmp_path / "all.zip", "w") as archive,
    ):
        (tmp_path / "parquet").mkdir()
        for file, frame in zip(files, frames.values(), strict=True):
            frame.to_excel(book, sheet_name=file.stem, index=False, startrow=2)
            frame.to_parquet(tmp_path / "parquet" / f"{file.stem}.parquet")
            archive.write(file, f"export/{file.name}")
    for name in ("all.xlsx", "all.zip", "parquet"):
        assert_frame_equal(gossan.read_holes(tmp_path / name).desurvey(), clean)


def test_written_samples_read_back_unchanged(tmp_path, clean):
    clean["rock"] = ["=1+1", "-a", "'=x", 'say "b", c', "Grès"]
    write_csv(clean, tmp_path / "samples.csv")
    text = (tmp_path / "samples.csv").read_text(encoding="utf-8")
    assert text.startswith("\ufeff")
    assert "'=1+1" in text
    assert_frame_equal(gossan.read_holes(tmp_path / "samples.csv").desurvey(), clean)


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    write(tmp_path, assay="A title\n\nhole,from,to,Cu\nA,0,1,2\n\nA,1,2\nA,5,3,1\n")
    read = gossan.read_holes(tmp_path)
    assert findings(read, "inverted")["row"].item() == 7
    assert len(read.assays) == 2


def test_a_units_row_joins_its_header(tmp_path):
    write(tmp_path, assay="hole,from,to,Cu,Au\n,ft,ft,%,ppb\nA,0,1,2,3\n")
    read = gossan.read_holes(tmp_path)
    assert list(read.assays)[3:] == ["Cu_pct", "Au_ppb"]
    assert read.depth_unit == "ft"


def test_depths_in_feet_go_down_a_grid_in_metres():
    read = holes(
        collar="hole,East (m),North (m),RL (m) | A,0,0,0",
        survey="hole,depth_m,azimuth,dip | A,0,0,-90 | A,30.48,0,-90",
        assay="hole,from_ft,to_ft,Cu | A,90,110,1",
    )
    assert read.surveys["depth"].tolist() == pytest.approx([0, 100])
    assert_allclose(read.desurvey()[["from", "z"]], [[90, -30.48]])


def test_longitude_and_latitude_are_projected():
    read = holes(
        collar="hole,Longitude,Latitude,RL | A,117,0.001,5", assay="hole,from,to,Cu | A,0,2,1"
    )
    assert read.crs == "EPSG:32650"
    assert_allclose(read.desurvey()[["x", "y", "z"]], [[500000, 110.53, 4]], atol=0.01)


def test_degrees_under_x_and_y_are_never_used_as_metres():
    collar = "hole,X,Y,Z | A,117.001,-30.001,5 | B,117.002,-30.003,5"
    with pytest.raises(gossan.InputError, match="--crs EPSG:4326"):
        holes(collar=collar)
    assert holes({"crs": "EPSG:4326"}, collar=collar).crs == "EPSG:32750"


def test_coordinates_on_samples_are_their_own_or_a_repeated_collar():
    own = holes(assay="hole,from,to,x,y,z,Cu | A,0,2,1,0,-1,1 | A,2,4,2,0,-2,1").desurvey()
    assert own[["x", "z"]].to_numpy().tolist() == [[1, -1], [2, -2]]
    flat = holes(assay="hole,x,y,z,az,dip,from,to,Cu | A,5,0,0,90,30,0,2,1 | A,5,0,0,90,30,2,6,1")
    assert_allclose(flat.desurvey()["z"], [-0.5, -2])


def test_yearly_exports_are_one_table_and_other_logs_are_not():
    read = holes(
        old="hole,from,to,Cu_pct | A,0,1,1",
        new="HoleID,From,To,CU %,Zn | B,0,1,2,3",
        rock="hole,from,to,code | A,0,1,granite",
        alteration="hole,from,to,code | A,0,1,potassic",
    ).desurvey()
    assert read["Cu_pct"].tolist() == [1, 2]
    assert read.loc[0, ["code", "code (alteration)"]].tolist() == ["granite", "potassic"]


def test_structural_readings_are_not_taken_for_a_survey():
    read = holes(
        collar="hole,x,y,z | A,0,0,0",
        survey="hole,depth,azimuth,dip | A,0,0,-90",
        bedding="hole,depth,azimuth,dip,kind | A,1,120,-20,bed",
        assay="hole,from,to,Cu | A,9,11,1",
    )
    assert read.desurvey()["z"].tolist() == [-10]
    assert findings(read, "file")["file"].item() == "bedding"


def test_an_unknown_header_stops_until_it_is_named():
    tables = {"collar": "hole,x,y,z | A,0,0,0", "survey": "hole,depth,azimuth,tilt | A,0,0,-30"}
    with pytest.raises(
        gossan.InputError, match=r"survey has no column for dip.*--column dip=HEADER"
    ):
        holes(**tables)
    assert holes({"columns": {"dip": "Tilt"}}, **tables).surveys["dip"].item() == -30


def test_units_in_cells_and_a_row_of_totals_are_not_misread():
    read = holes(assay="hole,from,to,Cu_pct | A,0,1,1.5% | A,1,2,300 ppm | Total,1,3,1.8")
    assert read.assays["Cu_pct"].fillna(-1).tolist() == [1.5, -1]
    assert "300 ppm" in findings(read, "cell")["reason"].item()


def test_shifted_cells_are_refused(tmp_path):
    write(tmp_path, assay="hole,from,to,Cu\nA,0,1,2\nA,1,2,5,3\nA,2,3,1\n")
    with pytest.raises(gossan.InputError, match="row 3"):
        gossan.read_holes(tmp_path)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.parquet", "a.zip"])
@pytest.mark.parametrize("content", [b"", b"\x00\xff\x13" * 99, b"hole,from,to,Cu\n"])
def test_broken_files_raise_gossans_own_error(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(gossan.InputError):
        gossan.read_holes(tmp_path / name)


def test_real_exports_are_understood(real_data):
    babbitt = gossan.read_holes(real_data / "holes/babbitt")
    samples = babbitt.desurvey()
    assert (len(samples), babbitt.assumptions["dip"]) == (35616, "positive-down")
    assert (samples["z"] < samples["hole"].map(babbitt.collars.set_index("hole")["z"])).all()
    assert babbitt.ends.max() < 5000
    skarn = gossan.read_holes(real_data / "holes/iron_skarn")
    assert (len(findings(skarn, "inverted")), skarn.rock) == (13, "Litologia")
    report = gossan.read_holes(real_data / "as-saved/mrt_report")
    assert report.assays["Au_ppm_censored"].value_counts().index[0] == "<0.005"
