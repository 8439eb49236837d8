"""Desurveying a million intervals, beside boitata."""

import boitata
import numpy as np
import pandas as pd

import gossan
from benchmarks.measuring import best_time

HOLES, INTERVALS, STATIONS = 2000, 500, 17


def tables():
    rng = np.random.default_rng(0)
    names = np.array([f"H{number:04}" for number in range(HOLES)])
    collar = pd.DataFrame(rng.uniform(0, 3000, (HOLES, 3)) / (1, 1, 30), columns=["X", "Y", "Z"])
    collar.insert(0, "HOLE_ID", names)
    drift = rng.normal(0, 1, (2, HOLES, STATIONS)).cumsum(axis=2)
    survey = {
        "HOLE_ID": names.repeat(STATIONS),
        "DEPTH": np.tile(np.linspace(0, INTERVALS, STATIONS), HOLES),
        "AZIMUTH": (rng.uniform(0, 360, (HOLES, 1)) + drift[0]).ravel() % 360,
        "DIP": (55 + drift[1]).ravel(),
    }
    top = np.tile(np.arange(INTERVALS, dtype=float), HOLES)
    assay = {
        "HOLE_ID": names.repeat(INTERVALS),
        "FROM": top,
        "TO": top + 1,
        "Cu": rng.random(len(top)),
    }
    return {"collar": collar, "survey": pd.DataFrame(survey), "assay": pd.DataFrame(assay)}


def main():
    given = tables()
    peer = best_time(lambda: boitata.Drillholes(*given.values()).samples())[0]
    holes = gossan.read_holes(given)
    alone = best_time(holes.desurvey)[0]
    checked = best_time(lambda: gossan.read_holes(given).desurvey())[0]
    # Between stations boitata leaves the arc, so the answers are compared at the stations.
    names, depths = given["survey"]["HOLE_ID"], given["survey"]["DEPTH"].to_numpy()
    theirs = boitata.Drillholes(*given.values()).at(list(names), depths)
    apart = np.abs(holes.traces().locate(names, depths) - theirs).max()
    print(f"boitata: {peer:.3f} s")
    print(f"Gossan: {alone:.3f} s, {peer / alone:.1f} times faster; stations differ by {apart:.1e}")
    print(f"Gossan, with all of read_holes' checks: {checked:.3f} s")


if __name__ == "__main__":
    main()
