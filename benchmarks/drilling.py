"""Composites for the geostatistical benchmarks: made-up ones, and real ones where they are
present."""

import numpy as np

import gossan
from benchmarks.measuring import REAL_DATA


def made_up(holes=360, each=104, seed=0):
    """Points, values and hole numbers of 5 m composites in steep holes about 60 m apart."""
    rng = np.random.default_rng(seed)
    collars = rng.uniform(0, 63 * np.sqrt(holes), (holes, 3)) * (1, 1, 0.02)
    heading = rng.normal((0, 0, -1), (0.2, 0.2, 0), (holes, 3))
    heading /= np.linalg.norm(heading, axis=1, keepdims=True)
    points = (collars[:, None] + heading[:, None] * 5 * np.arange(each)[:, None]).reshape(-1, 3)
    points += rng.normal(0, 0.02, points.shape)
    return points, field(points, rng), np.arange(holes).repeat(each)


def field(points, rng):
    waves = rng.standard_cauchy((3, 40)) / 80
    smooth = sum(np.cos(points @ wave + rng.uniform(0, 7)) for wave in waves.T) / np.sqrt(20)
    return np.exp(0.6 * smooth + rng.normal(0, 0.25, len(points)))


def real(name, length):
    """The copper composites of a real deposit, without the twins that the peers cannot take."""
    composites = gossan.read_holes(REAL_DATA / "holes" / name).composite(length, "equal")
    copper = next(column for column in composites if column.lower().startswith("cu"))
    composites = composites.dropna(subset=["x", copper])
    composites = composites[~composites[["x", "y", "z"]].round(1).duplicated()]
    points = composites[["x", "y", "z"]].to_numpy()
    # A centimetre of noise parts equally distant samples, which each engine ranks in its own way.
    points = points + np.random.default_rng(0).normal(0, 0.01, points.shape)
    return points, composites[copper].to_numpy(), composites["hole"].factorize()[0]


def data_sets():
    sets = {"made up": made_up()}
    if REAL_DATA.exists():
        sets |= {"copper_creek": real("copper_creek", 5), "babbitt": real("babbitt", 10)}
    return sets


def grid_over(points, count):
    """About `count` nodes over the middle of the drilling."""
    low, high = np.quantile(points, [0.05, 0.95], axis=0)
    step = (np.prod(high - low) / count) ** (1 / 3)
    sides = [np.arange(*ends, step) for ends in zip(low, high, strict=True)]
    return np.stack(np.meshgrid(*sides, indexing="ij"), axis=-1).reshape(-1, 3)
