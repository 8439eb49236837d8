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
    """Make up a stream-sediment survey of 15 elements over gold-copper deposits.

    Parameters
    ----------
    samples : int
        The number of samples. They are about 1,500 m apart, in EPSG:32640.
    halo : float
        Scales the deposits' anomalies. At 0, only the faults show where deposits are.
    fault_control : float
        The share of the deposits that lie on faults, from 0 to 1.
    seed : int
        The same seed gives the same survey.

    Returns
    -------
    Sediments
        `samples` as a laboratory reports them, `faults` as shapely lines, and all the `deposits`.
        About seven in ten of those are known, and are the `occurrences`.

    Examples
    --------
    >>> import gossan
    >>> sediments = gossan.stream_sediments(samples=220)
    >>> list(sediments.samples)[:5]
    ['sample', 'x', 'y', 'Au_ppb', 'Cu_ppm']
    >>> len(sediments.deposits)
    10
    """
    random = np.random.default_rng(seed)
    across = int(np.ceil(np.sqrt(samples / 1.2)))
    row, column = np.divmod(np.arange(samples), across)
    xy = SPACING * (np.column_stack([column, row]) + random.uniform(0.15, 0.85, (samples, 2)))
    size = xy.max(axis=0)
    faults = np.array([_fault(size, random) for _ in range(max(round(np.sqrt(samples) / 4), 2))])
    faults = faults[shapely.length(faults) > 0]
    count = max(samples // SAMPLES_PER_DEPOSIT, 1)
    deposits = _place_deposits(count, faults, size, fault_control, random)
    table = _assay(xy, _dispersion(xy, deposits, random), halo, random)

    truth = pd.DataFrame((deposits + ORIGIN).round(), columns=["x", "y"])
    truth.insert(0, "name", [f"Deposit {n + 1}" for n in range(count)])
    placed = shapely.transform(faults, lambda points: points + ORIGIN)
    return Sediments(table, placed, truth.assign(known=random.random(count) < KNOWN_SHARE))


def _place_deposits(
    count: int, faults: np.ndarray, size: Floats, fault_control: float, random: np.random.Generator
) -> Floats:
    lengths = shapely.length(faults)
    hosts = random.choice(faults, count, p=lengths / lengths.sum())
    on_fault = shapely.line_interpolate_point(hosts, random.random(count), normalized=True)
    near_fault = shapely.get_coordinates(on_fault) + random.laplace(0, 400, (count, 2))
    is_controlled = random.random((count, 1)) < fault_control
    anywhere = random.random((count, 2)) * size
    return np.asarray(np.where(is_controlled, near_fault, anywhere).clip(0, size))


def _dispersion(xy: Floats, deposits: Floats, random: np.random.Generator) -> Floats:
    """At each sample, the strength of the strongest train of metal shed by a deposit."""
    ore = np.zeros(len(xy))
    for deposit, strength in zip(deposits, random.lognormal(0, 0.4, len(deposits)), strict=True):
        downstream = (xy - deposit) @ DOWNSTREAM
        sideways = (xy - deposit) @ [DOWNSTREAM[1], -DOWNSTREAM[0]]
        decay_length = np.where(downstream > 0, 2500, 900)
        train = np.exp(-((sideways / 1200) ** 2) - np.abs(downstream) / decay_length)
        ore = np.maximum(ore, strength * train)
    return ore


def _assay(xy: Floats, ore: Floats, halo: float, random: np.random.Generator) -> pd.DataFrame:
    """The laboratory's table, as text to three figures and with detection limits."""
    mafic = 1.3 * np.tanh(2 * _field(xy, 18_000, random))
    table = pd.DataFrame({"sample": [f"SS{n + 1:05}" for n in range(len(xy))]})
    table[["x", "y"]] = (xy + ORIGIN).round()
    for name, (background, rock, tenor, limit) in ELEMENTS.items():
        noise = 0.2 * _field(xy, 6000, random) + random.normal(0, 0.15 + 0.15 * tenor, len(xy))
        values = background * np.exp(rock * mafic + halo * tenor * ore + noise)
        table[name] = [
            f"<{limit:g}" if value < limit else f"{float(f'{value:.3g}'):g}" for value in values
        ]
    return table


def _fault(size: Floats, random: np.random.Generator) -> object:
    """A wandering fault that strikes in one of two directions."""
    heading = random.choice([0.3, 2.0]) + np.cumsum(random.normal(0, 0.07, random.integers(12, 36)))
    path = np.cumsum(1000 * np.column_stack([np.cos(heading), np.sin(heading)]), axis=0)
    return shapely.clip_by_rect(
        shapely.linestrings(path - path.mean(axis=0) + random.random(2) * size), 0, 0, *size
    )


def _field(xy: Floats, across: float, random: np.random.Generator) -> Floats:
    model = gstools.Gaussian(dim=2, len_scale=across / 2)
    return np.asarray(gstools.SRF(model, seed=int(random.integers(2**31)), mode_no=100)(xy.T))
