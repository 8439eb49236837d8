"""Experimental variograms beside boitata, and automatic fits on Walker Lake (development data)."""

import boitata
import gstools
import numpy as np
import pandas as pd

import gossan
from benchmarks.drilling import data_sets
from benchmarks.measuring import REAL_DATA, best_time

# Lag, and the azimuth, dip and tolerance of the cone.
CASES = {
    "all directions": (15, None),
    "vertical": (10, (0, -90, 20)),
    "plunging": (15, (30, -25, 22.5)),
}


def walker_lake():
    """The 470 samples' places and values, and the exhaustive grid's."""
    samples = np.loadtxt(REAL_DATA / "reference/gstat/walker.dat", skiprows=8)
    truth = pd.read_csv(REAL_DATA / "reference/gstat/Exhaustive_set.csv")
    return samples[:, 1:3], samples[:, 3], truth[["X", "Y"]].to_numpy(float), truth["V"].to_numpy()


def walker_lake_errors():
    """Each library's own fit, kriged by one engine with 24 neighbours: the RMS error."""
    places, values, grid, truth = walker_lake()
    models = {"Gossan": gossan.fit_variogram(places, values).model}
    for kind in ("Spherical", "Exponential"):
        theirs = getattr(gstools, kind)(dim=2)
        theirs.fit_variogram(
            *gstools.vario_estimate(places.T, values),
            init_guess={"var": values.var(), "len_scale": 30},
            max_eval=100_000,
        )
        models[f"GSTools, {kind.lower()}"] = gossan.Variogram.from_gstools(theirs)
    lags = boitata.experimental_variogram(places, values, 10, 120)
    azimuths = np.arange(0, 180, 22.5)
    cones = [boitata.experimental_variogram(places, values, 10, 120, azimuth=a) for a in azimuths]
    directional = boitata.Variogram.fit_directional(cones, [(a, 0) for a in azimuths])
    for name, theirs in {"boitata": lags.fit(), "boitata, directional": directional}.items():
        shape = np.array([1, *theirs.ratios])
        nested = [
            gossan.Structure(s.model, s.sill, s.range * shape, theirs.rotation[0])
            for s in theirs.structures
        ]
        models[name] = gossan.Variogram(theirs.nugget, nested)
    estimates = {
        name: gossan.Kriging(model).fit(places, values).predict(grid)
        for name, model in models.items()
    }
    return {
        name: np.sqrt(np.mean((one["estimate"] - truth) ** 2)) for name, one in estimates.items()
    }


def compare(points, values, lag, cone):
    direction = cone and gossan.Direction(*cone)
    own, ours = best_time(lambda: gossan.experimental_variogram(points, values, lag, 20, direction))
    options = {} if cone is None else {"azimuth": cone[0], "dip": -cone[1], "tolerance": cone[2]}
    peer, theirs = best_time(
        lambda: boitata.experimental_variogram(points, values, lag, 20 * lag, **options), 2
    )
    apart = np.abs(ours["gamma"].dropna().to_numpy() / theirs.gammas - 1).max()
    return (
        f"{own:6.3f} s, boitata {peer:5.2f} s, {peer / own:5.1f} times faster; gamma within "
        f"{apart:.0e}"
    )


def main():
    for name, (points, values, _) in data_sets().items():
        for case, (lag, cone) in CASES.items():
            print(f"{name:13}{case:15}{compare(points, values, lag, cone)}")
    if REAL_DATA.exists():
        for name, error in walker_lake_errors().items():
            print(f"Walker Lake, {name}: {error:.2f}")


if __name__ == "__main__":
    main()
