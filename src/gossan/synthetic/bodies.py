"""Drilled zinc bodies of simple shapes, whose true solids, tonnes and metal are known."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from gossan.arrays import XYZ, Floats, Indices
from gossan.errors import SettingsError
from gossan.spatial.holes.traces import Traces
from gossan.spatial.meshes import Mesh
from gossan.synthetic.body_kinds import KINDS
from gossan.synthetic.core_logs import cut_samples, log_units
from gossan.synthetic.deposit import ORIGIN
from gossan.synthetic.drilling import hole_names, wandering_surveys
from gossan.synthetic.faulted import FaultedBeds
from gossan.synthetic.fields import grid_nodes, random_field, random_surface
from gossan.synthetic.geology import Plane
from gossan.synthetic.solids import solid_below, to_mesh
from gossan.synthetic.tonnage import points_within, tonnage

AIR = "Air"
"""The unit above the ground."""

BACKGROUND = 0.04
"""The expected grade outside the ore, in per cent zinc."""

PURE_SPHALERITE = 67.0
"""No grade exceeds this per cent of zinc."""

DENSITY_PER_GRADE = 0.035
"""The t/m³ that each per cent of zinc adds."""

GRADE_STRUCTURES = ((0.45, (60, 60, 25)), (0.25, (12, 12, 3)))
"""The deviation of log grade, with its ranges along strike, down dip and across the ore."""


class OreBody:
    """A made-up body and its drilling. `ore_body` makes one, and describes what it holds."""

    def __init__(self, kind: str, hole_count: int | None, seed: int) -> None:
        self.kind = kind
        self._recipe = KINDS[kind]
        self.ore = self._recipe.ore
        self.units = tuple(self._recipe.densities)

        # The ground is drawn before the holes, so that it is the same however many there are.
        random = np.random.default_rng([seed, *kind.encode()])
        self._geology, pattern = self._recipe.draw(random)
        self._ground = random_surface(5, 220, random)
        self._grade_fields = [random_field(*structure, random) for structure in GRADE_STRUCTURES]

        target = self._geology.target()
        sites, self.pattern = pattern.cover(target, hole_count)
        collar = self._collars(sites, target, hole_names(len(sites), seed), random)
        survey = wandering_surveys(
            collar, random, aim=(pattern.azimuth, pattern.dip),
            aim_error=(1.2, 0.7), drift=(0.1, 0.1), wander=0.3,
        )  # fmt: skip
        traces = Traces.from_surveys(collar, survey)
        log = log_units(collar, traces, lambda points: self._geology.unit_numbers(points - ORIGIN))
        log["lithology"] = np.array(self.units)[log.pop("unit")]
        self.tables = {
            "collar": collar.rename(columns={"end": "max_depth"}),
            "survey": survey,
            "assay": self._assays(log, traces, random),
            "lithology": log,
        }
        drilled = traces.polylines(collar.set_index("hole")["end"])[XYZ].to_numpy()
        self.bounds = self._box_around(np.vstack([drilled, target + ORIGIN]))

    def __repr__(self) -> str:
        return f"<OreBody: {self._recipe.title}, {len(self.tables['collar']):,} holes>"

    @property
    def plane(self) -> Plane:
        """The overall attitude of the ore."""
        return _on_site(self._geology.plane)

    @property
    def fault(self) -> Plane | None:
        """The plane of the fault, if there is one."""
        return _on_site(self._geology.fault) if isinstance(self._geology, FaultedBeds) else None

    @property
    def slip(self) -> float:
        """How many metres the hanging wall has moved down the fault."""
        return self._geology.slip if isinstance(self._geology, FaultedBeds) else 0.0

    def unit_at(self, points: ArrayLike) -> NDArray[np.str_]:
        """The unit at each row of x, y, z, even beyond `bounds`. Above the ground it is "Air"."""
        return np.array([*self.units, AIR])[self._unit_numbers(_from_origin(points))]

    def grade_at(self, points: ArrayLike) -> Floats:
        """The true per cent of zinc at each row of x, y, z. Above the ground it is NaN."""
        return self.grade_and_density_at(points)[0]

    def grade_and_density_at(self, points: ArrayLike) -> tuple[Floats, Floats]:
        """`grade_at`, and the true density in t/m³."""
        offsets = _from_origin(points)
        return self._grade_and_density(offsets, self._unit_numbers(offsets))

    def solids(self) -> dict[str, Mesh]:
        """Each unit's closed solid. Together they fill `bounds`, up to the ground."""
        return dict(self._solids)

    def resources(self) -> pd.DataFrame:
        """A row for each solid: unit, volume_m3, density, tonnes, Zn_pct and Zn_tonnes."""
        return self._resources.copy()

    @cached_property
    def _resources(self) -> pd.DataFrame:
        return pd.DataFrame([{"unit": unit, **self._tonnage(unit)} for unit in self.units])

    def _tonnage(self, unit: str) -> dict[str, float]:
        solid, (low, high) = self._solids[unit], self.bounds

        def contains(points: Floats) -> NDArray[np.bool_]:
            in_box = ((points > low) & (points < high)).all(axis=1)
            return np.asarray(in_box & (self.unit_at(points) == unit))

        return tonnage(solid.volume, *self.grade_and_density_at(points_within(solid, contains)))

    @cached_property
    def _solids(self) -> dict[str, Mesh]:
        low, high = self.bounds
        parts = self._geology.divide(solid_below(self._ground, low - ORIGIN, high - ORIGIN))
        return {unit: to_mesh(part, ORIGIN) for unit, part in zip(self.units, parts, strict=True)}

    def _unit_numbers(self, offsets: Floats) -> Indices:
        # Collars are rounded to the centimetre, and must not be left in the air.
        in_air = offsets[:, 2] > self._ground(offsets) + 0.006
        return np.where(in_air, len(self.units), self._geology.unit_numbers(offsets))

    def _grade_and_density(self, offsets: Floats, units: Indices) -> tuple[Floats, Floats]:
        restored = self._geology.restore(offsets)
        variance = sum(deviation**2 for deviation, _ in GRADE_STRUCTURES)
        factor = np.exp(sum(field(restored) for field in self._grade_fields) - variance / 2)
        means = [self._recipe.grade if unit == self.ore else BACKGROUND for unit in self.units]
        grade = np.minimum(np.array([*means, np.nan])[units] * factor, PURE_SPHALERITE)
        barren_density = np.array([*self._recipe.densities.values(), np.nan])[units]
        return grade, barren_density + DENSITY_PER_GRADE * grade

    def _collars(
        self, sites: Floats, target: Floats, names: list[str], random: np.random.Generator
    ) -> pd.DataFrame:
        """Collars near the `sites`, of holes that end a little beyond the whole target."""
        jitter = 0.06 * min(self.pattern.hole_spacing, 50)
        plan = (sites + random.normal(0, jitter, sites.shape)).round(2)
        offsets = np.column_stack([plan, self._ground(plan)])
        # Beds are drilled to one level, and a sheet to a plane behind it.
        normal = self._geology.plane.axes[2] if self.fault is None else np.array([0, 0, 1.0])
        to_pass = ((target @ normal).min() - offsets @ normal) / (self.pattern.direction @ normal)
        collar = pd.DataFrame((offsets + ORIGIN).round(2), columns=XYZ)
        collar.insert(0, "hole", names)
        return collar.assign(end=(to_pass.clip(20) + random.uniform(25, 40, len(plan))).round(1))

    def _assays(
        self, log: pd.DataFrame, traces: Traces, random: np.random.Generator
    ) -> pd.DataFrame:
        """The truth at each sample's middle, with errors of 5% in grade and 1% in density."""
        samples = cut_samples(log, np.where(log["lithology"] == self.ore, 1.0, 2.0))
        middles = np.asarray((samples["from"] + samples["to"]) / 2)
        offsets = traces.locate(samples["hole"], middles) - ORIGIN
        grade, density = self._grade_and_density(offsets, self._geology.unit_numbers(offsets))
        measured = np.minimum(grade * random.normal(1, 0.05, len(grade)), PURE_SPHALERITE)
        return samples.assign(
            Zn_pct=measured.round(3).clip(0.001),
            density=(density * random.normal(1, 0.01, len(grade))).round(2),
        )

    def _box_around(self, points: Floats) -> tuple[Floats, Floats]:
        """Corners in whole metres, with the top above all the ground in the box."""
        low, high = np.floor(points.min(axis=0) - 1), np.ceil(points.max(axis=0) + 1)
        east, north, _ = np.linspace(low - ORIGIN, high - ORIGIN, 100).T
        high[2] = np.ceil(ORIGIN[2] + self._ground(grid_nodes(east, north)).max() + 0.1)
        return low, high


def ore_body(kind: str, hole_count: int | None = None, seed: int = 0) -> OreBody:
    """Make up a drilled zinc body, with the truth against which to score a model of it.

    Lengths are in metres, and coordinates are in EPSG:32750. The log is exact to the centimetre.

    Parameters
    ----------
    kind : str
        "seam" (flat, about 9 m thick), "lens" (dipping, about 18 m at its thickest), "vein"
        (steep, about 4 m), "fold" (a folded seam of about 12 m), "faulted" (five beds and a normal
        fault) or "stock" (massive, on fences 100 m apart).
    hole_count : int, optional
        The number of holes to spread over the same ground. By default they are 40 to 50 m apart.
    seed : int
        Decides the body's attitude, shape and grades, and the holes.

    Returns
    -------
    OreBody
        `tables` has the collar, survey, assay and lithology frames for `read_holes`. The truth is
        in `unit_at(points)`, `grade_at(points)`, `solids()` and `resources()`. `units` names the
        units and `ore` the one that is ore. `bounds` is the low and the high corner of the drilled
        box.

    Examples
    --------
    >>> import gossan
    >>> body = gossan.ore_body("lens", hole_count=30)
    >>> len(gossan.read_holes(body.tables).names)
    30
    >>> body.unit_at([body.bounds[0], body.plane.point]).tolist()
    ['Rhyolite', 'Sulphide']
    """
    if kind not in KINDS:
        raise SettingsError(f"'{kind}' is not a kind of ore body. Choose from {', '.join(KINDS)}.")
    if hole_count is not None and hole_count < 1:
        raise SettingsError(f"hole_count must be 1 or more, not {hole_count}.")
    return OreBody(kind, hole_count, seed)


def _from_origin(points: ArrayLike) -> Floats:
    return np.asarray(np.atleast_2d(np.asarray(points, float)) - ORIGIN)


def _on_site(plane: Plane) -> Plane:
    return replace(plane, point=plane.point + ORIGIN)
