"""A stream-sediment survey over gold-copper deposits that faults control."""

from dataclasses import dataclass

import gstools
import numpy as np
import pandas as pd
import shapely

from gossan.arrays import Floats

CRS = "EPSG:32640"
ORIGIN = np.array([640_000.0, 3_874_000.0])
SPACING = 1500.0
DOWNSTREAM = np.array([-0.6, -0.8])

# Each element's background, how mafic rock and ore change its logarithm, and its detection limit.
ELEMENTS = {
    "Au_ppb": (1.6, 0.0, 2.6, 1), "Cu_ppm": (30, 0.35, 1.5, 1), "Sb_ppm": (0.6, -0.1, 1.3, 0.1),
    "Pb_ppm": (16, -0.25, 0.9, 2), "Zn_ppm": (70, 0.2, 0.6, 2), "As_ppm": (9, -0.1, 1.2, 0.5),
    "Mo_ppm": (0.9, -0.15, 0.5, 0.2), "Fe_pct": (3.6, 0.3, 0.05, 0.01), "Mn_ppm": (700, 0.2, 0, 5),
    "Ni_ppm": (40, 0.6, 0, 1), "Cr_ppm": (80, 0.7, 0, 2), "Co_ppm": (15, 0.4, 0.05, 1),
    "Ba_ppm": (420, -0.3, 0.1, 5), "Sr_ppm": (260, -0.1, 0, 2), "K_pct": (1.6, -0.35, 0.1, 0.01),
}  # fmt: skip
PATHFINDERS = ["Au", "Cu", "Sb", "Pb", "Zn"]

SAMPLES_PER_DEPOSIT = 22
KNOWN_SHARE = 0.7


@dataclass(frozen=True)
class Sediments:
    """`samples` are as a laboratory reports them, `faults` are shapely lines, and `deposits` has
    name, x, y and whether each is `known`. All are in CRS."""

    samples: pd.DataFrame
    faults: np.ndarray
    deposits: pd.DataFrame

    @property
    def occurrences(self) -> pd.DataFrame:
        return self.deposits[self.deposits["known"]].drop(columns="known")


def stream_sediments(
    samples: int = 1033, *, halo: float = 1.0, fault_control: float = 0.8, seed: int = 0
) -> Sediments:
    """`halo` scales the deposits' anomalies, and `fault_control` is the share that lie on
    faults."""
    random = np.random.default_rng(seed)
    across = int(np.ceil(np.sqrt(samples / 1.2)))
    xy = SPACING * (
        np.column_stack(np.divmod(np.arange(samples), across))[:, ::-1]
        + random.uniform(0.15, 0.85, (samples, 2))
    )
    size = xy.max(axis=0)
    faults = np.array([_fault(size, random) for _ in range(max(round(np.sqrt(samples) / 4), 2))])
    faults = faults[shapely.length(faults) > 0]

    count = max(samples // SAMPLES_PER_DEPOSIT, 1)
    lengths = shapely.length(faults)
    on = shapely.line_interpolate_point(
        random.choice(faults, count, p=lengths / lengths.sum()),
        random.random(count),
        normalized=True,
    )
    beside = shapely.get_coordinates(on) + random.laplace(0, 400, (count, 2))
    deposits = np.where(
        random.random((count, 1)) < fault_control, beside, random.random((count, 2)) * size
    ).clip(0, size)

    ore = np.zeros(samples)
    for deposit, strength in zip(deposits, random.lognormal(0, 0.4, count), strict=True):
        along, aside = (xy - deposit) @ DOWNSTREAM, (xy - deposit) @ [DOWNSTREAM[1], -DOWNSTREAM[0]]
        ore = np.maximum(
            ore,
            strength
            * np.exp(-((aside / 1200) ** 2) - np.abs(along) / np.where(along > 0, 2500, 900)),
        )
    mafic = 1.3 * np.tanh(2 * _field(xy, 18_000, random))
    table = pd.DataFrame({"sample": [f"SS{n + 1:05}" for n in range(samples)]})
    table[["x", "y"]] = (xy + ORIGIN).round()
    for name, (background, rock, tenor, limit) in ELEMENTS.items():
        noise = 0.2 * _field(xy, 6000, random) + random.normal(0, 0.15 + 0.15 * tenor, samples)
        values = background * np.exp(rock * mafic + halo * tenor * ore + noise)
        table[name] = [
            f"<{limit:g}" if value < limit else f"{float(f'{value:.3g}'):g}" for value in values
        ]
    truth = pd.DataFrame((deposits + ORIGIN).round(), columns=["x", "y"])
    truth.insert(0, "name", [f"Deposit {n + 1}" for n in range(count)])
    placed = shapely.transform(faults, lambda points: points + ORIGIN)
    return Sediments(table, placed, truth.assign(known=random.random(count) < KNOWN_SHARE))


def _fault(size: Floats, random: np.random.Generator) -> object:
    """One of two sets, wandering as it goes."""
    heading = random.choice([0.3, 2.0]) + np.cumsum(random.normal(0, 0.07, random.integers(12, 36)))
    path = np.cumsum(1000 * np.column_stack([np.cos(heading), np.sin(heading)]), axis=0)
    return shapely.clip_by_rect(
        shapely.linestrings(path - path.mean(axis=0) + random.random(2) * size), 0, 0, *size
    )


def _field(xy: Floats, across: float, random: np.random.Generator) -> Floats:
    model = gstools.Gaussian(dim=2, len_scale=across / 2)
    return np.asarray(gstools.SRF(model, seed=int(random.integers(2**31)), mode_no=100)(xy.T))
