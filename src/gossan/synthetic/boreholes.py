"""Synthetic boreholes in three stages: layers, a property at every step, and the probe's
response."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, model_validator
from scipy.ndimage import correlate1d

from gossan.arrays import Floats, Indices
from gossan.errors import SettingsError

ORIGIN = np.array([520_000.0, 4_980_000.0, 180.0])
CRS = "EPSG:32642"
SPACING = 100.0
TOP = 300.0
"""The depth at which logging begins."""

MOST_ROWS = 5_000_000

Positive = Annotated[float, Field(gt=0, le=1e6)]
Spread = Annotated[float, Field(ge=0)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Rock(Part):
    """`share` is of the layers, which are between the two values of `thickness` metres thick.
    `properties` has a mean and a standard deviation for each curve."""

    share: Spread
    thickness: tuple[Positive, Positive]
    properties: dict[str, tuple[float, Spread]]


class Probe(Part):
    """`weights` run down the probe, a step apart. With `log`, the properties and the `noise` are
    those of the curve's natural logarithm."""

    weights: Annotated[list[Spread], Field(min_length=1, max_length=501)]
    noise: Spread = 0.0
    log: bool = False
    unit: str = ""

    @model_validator(mode="after")
    def _check_weights(self) -> Self:
        if not sum(self.weights):
            raise ValueError("a probe's weights cannot all be zero")
        return self

    def response(self, values: Floats, power: int = 1) -> Floats:
        """The weighted mean around each step; with `power` 2, how variances add up."""
        weights = (np.array(self.weights) / sum(self.weights)) ** power
        return np.asarray(correlate1d(values, weights, axis=0, mode="nearest"))


class Recipe(Part):
    """The rocks and probes that `synthetic_wells` draws from.

    Parameters
    ----------
    step : float
        The distance between readings, in metres.
    probes : dict
        For each curve: `weights`, the probe's sensitivity at points a step apart; and optionally
        `noise`, a standard deviation in the curve's unit, `unit`, and `log`, which makes the
        properties and the noise those of the curve's natural logarithm.
    rocks : dict
        For each rock: its `share` of the layers; their least and greatest `thickness`, in metres;
        and `properties`, a mean and a standard deviation for each curve.

    Examples
    --------
    >>> import gossan
    >>> recipe = gossan.Recipe(
    ...     probes={"GR": {"weights": [1], "unit": "API"}},
    ...     rocks={
    ...         "Clay": {"share": 0.3, "thickness": [0.5, 2], "properties": {"GR": [120, 0]}},
    ...         "Sand": {"share": 0.7, "thickness": [1, 4], "properties": {"GR": [40, 0]}},
    ...     },
    ... )
    >>> logs = gossan.synthetic_wells(wells=2, length=50, recipe=recipe)
    >>> logs.groupby("lithology")["GR [API]"].mean().to_dict()
    {'Clay': 120.0, 'Sand': 40.0}
    """

    step: Annotated[float, Field(ge=0.001, le=10)] = 0.1
    probes: Annotated[dict[str, Probe], Field(min_length=1)]
    rocks: Annotated[dict[str, Rock], Field(min_length=1)]

    @model_validator(mode="after")
    def _check_rocks(self) -> Self:
        for name, rock in self.rocks.items():
            if rock.properties.keys() != self.probes.keys():
                raise ValueError(f"{name} needs properties for just {', '.join(self.probes)}")
        if not any(rock.share for rock in self.rocks.values()):
            raise ValueError("the rocks' shares cannot all be zero")
        return self

    def layers(self, steps: int, random: np.random.Generator) -> Indices:
        """Stage one: the rock at each step, by its place in `rocks`."""
        shares = np.array([rock.share for rock in self.rocks.values()])
        rock = random.choice(len(shares), steps, p=shares / shares.sum())
        low, high = np.sort([kind.thickness for kind in self.rocks.values()])[rock].T
        counts = np.rint(random.uniform(low, high) / self.step).clip(1, steps).astype(np.intp)
        return np.asarray(rock[np.searchsorted(counts.cumsum(), np.arange(steps), "right")])

    def headed(self, curves: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        """The curves under headers that give their units."""
        units = {name: self.probes[name].unit for name in curves}
        return {
            f"{name} [{units[name]}]" if units[name] else name: values
            for name, values in curves.items()
        }

    def logged(self, rock: Indices, random: np.random.Generator) -> dict[str, Floats]:
        """Stages two and three, down one unbroken run of rocks."""
        curves = {}
        for name, probe in self.probes.items():
            mean, spread = np.array([kind.properties[name] for kind in self.rocks.values()])[rock].T
            drawn = mean + spread * random.normal(size=len(rock))
            measured = probe.response(drawn) + probe.noise * random.normal(size=len(rock))
            curves[name] = np.exp(measured) if probe.log else measured
        return curves

    def logged_wells(
        self, rocks: Iterable[Indices], random: np.random.Generator
    ) -> dict[str, Floats]:
        """Each curve with a row per well, for wells of one length."""
        logs = [self.logged(rock, random) for rock in rocks]
        return {name: np.array([log[name] for log in logs]) for name in self.probes}


def tapered(length: float, step: float) -> list[float]:
    """The weights of a probe that is `length` long, and most sensitive at its middle."""
    half = round(length / step / 2)
    return [float(half + 1 - abs(place)) for place in range(-half, half + 1)]


def _rock(share: float, thickness: tuple[float, float], *curves: tuple[float, float]) -> Rock:
    properties = dict(zip(("AR", "SP", "GR"), curves, strict=True))
    return Rock(share=share, thickness=thickness, properties=properties)


SANDS_AND_CLAYS = Recipe(
    probes={
        "AR": Probe(weights=tapered(1.0, 0.1), noise=0.15, unit="ohm.m"),
        "SP": Probe(weights=tapered(1.0, 0.1), noise=0.5, unit="mV"),
        "GR": Probe(weights=tapered(0.4, 0.1), noise=1.5, unit="uR/h"),
    },
    rocks={
        "Clay": _rock(0.20, (0.2, 2.0), (4.5, 1.2), (0, 6), (22, 6)),
        "Silt": _rock(0.10, (0.2, 1.5), (6.5, 1.8), (-4, 7), (19, 6)),
        "Fine sand": _rock(0.22, (0.8, 3.0), (9, 2.6), (-11, 9), (15, 5)),
        "Medium sand": _rock(0.26, (1.0, 4.0), (11, 3.2), (-14, 9), (13.5, 5)),
        "Coarse sand": _rock(0.12, (0.8, 3.0), (13.5, 4), (-16, 9), (12.5, 5)),
        "Gravel": _rock(0.05, (0.4, 2.0), (17, 5), (-17, 9), (12.5, 5)),
        "Sandstone": _rock(0.05, (0.2, 0.5), (30, 8), (-6, 7), (12, 5)),
    },
)


def logged_depths(wells: int, length: float, step: float) -> Floats:
    if wells * length / step > MOST_ROWS:
        raise SettingsError(f"{wells:,} wells of {length:g} m would pass {MOST_ROWS:,} rows.")
    return TOP + step * np.arange(max(round(length / step), 1), dtype=float)


def well_sites(count: int, prefix: str, random: np.random.Generator) -> pd.DataFrame:
    """hole, x, y, z of collars, roughly on a square grid."""
    across, number = int(np.ceil(np.sqrt(count))), np.arange(count)
    offset = SPACING * (
        np.column_stack(np.divmod(number, across)) + random.uniform(-0.25, 0.25, (count, 2))
    )
    height = 3 * np.sin(offset[:, 0] / 310) + 2 * np.cos(offset[:, 1] / 230)
    x, y, z = (ORIGIN + np.column_stack([offset, height])).round(2).T
    return pd.DataFrame({"hole": [f"{prefix}{n + 1:03}" for n in number], "x": x, "y": y, "z": z})


def log_table(
    sites: pd.DataFrame, depth: Floats, columns: Mapping[str, np.ndarray]
) -> pd.DataFrame:
    """hole, depth, the collar's x, y, z and `columns`, which have a row for each site."""
    table = sites.loc[sites.index.repeat(len(depth))].reset_index(drop=True)
    table.insert(1, "depth", np.tile(depth.round(6), len(sites)))
    return table.assign(**{name: values.ravel() for name, values in columns.items()})


def synthetic_wells(
    wells: int = 36, length: float = 150.0, recipe: Recipe = SANDS_AND_CLAYS, seed: int = 0
) -> pd.DataFrame:
    """Make up well logs: draw layers, then a property at every step, then the probe's response.

    Each well's layers are drawn separately, so no bed can be followed between wells.

    Parameters
    ----------
    wells : int
        The number of wells. They are about 100 m apart, in EPSG:32642.
    length : float
        The length logged in each, in metres, from a depth of 300 m.
    recipe : Recipe
        The rocks and probes. By default, seven sands and clays with AR, SP and GR curves.
    seed : int
        The same seed gives the same wells.

    Returns
    -------
    DataFrame
        hole, depth, the collar's x, y and z, the curves and `lithology`, ready for `read_wells`.

    Examples
    --------
    >>> import gossan
    >>> logs = gossan.synthetic_wells(wells=4, length=20)
    >>> len(logs)
    800
    >>> list(logs)
    ['hole', 'depth', 'x', 'y', 'z', 'AR [ohm.m]', 'SP [mV]', 'GR [uR/h]', 'lithology']
    """
    random = np.random.default_rng(seed)
    sites = well_sites(wells, f"S{seed}-" if seed else "S", random)
    depth = logged_depths(wells, length, recipe.step)
    rock = [recipe.layers(len(depth), random) for _ in range(wells)]
    curves = recipe.logged_wells(rock, random)
    lithology = np.array(list(recipe.rocks))[rock]
    return log_table(sites, depth, recipe.headed(curves) | {"lithology": lithology})
