import io
import socket
import subprocess
import sys
import zipfile

import httpx
import psutil
import pytest

from tests.serving import Service

TABLE = b"hole,from,to,Cu\nA,0,1,2\n"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("small"), "--max-upload", 1, "--max-queued", 2) as running:
        yield running


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return {"a.zip": packed.getvalue()}


def everything(service):
    return set((service.home / "datasets").rglob("*"))


def test_it_listens_on_loopback_alone(service):
    sockets = psutil.Process(service.process.pid).net_connections()
    assert [one.laddr.ip for one in sockets if one.status == "LISTEN"] == ["127.0.0.1"]


def test_every_route_but_health_needs_the_token(service):
    routes = [
        (m, path) for path, own in service.read("/openapi.json")["paths"].items() for m in own
    ]
    routes += [("get", path) for path in ("/", "/api/openapi.json", "/workbench/main.js")]
    with httpx.Client(base_url=service.address, trust_env=False) as stranger:
        for headers in ({}, {"Authorization": "Bearer wrong"}):
            opened = [
                path
                for method, path in routes
                if stranger.request(method, path, headers=headers).status_code != 401
            ]
            assert opened == ["/api/health"]


def test_the_link_signs_in_a_browser_that_no_other_page_can_drive(service):
    with httpx.Client(base_url=service.address, trust_env=False) as browser:
        cookie = browser.get(service.link).headers["set-cookie"]
        assert "HttpOnly" in cookie and "SameSite=strict" in cookie
        assert browser.get("/api/jobs").status_code == 200
        for headers, status in [
            ({"Origin": "http://elsewhere.test"}, 403),
            ({"Origin": "null"}, 403),
            ({"Host": "elsewhere.test"}, 403),
            ({"Sec-Fetch-Site": "same-site"}, 401),
        ]:
            assert browser.get("/api/jobs", headers=headers).status_code == status


@pytest.mark.parametrize(
    ("files", "status", "cause"),
    [
        ({"a.csv": TABLE * 50_000}, 413, "1 MB"),
        (zipped({"a.csv": TABLE * 200_000}), 413, "4 MB"),
        ({"a.csv": TABLE, "b.zip": zipped({"b.csv": TABLE})["a.zip"][:-30]}, 422, "b.zip"),
        ({"a.vrt": b"<VRTDataset/>"}, 422, "no file that Gossan reads"),
    ],
    ids=["large", "unpacks large", "cut short", "unread kind"],
)
def test_a_refused_upload_leaves_nothing(service, files, status, cause):
    before, answer = everything(service), service.upload(files)
    assert answer.status_code == status and cause in answer.json()["error"]["message"]
    assert everything(service) == before


def test_an_upload_that_breaks_off_or_hides_its_size_leaves_nothing(service):
    before = everything(service)
    start = b'--x\r\nContent-Disposition: form-data; name="files"; filename="a.csv"\r\n\r\n'
    kind = {"Content-Type": "multipart/form-data; boundary=x"}
    endless = iter([start, *[TABLE * 5000] * 10])
    assert service.post("/datasets", content=endless, headers=kind).status_code == 413
    assert service.post("/datasets", content=start + TABLE, headers=kind).status_code in (400, 422)
    headers = kind | {"Host": "localhost", "Content-Length": 9000, **service.headers}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    with socket.create_connection(("127.0.0.1", service.base_url.port)) as line:
        line.sendall(f"POST /api/datasets HTTP/1.1\r\n{lines}\r\n".encode() + start + TABLE)
    assert service.read("/health")["status"] == "ok"
    assert everything(service) == before


def test_names_in_an_archive_stay_in_their_folder(service):
    names = ["../../up.csv", f"{service.folder}/root.csv", "..\\back.csv", "C:\\CON.csv"]
    stored = service.upload(zipped(dict.fromkeys(names, TABLE))).json()
    plain = {"up.csv", "root.csv", "back.csv", "CON_.csv"}
    found = [path for path in service.folder.rglob("*.csv") if path.name in plain]
    assert {path.parent.parent.name for path in found} == {stored["id"]} and len(found) == 4


@pytest.mark.parametrize("name", ["a.shp", "a.gpkg", "a.geojson", "a.csv"])
def test_an_upload_cannot_point_at_another_file(service, tmp_path, name):
    (tmp_path / "own.csv").write_text(
        "x,y,Au\n" + "".join(f"{n}00,{n % 7}00,1\n" for n in range(99))
    )
    pointer = f"""<OGRVRTDataSource><OGRVRTLayer name="own">
    <SrcDataSource>{tmp_path}/own.csv</SrcDataSource><GeometryType>wkbPoint</GeometryType>
    <GeometryField encoding="PointFromColumns" x="x" y="y"/></OGRVRTLayer></OGRVRTDataSource>"""
    id = service.dataset({name: pointer.encode()})
    service.patch(f"/datasets/{id}", json={"reading": {"kind": "samples", "crs": "local"}})
    assert service.read(f"/datasets/{id}/findings")["error"]


def test_the_queue_has_a_limit_and_keeps_what_its_jobs_need(service):
    first = service.submit("demo")
    service.wait(first, state="running")
    holes = service.dataset({"a.csv": TABLE})
    waiting = [service.submit("check", holes=holes) for _ in range(2)]
    assert service.post("/jobs/check", json={"holes": holes}).status_code == 429
    assert service.delete(f"/datasets/{holes}").status_code == 409
    for id in (*waiting, first):
        assert service.ask(f"/jobs/{id}/cancel")["state"] == "cancelled"
    assert service.delete(f"/datasets/{holes}").status_code == 204


@pytest.mark.parametrize("clash", ["--home", "--port"])
def test_a_second_service_says_what_is_taken(service, clash):
    port = service.base_url.port * (clash == "--port")
    command = [sys.executable, "-m", "gossan", "serve", "--port", str(port)]
    done = subprocess.run(command, cwd=service.folder, capture_output=True, text=True)
    assert done.returncode == 1 and clash in done.stderr and "Traceback" not in done.stderr
