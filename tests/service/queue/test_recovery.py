import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import gossan
from gossan.service.queue.records import Records
from tests.serving import Service, ended, until


def versions(service):
    return [str(version) for version in gossan.Registry(service.store).versions()]


def test_after_a_kill_accepted_jobs_finish_and_register_once(tmp_path, layered):
    with Service(tmp_path) as first:
        holes = first.dataset(layered)
        late, early = (first.submit("pseudolog", holes=holes, name=n) for n in "ab")
        waiting = first.submit("check", holes=holes)
        first.wait(late)
        first.wait(early, message="Registering the model")
        assert first.post(f"/jobs/{early}/cancel").status_code == 409
        orphans = first.children()
        first.process.kill()
        until(lambda: all(map(ended, orphans)))
    # As if the kill had come between the first job's registration and the record of its end.
    with closing(sqlite3.connect(first.home / "jobs.db")) as database, database:
        database.execute("UPDATE gossan_jobs SET state='running', finished=NULL WHERE id=?", [late])

    with Service(tmp_path) as second:
        assert second.token == first.token
        jobs = [second.wait(id) for id in (late, early, waiting)]
        assert [job["model"] for job in jobs[:2]] == versions(second) == ["a/1", "b/1"]
        assert [job["attempts"] for job in jobs] == [2, 2, 1]
        assert all(second.file(job, "report.html") for job in jobs)
        assert not list(second.home.rglob("*.partial"))


def test_a_driver_that_dies_is_tried_once_more(service, layered):
    holes = service.dataset(layered)
    for deaths, state in ((2, "failed"), (1, "done")):
        id = service.submit("check", holes=holes)
        for _ in range(deaths):
            (driver := service.driver(id)).kill()
            until(lambda driver=driver: ended(driver))
        assert service.wait(id)["state"] == state


def test_cancelling_stops_the_work_and_leaves_no_result(service):
    id = service.submit("demo")
    until(lambda: service.read(f"/jobs/{id}")["message"] not in ("Waiting", "Starting"))
    driver = service.driver(id)
    assert service.ask(f"/jobs/{id}/cancel")["state"] == "cancelled"
    assert ended(driver)
    until(lambda: not list((service.home / "jobs" / id).glob("*/")))
    assert service.get(f"/jobs/{id}/zip").status_code == 409


def test_a_job_past_its_memory_fails_alone(tmp_path, layered):
    with Service(tmp_path, "--max-memory", 600) as service:
        large = service.submit("synth-roll-front", well_count=4000)
        assert "600 MB of memory" in service.wait(large)["error"]["message"]
        service.run("check", holes=service.dataset(layered))


def test_a_reader_that_dies_is_replaced(service, layered):
    path = f"/datasets/{service.dataset(layered)}/preview"
    before = service.read(path)
    (reader,) = service.children("spawn_main")
    reader.kill()
    assert service.read(path) == before


def test_a_job_database_serves_one_service_and_keeps_its_jobs_for_it(tmp_path):
    database = f"sqlite:///{tmp_path / 'shared.db'}"
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
    with Service(tmp_path / "first", "--database", database) as first:
        with pytest.raises(gossan.SettingsError, match="Another service"):
            Records(database, tmp_path / "second")
        id = first.submit("synth-deposit", hole_count=2)
        first.process.kill()
    command = [sys.executable, "-m", "gossan", "serve", "--port", "0", "--database", database]
    second = subprocess.run(
        command, cwd=tmp_path / "second", capture_output=True, text=True, timeout=240
    )
    assert second.returncode == 1 and "1 unfinished job" in second.stderr
    with Service((tmp_path / "first").rename(tmp_path / "moved"), "--database", database) as again:
        assert again.wait(id)["state"] == "done"
    assert Records(database, tmp_path / "second").get(id).state == "done"
