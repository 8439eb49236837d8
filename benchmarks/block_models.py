"""The default block model: beside the truth of made-up bodies, and on real holes."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import gossan
from benchmarks.measuring import REAL_DATA, with_peak_memory
from gossan.spatial.holes.intervals import Overlay, cut_up, from_collars

KINDS = ("seam", "lens", "vein", "fold", "stock")
REAL = {
    "babbitt": "Cu",
    "copper_creek": "Cu",
    "iron_skarn": "Fe",
    "laterite": "Ni",
    "phosphate": "P2O5",
}

CUTOFF = 1.0


def saved(tables, folder, sample_length=None):
    """With a `sample_length`, samples run across the contacts, as those of chips do."""
    assay = tables["assay"].drop(columns="density")
    if sample_length:
        ends = tables["collar"].set_index("hole")["max_depth"] // sample_length * sample_length
        fixed = cut_up(from_collars(ends), sample_length)
        assay = fixed.assign(Zn_pct=Overlay.of(fixed, assay).mean(assay["Zn_pct"].to_numpy())[0])
    folder.mkdir()
    for name, table in {
        "collar": tables["collar"],
        "survey": tables["survey"],
        "assay": assay,
    }.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return folder


def against_truth(kind, seed, sample_length=None):
    """The volume and metal above cut-off as shares of the true ones, and the overlap."""
    body = gossan.ore_body(kind, seed=seed)
    with tempfile.TemporaryDirectory() as home:
        holes = saved(body.tables, Path(home, "holes"), sample_length)
        result = gossan.krige(
            holes, variables="Zn", store=Path(home, "store"), out=Path(home, "out")
        )
        blocks = pd.read_csv(result.folder / "blocks.csv").query("Zn_pct >= @CUTOFF")
    random = np.random.default_rng(0)
    volumes = (blocks["dx"] * blocks["dy"] * blocks["dz"]).to_numpy()
    some = blocks.iloc[random.choice(len(blocks), 50_000, p=volumes / volumes.sum())]
    within = random.uniform(-0.5, 0.5, (len(some), 3)) * some[["dx", "dy", "dz"]].to_numpy()
    shared = (
        body.unit_at(some[["x", "y", "z"]].to_numpy() + within) == body.ore
    ).mean() * volumes.sum()

    solid = body.solids()[body.ore]
    points = random.uniform(solid.vertices.min(axis=0), solid.vertices.max(axis=0), (400_000, 3))
    true_grade = body.grade_at(points[body.unit_at(points) == body.ore]).mean()
    return (
        volumes.sum() / solid.volume,
        volumes @ blocks["Zn_pct"] / (solid.volume * true_grade),
        shared / (volumes.sum() + solid.volume - shared),
    )


def bodies(seeds=range(100, 103)):
    rows = [
        (sampling, kind, *against_truth(kind, seed, length))
        for sampling, length in {"cut at contacts": None, "every 2 m": 2}.items()
        for kind in KINDS
        for seed in seeds
    ]
    table = pd.DataFrame(rows, columns=["samples", "kind", "volume", "metal", "overlap"])
    print(table.groupby(["samples", "kind"], sort=False).agg(["min", "max"]).round(2))


def on_real_holes(name, variable):
    with tempfile.TemporaryDirectory() as home:
        places = {"store": Path(home, "store"), "out": Path(home, "out")}
        summary = gossan.krige(REAL_DATA / "holes" / name, variables=variable, **places).summary
    (header,) = summary["variables"]
    metrics = summary["metrics"]
    return {
        "shell": summary["shell"]["built"],
        "error on unseen holes": metrics["cross_validation"][header]["rmse_holes_out"],
        "mean over nearest neighbour's": metrics[header]["mean_by_volume"]
        / metrics[header]["nearest_neighbour_mean"],
    }


def real():
    present = {name: one for name, one in REAL.items() if (REAL_DATA / "holes" / name).exists()}
    print(pd.DataFrame({name: on_real_holes(name, one) for name, one in present.items()}).T)


def timed_job(kind):
    usual = gossan.ore_body(kind).tables
    tables = gossan.ore_body(
        kind, round(45_000 * len(usual["collar"]) / len(usual["assay"]))
    ).tables
    with tempfile.TemporaryDirectory() as home:
        holes, began = saved(tables, Path(home, "holes")), time.perf_counter()
        gossan.krige(holes, variables="Zn", store=Path(home, "store"), out=Path(home, "out"))
        return len(tables["assay"]), time.perf_counter() - began


def speed():
    for kind in ("vein", "fold", "stock"):
        (count, seconds), peak = with_peak_memory(timed_job, kind)
        print(f"{kind}, {count:,} samples: {seconds:.0f} s and {peak:.1f} GB")


PARTS = {part.__name__: part for part in (bodies, real, speed)}


def main(parts=()):
    for name in parts or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
