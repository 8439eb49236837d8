"""Prospectivity on three real surveys (development data), and the speed of gridding and mapping."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

import gossan
from benchmarks.measuring import REAL_DATA, best_time, with_peak_memory
from gossan.spatial.maps.lattice import Lattice

HOME = REAL_DATA / "geochem"


def surveys():
    yield "eskay", "Au,Cu,Sb,Zn,Pb", gossan.read_survey(
        HOME / "eskay/area_ssd.shp", occurrences=HOME / "eskay/vms_kuruko.shp", crs="EPSG:26910"
    )  # fmt: skip
    yield "dharwar", "Cu,Pb,Zn,Ni,Co", gossan.read_survey(
        HOME / "dharwar/SSS_raw.csv", occurrences=HOME / "dharwar/occurrences.csv",
        faults=next(HOME.glob("dharwar/*.shp")),
    )  # fmt: skip
    yield "alaska", "Cu,Pb,Zn,Ag,Mo", gossan.read_survey(
        HOME / "alaska/AK_raw_data.parquet", occurrences=HOME / "alaska/AK_validation.parquet",
        where={"comm_main": "Cu,Pb,Zn"},
    )  # fmt: skip


def accuracy(seeds=(0, 10, 20)):
    rows = {}
    for name, elements, survey in surveys():
        for seed in seeds:
            model = gossan.Prospectivity(elements, cell=1000, seed=seed).fit(survey)
            rows[name, seed] = model.validation_.metrics
        for title, settings in {
            "untrained": {"network": gossan.Ganomaly(steps=1, rate=1e-9)},
            "filtered": {"domain": "frequency"},
        }.items():
            other = gossan.Prospectivity(elements, cell=1000, method="ganomaly", **settings)
            rows[name, seeds[0]][f"{title}_auc"] = other.fit(survey).validation_.metrics["auc"]
    table = pd.DataFrame(rows).T.filter(regex="auc$|^top_30$")
    print(table.groupby(level=0).mean().T.assign(mean=table.mean()).round(3).to_string())
    print("Mean AUC by seed:", table["auc"].groupby(level=1).mean().round(3).tolist(), flush=True)


def inverse_distance():
    random = np.random.default_rng(0)
    points, values = random.uniform(0, 1e5, (30_000, 2)), random.random(30_000)
    centres = Lattice(0, 1e5, 100, 1000, 1000).centres(np.arange(1_000_000))

    def with_scipy():
        distance, nearest = KDTree(points).query(centres, 12, workers=-1)
        weights = 1 / distance**2
        return np.einsum("ij,ij->i", weights, values[nearest]) / weights.sum(axis=1)

    estimator = gossan.InverseDistance(gossan.Search(max_samples=12))
    ours, found = best_time(lambda: estimator.fit(points, values).predict(centres), 9)
    theirs, expected = best_time(with_scipy)
    assert np.allclose(found["estimate"], expected)
    print(
        f"IDW of a million cells: {ours:.3f} s against {theirs:.3f} s ({theirs / ours:.1f} times)"
    )


def timed(job, count, **settings):
    with tempfile.TemporaryDirectory() as work:
        made = gossan.synth_sediments(sample_count=count, out=Path(work, "made")).folder
        if job == "prospect":
            settings |= {"faults": made / "faults.gpkg", "occurrences": made / "occurrences.csv"}
            settings["store"] = Path(work, "store")
        began = time.perf_counter()
        result = getattr(gossan, job)(made / "samples.csv", out=Path(work, "out"), **settings)
    return result.summary["metrics"]["cells"], time.perf_counter() - began


def large_grid():
    return timed("grid", 30_000, elements="Cu", cell=52)


def papers_size():
    return timed("prospect", 1033, elements="Au,Cu,Sb,Pb,Zn", cell=200)


def speed():
    inverse_distance()
    for job in (large_grid, papers_size):
        (cells, seconds), memory = with_peak_memory(job)
        print(f"{job.__name__}: {cells:,} cells in {seconds:.0f} s and {memory:.1f} GB", flush=True)


def main():
    speed()
    if HOME.exists():
        accuracy()


if __name__ == "__main__":
    main()
