"""How well a set of structures fits experimental points, and the search for the best such set.

For given ranges and angles the best nugget and sills are a small non-negative linear problem, so
only the ranges and angles are searched.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from gossan.arrays import Floats
from gossan.spatial.ellipsoids import angles_of, axes, to_sphere
from gossan.spatial.variograms.model import KINDS, Structure, StructureKind, Variogram, unit_gammas

SEPARATIONS_PER_POINT = 3
"""They stand for the pairs of one experimental point."""

ENOUGH_PAIRS = 150
"""Pairs share their samples, so past about this many, more add little."""

GAUSSIAN_NUGGET = 0.01
"""The least nugget, of the variance, that keeps kriging with a Gaussian structure stable."""

DEGREES_PER_UNIT = 40.0
"""Scales the angles, so that the search takes like steps in them and in the log ranges."""


@dataclass(frozen=True)
class Shape:
    """A structure under trial. Shapes share their angles, but for any that has separate ones."""

    kind: StructureKind
    ranges: Floats
    angles: Floats
    sill: float | None = None
    is_sphere: bool = False
    has_separate_angles: bool = False
    fixed_ranges: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(3, bool))
    fixed_angles: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(3, bool))


@dataclass(frozen=True)
class Trial:
    """`sills` are the nugget and then each shape's, as shares of the variance."""

    shapes: list[Shape]
    sills: Floats
    misfit: float


@dataclass(frozen=True)
class Objective:
    """The weighted misfit of a model to experimental points.

    `roundness` is a penalty that pulls each range towards its structure's others. It also settles
    the ranges along which there are no pairs.
    """

    table: pd.DataFrame
    separations: Floats
    weight: Floats
    variance: float
    sample_spacing: float
    is_2d: bool
    nugget: float | None
    roundness: float = 0.02

    @classmethod
    def of(
        cls,
        table: pd.DataFrame,
        variance: float,
        sample_spacing: float,
        is_2d: bool,
        nugget: float | None,
    ) -> Objective:
        # Cressie's weights, with gamma kept off zero. Near points, which kriging uses, count more.
        level = np.maximum(table["gamma"] / variance, 0) * 0.7 + 0.3
        reliability = table["pairs"] / (table["pairs"] + ENOUGH_PAIRS)
        nearness = 1 / (1 + 4 * table["distance"] / table["distance"].max())
        weight = (np.sqrt(reliability) * nearness / level).to_numpy()
        return cls(
            table,
            _representative_separations(table, is_2d),
            weight / np.linalg.norm(weight),
            variance,
            sample_spacing,
            is_2d,
            nugget,
        )

    def expected(self, model: Variogram) -> Floats:
        """The model's gamma at each experimental point."""
        return np.asarray(model(self.separations).reshape(SEPARATIONS_PER_POINT, -1).mean(axis=0))

    def fit(self, shapes: Sequence[Shape]) -> Trial:
        """The best ranges, angles and sills, searching from those of `shapes`."""
        start, source = self._parameters(shapes)
        free = np.unique(source[source >= 0])
        kinds = np.array([KINDS.index(shape.kind) for shape in shapes], np.intp)
        observed = self.table["gamma"].to_numpy() / self.variance * self.weight
        # The nugget and the sills, with NaN for those to be fitted.
        fixed_sills = np.array([self.nugget, *(shape.sill for shape in shapes)], float)
        is_free_sill = np.isnan(fixed_sills)
        least_sills = np.nan_to_num(fixed_sills / self.variance)
        if is_free_sill[0] and any(shape.kind == "gaussian" for shape in shapes):
            least_sills[0] += GAUSSIAN_NUGGET
        is_free_range = source[:, :3] >= 0

        def expand(values: Floats) -> Floats:
            """Every shape's row of parameters, from the free ones."""
            cells = start.ravel().copy()
            cells[free] = values
            return np.where(source >= 0, cells[source], start)

        def solve(values: Floats) -> tuple[Floats, Floats]:
            """The residuals, and the best sills, for these ranges and angles."""
            rows = expand(values)
            matrices = np.array([to_sphere(np.exp(r[:3]), r[3:] * DEGREES_PER_UNIT) for r in rows])
            gammas = unit_gammas(kinds, matrices, self.separations).reshape(
                len(kinds), SEPARATIONS_PER_POINT, -1
            )
            design = np.vstack(
                [self.weight, gammas.sum(axis=1) * (self.weight / SEPARATIONS_PER_POINT)]
            )
            sills = least_sills.copy()
            if is_free_sill.any():
                sills[is_free_sill] += scipy.optimize.nnls(
                    design[is_free_sill].T, observed - least_sills @ design
                )[0]
            logs = np.where(is_free_range, rows[:, :3], 0)
            mean_log = logs.sum(axis=1, keepdims=True) / is_free_range.sum(
                axis=1, keepdims=True
            ).clip(1)
            elongation = (logs - mean_log) * is_free_range
            return np.append(sills @ design - observed, self.roundness * elongation / 3), sills

        values = start.ravel()[free]
        if len(free):
            is_range = free % 6 < 3
            low = np.where(is_range, np.log(self.sample_spacing / 2), -np.inf)
            high = np.where(is_range, np.log(6 * self.table["distance"].max()), np.inf)
            values = scipy.optimize.least_squares(
                lambda values: solve(values)[0],
                values.clip(low + 1e-3, high - 1e-3),
                bounds=(low, high),
                ftol=1e-3,
                xtol=1e-3,
                max_nfev=40,
            ).x
        residuals, sills = solve(values)
        fitted = [
            replace(
                shape,
                ranges=np.where(shape.fixed_ranges, shape.ranges, np.exp(row[:3])),
                angles=np.where(shape.fixed_angles, shape.angles, row[3:] * DEGREES_PER_UNIT),
            )
            for shape, row in zip(shapes, expand(values), strict=True)
        ]
        return Trial(fitted, sills, float(residuals @ residuals))

    def _parameters(self, shapes: Sequence[Shape]) -> tuple[Floats, NDArray[np.intp]]:
        """A row for each shape of three log ranges and three angles, and the source of each.

        A source is the flat index of the cell that a parameter takes its value from, so that tied
        parameters have the same one. It is -1 for a fixed parameter.
        """
        start = np.array([[*np.log(s.ranges), *s.angles / DEGREES_PER_UNIT] for s in shapes])
        source = np.arange(start.size).reshape(start.shape)
        sharing = [index for index, shape in enumerate(shapes) if not shape.has_separate_angles]
        source[sharing, 3:] = source[sharing[:1], 3:]
        for row, values, shape in zip(source, start, shapes, strict=True):
            if self.is_2d:
                # On a map the minor range follows the semi-major, and dip and rake are not fitted.
                row[2] = row[1]
                row[4:] = -1
                values[4:] = np.where(shape.fixed_angles[1:], values[4:], 0)
            if shape.is_sphere:
                row[1:3], row[3:] = row[0], -1
            row[np.append(shape.fixed_ranges, shape.fixed_angles)] = -1
        return start, source

    def model(
        self, trial: Trial, longest_axis_first: bool, keep_empty_structures: bool
    ) -> Variogram:
        """The trial as a model, with its fitted numbers rounded."""
        nugget, *sills = (float(f"{sill:.6g}") for sill in trial.sills * self.variance)
        order = np.arange(3)
        if longest_axis_first:
            log_ranges = trial.sills[1:] @ np.log([shape.ranges for shape in trial.shapes])
            order = np.argsort(-log_ranges, kind="stable")
        if self.is_2d:
            order = np.append(order[order < 2], 2)
        structures = []
        for shape, sill in zip(trial.shapes, sills, strict=True):
            if not (sill > 0 or keep_empty_structures):
                continue
            if longest_axis_first:
                angles = np.round(angles_of(axes(shape.angles)[order]), 2)
            else:
                angles = np.round(shape.angles, 6)
            # Adding zero turns -0.0 into 0.0.
            angles += 0.0
            rounded = [float(f"{length:.4g}") for length in shape.ranges]
            ranges = np.where(shape.fixed_ranges, shape.ranges, rounded)[order]
            sill = sill if shape.sill is None else shape.sill
            structures.append(Structure(shape.kind, sill, ranges.tolist(), angles.tolist()))
        return Variogram(nugget if self.nugget is None else self.nugget, structures)


def _representative_separations(table: pd.DataFrame, is_2d: bool) -> Floats:
    """For each point, separations of its mean length, spread as widely as its pairs are."""
    mean, distance = table[["dx", "dy", "dz"]].to_numpy(), table["distance"].to_numpy()[:, None]
    length = np.linalg.norm(mean, axis=1, keepdims=True).clip(1e-12)
    spread = np.sqrt((distance**2 - length**2).clip(0))
    is_steep = np.abs(mean[:, 2:]) >= 0.9 * length
    across = np.cross(mean / length, np.where(is_steep, (1.0, 0, 0), (0, 0, 1.0)))
    across /= np.linalg.norm(across, axis=1, keepdims=True).clip(1e-12)
    upward = np.cross(across, mean / length)
    if is_2d:
        return np.vstack([mean + side * np.sqrt(1.5) * spread * across for side in (-1, 0, 1)])
    turns = 2 * np.pi * np.arange(SEPARATIONS_PER_POINT) / SEPARATIONS_PER_POINT
    return np.vstack(
        [mean + spread * (np.cos(turn) * across + np.sin(turn) * upward) for turn in turns]
    )
