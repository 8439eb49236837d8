import io
import json
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import gossan
from gossan.io.results.checksums import FileChecksums
from gossan.layers import Layer
from gossan.workflows.jobs import JOBS
from tests.making import layered_holes


@pytest.fixture(scope="module")
def holes(service, drilling):
    return service.dataset(drilling)


@pytest.fixture(scope="module")
def fitted(service, holes):
    return service.run("pseudolog", holes=holes, name="m", classes=6, scales=[0.07])


@pytest.fixture(scope="module")
def composited(service, layered):
    return service.run("composite", holes=service.dataset(layered), length=10)


def table(content):
    return pd.read_csv(io.BytesIO(content))


def test_a_dataset_is_named_by_its_content_however_it_is_sent(service, drilling, holes):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for file in drilling:
            archive.write(file, f"export/{file.name}")
        archive.writestr("__MACOSX/export/._collar.csv", "x")
    assert service.dataset({"all.zip": packed.getvalue()}) == holes
    assert service.dataset(drilling[::-1]) == holes != service.dataset(drilling[1:])
    back = zipfile.ZipFile(io.BytesIO(service.get(f"/datasets/{holes}/zip").content))
    assert all(back.read(file.name) == file.read_bytes() for file in drilling)
    previews = service.read(f"/datasets/{holes}/preview")
    assert [one["count"] for one in previews] == [len(pd.read_csv(file)) for file in drilling]


def test_findings_name_the_row_and_follow_a_corrected_column(service):
    id = service.dataset({"a.csv": b"Furo2,from,to,Cu\nA,0,1,2\nA,3,2,1\nA,4,5,3\n"})
    assert "--column" in service.read(f"/datasets/{id}/findings")["error"]["message"]
    assert service.patch(f"/datasets/{id}", json={"reading": {"crs": "EPSG 1"}}).status_code == 422
    service.patch(f"/datasets/{id}", json={"reading": {"column": "hole=Furo2"}, "name": "North"})
    assert service.run("check", holes=id)["settings"]["column"] == {"hole": "Furo2"}
    answer = service.read(f"/datasets/{id}/findings")
    assert ("a.csv", 3, "dropped") in [
        (f["file"], f["row"], f["action"]) for f in answer["findings"]
    ]
    assert service.delete(f"/datasets/{id}").status_code == 204
    assert service.get(f"/datasets/{id}").status_code == 404


def test_namesakes_are_kept_apart(service):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name in ("old/f.shp", "new/f.shp", "new/f.prj"):
            archive.writestr(name, name)
    first = service.upload({"gis.zip": packed.getvalue()}).json()
    assert [file["name"] for file in first["files"]] == ["f.shp", "new f.prj", "new f.shp"]
    assert service.upload({"gis.csv": b"other"}).json()["name"] != first["name"] == "gis"


def test_a_job_writes_what_python_does(service, fitted, drilling, tmp_path):
    own = gossan.pseudolog(drilling[0].parent, classes=6, scales=[0.07], out=tmp_path / "out")
    archive = zipfile.ZipFile(io.BytesIO(service.get(f"/jobs/{fitted['id']}/zip").content))
    assert sorted(archive.namelist()) == sorted([*own.summary["files"], "summary.json"])
    for name in ("pseudologs.csv", "boundaries.csv"):
        assert service.file(fitted, name) == archive.read(name) == (own.folder / name).read_bytes()
    assert fitted["model"] == "m/1"


def test_nothing_that_is_sent_names_a_folder_of_the_server(service, fitted, holes):
    predicted = service.run("predict", model="m/1", data=holes)
    failed = service.wait(service.submit("predict", model="absent", data=holes))
    sent = {
        path: service.get(path).content
        for path in ("/jobs", "/models/absent", "/models/m/1", f"/jobs/{failed['id']}/log")
    }
    for job in (fitted, predicted):
        archive = zipfile.ZipFile(io.BytesIO(service.get(f"/jobs/{job['id']}/zip").content))
        sent |= {(job["workflow"], name): archive.read(name) for name in archive.namelist()}
        assert service.file(job, "report.html") == archive.read("report.html")
    assert [name for name, text in sent.items() if service.folder.name.encode() in text] == []
    assert "Registered as m/1.\n" in fitted["message"]
    assert failed["message"].startswith("The store has no model 'absent'.")


def test_a_download_can_be_repeated_beside_its_dataset(service, fitted, holes, tmp_path):
    name = service.read(f"/datasets/{holes}")["name"]
    for path, folder in ((f"/jobs/{fitted['id']}", tmp_path), (f"/datasets/{holes}", name)):
        zipfile.ZipFile(io.BytesIO(service.get(f"{path}/zip").content)).extractall(
            tmp_path / folder
        )
    manifest = FileChecksums.read(tmp_path)
    assert manifest.checksums and not any(map(manifest.is_changed, manifest.files))
    assert gossan.run(tmp_path, out=tmp_path / "again").summary["inputs_changed"] == []


def test_logs_at_any_scale_are_those_of_the_job(service, fitted):
    def cut(**body):
        return table(service.post(f"/jobs/{fitted['id']}/logs", json=body).content)

    written = table(service.file(fitted, "pseudologs.csv"))
    assert_frame_equal(cut(scale=0.07)[written.columns], written)
    merged = cut(scale=0.07, classes=dict.fromkeys(cut(scale=0)["rock_1"].dropna(), "=all"))
    assert set(merged["rock_1"].dropna()) == {"'=all"} and merged["rock_2"].isna().all()


def test_the_strip_log_is_served_with_its_curves_and_logged_rock(service, fitted):
    strips = service.read(f"/jobs/{fitted['id']}/strips")
    assert strips["holes"] == service.read(f"/jobs/{fitted['id']}/mosaic")["holes"]
    variables = json.loads(service.file(fitted, "summary.json"))["variables"]
    assert [curve["title"] for curve in strips["curves"][0]["tracks"]] == variables
    assert [track["title"] for track in strips["tracks"][2:]] == ["Scale 0.07", "Logged"]


def test_layers_are_those_of_the_manifest_and_none_without_one(service, composited):
    path = service.home / "jobs" / composited["id"] / "result/summary.json"
    summary = json.loads(path.read_bytes())
    route = f"/jobs/{composited['id']}/layers"
    assert service.read(route) == summary.pop("layers")
    layer = Layer("Rock", "intervals", ["composites.csv"], {"Gabbro": "#123456"}, ["m/1"])
    path.write_text(json.dumps(summary | {"layers": [layer.to_json()]}), encoding="utf-8")
    assert service.read(route) == [layer.to_json()]
    path.write_text(json.dumps(summary), encoding="utf-8")
    assert service.read(route) == []


def test_the_service_and_the_command_line_share_one_registry(service, fitted, holes, drilling):
    assert service.run("pseudolog", holes=holes, name="m", classes=2)["model"] == "m/2"
    assert service.ask("/models/compare", models=["m/1", "m/2"])["better"] == ["m/1"]
    registry, assays = gossan.Registry(service.store), pd.read_csv(drilling[0]).head(300)
    rows = assays.astype(object).where(assays.notna(), None).to_dict("records")
    for version in (1, 2):
        registry.promote(f"m/{version}")
        answer = service.ask("/models/m/champion/predict", rows=rows)
        assert answer["model"] == f"m/{version}"
        expected = registry.predict("m", {"assay": assays})["prediction"]
        assert [row["prediction"] or "" for row in answer["rows"]] == list(expected.fillna(""))
        assert "No coordinates" in " ".join(answer["notes"])
        (listed,) = service.read("/models")
        assert listed["versions"][version - 1]["aliases"] == ["champion"]
    assert service.ask("/models/m/1/promote") == {"champion": "m/1", "previous": "m/2"}
    assert str(registry.resolve("m")) == "m/1"
    commonest = registry.load("m/1").classes_[0]
    relabelled = service.ask("/models/m/1/relabel", names={commonest: "Gabbro"})
    assert (relabelled["version"], relabelled["record"]["classes"][0]) == (3, "Gabbro")
    assert len(service.read("/models")[0]["versions"]) == 3


def test_every_workflow_has_a_route_and_no_way_to_name_a_path(service):
    document = service.read("/openapi.json")
    for job in JOBS.values():
        assert f"/api/jobs/{job.name.replace(' ', '-')}" in document["paths"]
        own = document["components"]["schemas"][job.settings.__name__]["properties"]
        assert own.keys() == job.settings.model_fields.keys() - {"out", "store"}
        assert '"path"' not in str(own).replace("'", '"')


@pytest.mark.parametrize(
    ("workflow", "settings", "field"),
    [
        ("composite", {}, "length"),
        ("composite", {"length": -1}, "length"),
        ("check", {"holes": "0" * 24}, "holes"),
        ("check", {"holes": "../jobs.db"}, "holes"),
        ("check", {"out": "elsewhere"}, "out"),
        ("check", {"crs": "+init=some/file:1"}, "crs"),
        ("pseudolog", {"store": "elsewhere"}, "store"),
        ("pseudolog", {"name": "m/2"}, "name"),
        ("krige", {"variables": "Ni", "domains": "../solids"}, "domains"),
    ],
)
def test_bad_settings_are_refused_by_field(service, holes, workflow, settings, field):
    answer = service.post(f"/jobs/{workflow}", json={"holes": holes} | settings)
    assert (answer.status_code, answer.json()["error"]["field"]) == (422, field)


def test_a_failed_job_names_the_file_and_row_and_no_folder_of_the_server(service):
    rows = b'hole,from,to,Cu,note\nA,0,1,2,"6 wide\nA,1,2,1,\nA,2,3,1,\nA,3,4,1,x"\n'
    job = service.wait(service.submit("check", holes=service.dataset({"a.csv": rows})))
    assert (job["state"], job["error"]["file"], job["error"]["row"]) == ("failed", "a.csv", 2)
    assert str(service.home) not in job["message"]
    assert service.get(f"/jobs/{job['id']}/files").status_code == 409


def test_a_grid_past_the_limit_is_refused(service, layered):
    id = service.submit("krige", holes=service.dataset(layered), variables="Mg", block=[0.001] * 3)
    assert "50,000,000" in service.wait(id)["error"]["message"]


def test_a_result_becomes_data_and_outlives_its_job(service, composited):
    job = composited
    kept = service.ask(f"/jobs/{job['id']}/dataset")["id"]
    assert service.delete(f"/jobs/{job['id']}").status_code == 204
    assert not (service.home / "jobs" / job["id"]).exists()
    composites = table(service.get(f"/datasets/{kept}/files/composites.csv").content)
    assert len(composites) == len(layered_holes()) / 5


def test_schemathesis_finds_no_server_error(service, fitted, tmp_path):
    """Last, since it leaves jobs waiting. The demo would keep the reader from other requests."""
    options = "--checks not_a_server_error --max-examples 8 --seed 1 --phases fuzzing"
    done = subprocess.run(
        [
            sys.executable,
            "-c",
            "from schemathesis.cli import schemathesis as s; s()",
            "run",
            f"{service.address}/api/openapi.json",
            "-H",
            f"Authorization: Bearer {service.token}",
            *options.split(),
            "--exclude-path-regex",
            "demo|synth",
            "--suppress-health-check",
            "all",
        ],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-2000:]
