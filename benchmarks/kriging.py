"""Ordinary kriging beside boitata and krigekit: set-up, search and solve, on all cores."""

import warnings

import boitata
import krigekit
import numpy as np

import gossan
from benchmarks.drilling import data_sets, grid_over
from benchmarks.measuring import best_time

NUGGET, RADIUS = 0.1, 1500
STRUCTURES = [("spherical", 0.4, 90), ("exponential", 0.3, 250), ("spherical", 0.2, 600)]
ISOTROPIC, ROTATED = ((1, 1), (0, 0, 0)), ((0.6, 0.35), (30, -20, 40))

# Neighbours, structures and shape.
CASES = [
    (16, 1, ISOTROPIC),
    (16, 3, ROTATED),
    (24, 2, ROTATED),
    (40, 1, ROTATED),
    (40, 2, ISOTROPIC),
    (40, 3, ROTATED),
]


def ours(points, values, nodes, neighbours, structures, ratios, angles):
    nested = [gossan.Structure(k, s, a * np.array([1, *ratios]), angles) for k, s, a in structures]
    kriging = gossan.Kriging(gossan.Variogram(NUGGET, nested), gossan.Search(RADIUS, neighbours))
    kriging.fit(points, values)
    return (kriging.leave_one_out() if nodes is None else kriging.predict(nodes))[
        "estimate"
    ].to_numpy()


def with_boitata(points, values, nodes, neighbours, structures, ratios, angles):
    nested = [boitata.Structure(*structure) for structure in structures]
    rotation = (angles[0], -angles[1], angles[2])
    model = boitata.Variogram(nested, nugget=NUGGET, rotation=rotation, ratios=ratios)
    kriging = boitata.OrdinaryKriging(model, boitata.Search(RADIUS, max_samples=neighbours))
    kriging.fit(points, values)
    return (
        kriging.cross_validate().estimate
        if nodes is None
        else kriging.predict(nodes, return_variance=True)[0]
    )


def with_krigekit(points, values, nodes, neighbours, structures, ratios, angles):
    turn = {"azimuth": angles[0], "dip": -angles[1], "plunge": -angles[2]}
    kriging = krigekit.Kriging(ndim=3, cross_validation=nodes is None, anisotropic_search=True)
    kriging.set_obs(1, points, values)
    kriging.set_grid_cv() if nodes is None else kriging.set_grid(coord=nodes)
    for index, (kind, sill, reach) in enumerate(structures):
        nugget = NUGGET * (index == 0)
        kriging.set_vgm(
            1, 1, kind[:3], nugget, sill, reach, reach * ratios[0], reach * ratios[1], **turn
        )
    kriging.set_search(1, *ratios, nmax=neighbours, maxdist=RADIUS, **turn)
    kriging.solve()
    return kriging.get_results(copy=True)[0]


def main():
    warnings.simplefilter("ignore")
    print(
        "data          task         n  structures  shape      Gossan  boitata krigekit  ratio  "
        "same answers"
    )
    for name, (points, values, _) in data_sets().items():
        for task, nodes in (("leave-one-out", None), ("grid", grid_over(points, 180_000))):
            for neighbours, count, shape in CASES:
                given = points, values, nodes, neighbours, STRUCTURES[:count], *shape
                own, answer = best_time(lambda given=given: ours(*given))
                peers = [
                    best_time(lambda f=f, given=given: f(*given), 2)
                    for f in (with_boitata, with_krigekit)
                ]
                same = [
                    np.isclose(answer, theirs, rtol=0, atol=1e-4, equal_nan=True).mean()
                    for _, theirs in peers
                ]
                print(
                    f"{name:13} {task:13}{neighbours:3} {count:6}     "
                    f"{'rotated' if shape is ROTATED else 'isotropic':10}{own:7.3f} "
                    f"{peers[0][0]:7.3f} {peers[1][0]:7.3f} {min(t for t, _ in peers) / own:7.1f} "
                    f" {same[0]:.2%} {same[1]:.2%}"
                )


if __name__ == "__main__":
    main()
