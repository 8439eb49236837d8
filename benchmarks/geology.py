"""Geological models: beside the truth of made-up bodies, and beside ferreus-rbf's plain model."""

import sys
import time

import ferreus_rbf
import numpy as np
import pandas as pd
from scipy.spatial import KDTree

import gossan
from benchmarks.measuring import REAL_DATA, best_time, with_peak_memory
from gossan.arrays import XYZ
from gossan.models.geology.scoring import overlaps
from gossan.models.labels import as_classes
from gossan.models.validation import folds_by_group, holes_and_twins
from gossan.spatial.implicit.contours import is_inside

KINDS = ("seam", "lens", "vein", "fold", "faulted", "stock")
TARGETS = {
    "copper_creek": "rock class",
    "phosphate": "LITO",
    "iron_skarn": "Litologia",
    "laterite": "Lithology",
}


def against_truth(kind, seed):
    """The ore's volume as a share of the true one, and its overlap, at random points.

    The faulted beds have no edge, so they are compared where the model reaches.
    """
    body = gossan.ore_body(kind, seed=seed)
    model = gossan.GeologicalModel().fit(gossan.read_holes(body.tables).desurvey(), "lithology")
    solid = model.solids()[body.ore]
    both = np.vstack([solid.vertices, body.solids()[body.ore].vertices])
    low, high = body.bounds if kind == "faulted" else (both.min(axis=0), both.max(axis=0))
    points = np.random.default_rng(0).uniform(low, high, (600_000, 3))
    if kind == "faulted":
        points = points[model.contains(points)]
    modelled, true = is_inside(solid, points), body.unit_at(points) == body.ore
    return modelled.sum() / true.sum(), (modelled & true).sum() / (modelled | true).sum()


def bodies(seeds=range(100, 105)):
    rows = [(kind, *against_truth(kind, seed)) for kind in KINDS for seed in seeds]
    table = pd.DataFrame(rows, columns=["kind", "volume", "overlap"])
    print(table.groupby("kind", sort=False).agg(["min", "mean", "max"]).round(2))


def signed_distances(points, units, names):
    return np.column_stack([
        np.where(
            units == name,
            KDTree(points[units != name]).query(points)[0],
            -KDTree(points[units == name]).query(points)[0],
        )
        for name in names
    ])  # fmt: skip


def ferreus_fit(points, distances):
    config = ferreus_rbf.interpolant_config
    accuracy = config.FittingAccuracy(1e-3, config.FittingAccuracyType.Relative)
    settings = config.InterpolantSettings(config.RBFKernelType.Linear, fitting_accuracy=accuracy)
    return ferreus_rbf.RBFInterpolator(points, distances, settings)


def logged_samples(name):
    samples = gossan.read_holes(REAL_DATA / "holes" / name).desurvey()
    samples["truth"] = as_classes(samples[TARGETS[name]], {})
    samples = samples.dropna(subset=["truth", *XYZ])[["hole", "from", "to", *XYZ, "truth"]]
    samples = samples[~samples[XYZ].round(2).duplicated()].reset_index(drop=True)
    return samples.assign(weight=samples["to"] - samples["from"])


def on_unseen_holes(name, with_peer=True):
    samples = logged_samples(name)
    folds, table = folds_by_group(holes_and_twins(samples)), samples.copy()
    origin = samples[XYZ].mean().to_numpy()
    for fold in np.unique(folds):
        seen, unseen = samples[folds != fold], samples[folds == fold]
        model = gossan.GeologicalModel().fit(seen, "truth")
        table.loc[unseen.index, "Gossan"] = model.predict(unseen)
        table.loc[unseen.index, "without the collar"] = model.predict(unseen[XYZ].to_numpy())
        if with_peer:
            points, units = seen[XYZ].to_numpy() - origin, seen["truth"].to_numpy()
            names = np.unique(units)
            peer = ferreus_fit(points, signed_distances(points, units, names))
            values = peer.evaluate(unseen[XYZ].to_numpy() - origin)
            table.loc[unseen.index, "ferreus-rbf"] = names[values.argmax(axis=1)]
    return {
        column: overlaps(table, column).mean() for column in table.columns[len(samples.columns) :]
    }


def real():
    present = [name for name in TARGETS if (REAL_DATA / "holes" / name).exists()]
    print(pd.DataFrame({name: on_unseen_holes(name) for name in present}).round(3))


def drilled(count, kind):
    """About `count` samples of a made-up body."""
    usual = gossan.ore_body(kind).tables
    hole_count = round(count * len(usual["collar"]) / len(usual["assay"]))
    tables = gossan.ore_body(kind, hole_count=min(hole_count, 2000)).tables
    samples = gossan.read_holes(tables).desurvey()
    copies = [
        samples.assign(
            hole=samples["hole"] + f"-{copy}", x=samples["x"] + copy * np.ptp(samples["x"])
        )
        for copy in range(max(round(count / len(samples)), 1))
    ]
    return pd.concat(copies, ignore_index=True)


def beside_ferreus(title, samples, target, unit):
    own, _ = best_time(lambda: gossan.GeologicalModel().fit(samples, target).solids(), 2)
    points = samples[XYZ].to_numpy() - samples[XYZ].mean().to_numpy()
    distances = signed_distances(points, samples[target].to_numpy(), [unit])
    # Remote holes would make the peer's grid needlessly large.
    low, high = np.quantile(points, [0.02, 0.98], axis=0)
    axes = [np.arange(*ends, 5.0) for ends in zip(low, high, strict=True)]
    nodes = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, 3)
    fit, peer = best_time(lambda: ferreus_fit(points, distances), 1)
    values, _ = best_time(lambda: peer.evaluate(nodes), 1)
    print(
        f"{title}, {len(samples):,} samples: {own:.1f} s for every unit. ferreus-rbf takes "
        f"{fit:.1f} s to fit one, and {values:.1f} s for {len(nodes):,} nodes: "
        f"{(fit + values) / own:.1f} times as long."
    )


def fit_many(kind):
    samples = drilled(500_000, kind)
    began = time.perf_counter()
    gossan.GeologicalModel().fit(samples, "lithology").solids()
    return len(samples), time.perf_counter() - began


def speed():
    for kind in ("lens", "stock", "faulted"):
        beside_ferreus(kind, drilled(45_000, kind), "lithology", gossan.ore_body(kind).ore)
    if (REAL_DATA / "holes" / "copper_creek").exists():
        samples = logged_samples("copper_creek")
        from_middle = np.hypot(*(samples[["x", "y"]] - samples[["x", "y"]].median()).T.to_numpy())
        central = samples[from_middle <= np.sort(from_middle)[45_000]]
        beside_ferreus("copper_creek", central, "truth", "Breccia")


def scale():
    for kind in ("lens", "faulted"):
        (count, seconds), peak = with_peak_memory(fit_many, kind)
        print(f"{kind}, {count:,} samples: {seconds:.0f} s and {peak:.1f} GB")


PARTS = {part.__name__: part for part in (bodies, real, speed, scale)}


def main(parts=()):
    for name in parts or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
