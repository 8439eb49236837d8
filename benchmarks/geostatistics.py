"""Whole tasks: the Proxy paper's, ten million blocks, and simulation beside boitata's."""

import time

import boitata
import numpy as np

import gossan
from benchmarks.drilling import field, grid_over, made_up
from benchmarks.measuring import best_time, with_peak_memory

# The number of composites that have each variable, in the paper's table 2.
SAMPLED = (37465, 37295, 16904, 36915, 36010, 8299, 8320, 1362, 3994, 8299, 8299, 8299, 950, 10831)

MODEL = gossan.Variogram(0.2, [gossan.Structure("spherical", 0.8, 150)])


def proxy_paper():
    points, _, holes = made_up(360, 187)
    rng = np.random.default_rng(1)
    variables = []
    for count in SAMPLED:
        # Assays come in runs down a hole.
        rank = (
            rng.random(len(points) // 20 + 1)
            .repeat(20)[: len(points)]
            .argsort(kind="stable")
            .argsort()
        )
        variables.append(np.where(rank < count, field(points, rng), np.nan))

    def task():
        for values in variables:
            model = gossan.fit_variogram(points, values, holes).model
            kriging = gossan.Kriging(model, gossan.Search(1500, max_samples=40)).fit(points, values)
            kriging.leave_one_out(), kriging.filtered()

    print(
        f"{len(points):,} composites, 14 variables, fitted and kriged twice: "
        f"{best_time(task, 2)[0]:.1f} s"
    )


def many_blocks(count):
    points, values, _ = made_up(2500, 200)
    blocks = grid_over(points, count)
    kriging = gossan.Kriging(MODEL, gossan.Search(500, max_samples=24))
    kriging.fit(points[:100], values[:100]).predict(blocks[:10])
    start = time.perf_counter()
    kriging.fit(points, values).predict(blocks, block=(10, 10, 10), discretisation=3)
    return len(blocks), time.perf_counter() - start


def simulation():
    points, values, _ = made_up()
    nodes = grid_over(points, 180_000)
    ours = gossan.Simulation(MODEL, gossan.Search(1500, 24), realisations=20)
    own, drawn = best_time(lambda: ours.fit(points, values).simulate(nodes), 2)
    model = boitata.Variogram([boitata.Structure("spherical", 0.8, 150)], nugget=0.2)
    theirs = boitata.SGS(model, boitata.Search(1500, max_samples=24))
    peer, summary = best_time(lambda: theirs.fit(points, values).simulate(nodes, n=20), 1)
    print(
        f"20 realisations of {len(nodes):,} nodes: {own:.2f} s, boitata's SGS {peer:.2f} s; "
        f"means {drawn.mean():.3f} and {np.mean(summary.mean):.3f}"
    )


def main():
    proxy_paper()
    for count in (1_000_000, 10_000_000):
        (blocks, seconds), memory = with_peak_memory(many_blocks, count)
        print(f"{blocks:,} blocks from 500,000 samples: {seconds:.1f} s, {memory:.2f} GB")
    simulation()


if __name__ == "__main__":
    main()
