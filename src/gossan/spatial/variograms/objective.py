"""How well a set of structures fits experimental points, and the search for the best such set."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from gossan.arrays import Floats
from gossan.spatial.ellipsoids import angles_of, axes, to_sphere
from gossan.spatial.variograms.model import KINDS, Structure, StructureKind, Variogram, unit_gammas

RING = 3
"""Separations that stand for the pairs of one experimental point."""

ENOUGH_PAIRS = 150
"""Pairs share their samples, so past about this many, more add little."""

GAUSSIAN_NUGGET = 0.01
"""The least nugget, of the variance, that keeps kriging with a Gaussian structure stable."""

DEGREES_PER_UNIT = 40.0


@dataclass(frozen=True)
class Shape:
    """A structure under trial. Without `own_angles` it shares those of the others that have
    none."""

    kind: StructureKind
    ranges: Floats
    angles: Floats
    sill: float | None = None
    round_: bool = False
    own_angles: bool = False
    held_ranges: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(3, bool))
    held_angles: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(3, bool))


@dataclass(frozen=True)
class Trial:
    """`sills` are the nugget and then each shape's, as shares of the variance."""

    shapes: list[Shape]
    sills: Floats
    misfit: float


@dataclass(frozen=True)
class Objective:
    """`roundness` pulls each range towards its structure's others, and settles those no pair
    sees."""

    table: pd.DataFrame
    separations: Floats
    weight: Floats
    variance: float
    close: float
    flat: bool
    nugget: float | None
    roundness: float = 0.02

    @classmethod
    def of(
        cls, table: pd.DataFrame, variance: float, close: float, flat: bool, nugget: float | None
    ) -> "Objective":
        # Cressie's weights, with gamma held off zero; and the near points, which kriging uses,
        # count more.
        level = np.maximum(table["gamma"] / variance, 0) * 0.7 + 0.3
        trust = table["pairs"] / (table["pairs"] + ENOUGH_PAIRS)
        nearness = 1 / (1 + 4 * table["distance"] / table["distance"].max())
        weight = (np.sqrt(trust) * nearness / level).to_numpy()
        return cls(
            table,
            _rings(table, flat),
            weight / np.linalg.norm(weight),
            variance,
            close,
            flat,
            nugget,
        )

    def expected(self, model: Variogram) -> Floats:
        """The model's gamma at each experimental point."""
        return np.asarray(model(self.separations).reshape(RING, -1).mean(axis=0))

    def fit(self, shapes: Sequence[Shape]) -> Trial:
        """The best ranges, angles and sills, searching from those of `shapes`."""
        start, source = self._parameters(shapes)
        free = np.unique(source[source >= 0])
        kinds = np.array([KINDS.index(shape.kind) for shape in shapes], np.intp)
        observed = self.table["gamma"].to_numpy() / self.variance * self.weight
        held = np.array([self.nugget, *(shape.sill for shape in shapes)], float) / self.variance
        open_, least = np.isnan(held), np.nan_to_num(held)
        least[0] += GAUSSIAN_NUGGET * (
            open_[0] and any(shape.kind == "gaussian" for shape in shapes)
        )
        loose = source[:, :3] >= 0

        def expand(values: Floats) -> Floats:
            flat = start.ravel().copy()
            flat[free] = values
            return np.where(source >= 0, flat[source], start)

        def solve(values: Floats) -> tuple[Floats, Floats]:
            rows = expand(values)
            matrices = np.array([to_sphere(np.exp(r[:3]), r[3:] * DEGREES_PER_UNIT) for r in rows])
            gammas = unit_gammas(kinds, matrices, self.separations).reshape(len(kinds), RING, -1)
            design = np.vstack([self.weight, gammas.sum(axis=1) * (self.weight / RING)])
            sills = least.copy()
            if open_.any():
                sills[open_] += scipy.optimize.nnls(design[open_].T, observed - least @ design)[0]
            logs = np.where(loose, rows[:, :3], 0)
            uneven = (
                logs - logs.sum(axis=1, keepdims=True) / loose.sum(axis=1, keepdims=True).clip(1)
            ) * loose
            return np.append(sills @ design - observed, self.roundness * uneven / 3), sills

        values = start.ravel()[free]
        if len(free):
            is_range = free % 6 < 3
            low = np.where(is_range, np.log(self.close / 2), -np.inf)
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
                ranges=np.where(shape.held_ranges, shape.ranges, np.exp(row[:3])),
                angles=np.where(shape.held_angles, shape.angles, row[3:] * DEGREES_PER_UNIT),
            )
            for shape, row in zip(shapes, expand(values), strict=True)
        ]
        return Trial(fitted, sills, float(residuals @ residuals))

    def _parameters(self, shapes: Sequence[Shape]) -> tuple[Floats, NDArray[np.intp]]:
        """A row of log ranges and angles per shape; and which cell each takes its value from, or
        -1."""
        start = np.array([[*np.log(s.ranges), *s.angles / DEGREES_PER_UNIT] for s in shapes])
        source = np.arange(start.size).reshape(start.shape)
        sharing = [index for index, shape in enumerate(shapes) if not shape.own_angles]
        source[sharing, 3:] = source[sharing[:1], 3:]
        for row, values, shape in zip(source, start, shapes, strict=True):
            if self.flat:
                row[2], row[4:], values[4:] = (
                    row[1],
                    -1,
                    np.where(shape.held_angles, values[3:], 0)[1:],
                )
            if shape.round_:
                row[1:3], row[3:] = row[0], -1
            row[np.append(shape.held_ranges, shape.held_angles)] = -1
        return start, source

    def model(self, trial: Trial, tidy: bool, whole: bool = False) -> Variogram:
        """The trial as a model. `tidy` names the longest axis the major one; `whole` keeps
        structures that came out with no sill."""
        sills = [float(f"{sill:.6g}") for sill in trial.sills * self.variance]
        order = (
            np.argsort(
                -(trial.sills[1:] @ np.log([shape.ranges for shape in trial.shapes])), kind="stable"
            )
            if tidy
            else np.arange(3)
        )
        if self.flat:
            order = np.append(order[order < 2], 2)
        structures = []
        for shape, sill in zip(trial.shapes, sills[1:], strict=True):
            angles = (
                np.round(
                    angles_of(axes(shape.angles)[order]) if tidy else shape.angles, 2 if tidy else 6
                )
                + 0.0
            )
            ranges = [
                r if held else float(f"{r:.4g}")
                for r, held in zip(shape.ranges[order], shape.held_ranges[order], strict=True)
            ]
            if whole or sill > 0:
                structures.append(
                    Structure(
                        shape.kind,
                        sill if shape.sill is None else shape.sill,
                        ranges,
                        angles.tolist(),
                    )
                )
        return Variogram(sills[0] if self.nugget is None else self.nugget, structures)


def _rings(table: pd.DataFrame, flat: bool) -> Floats:
    """For each point, separations of its mean length, spread about its mean vector as its pairs
    are."""
    mean, distance = table[["dx", "dy", "dz"]].to_numpy(), table["distance"].to_numpy()[:, None]
    length = np.linalg.norm(mean, axis=1, keepdims=True).clip(1e-12)
    spread = np.sqrt((distance**2 - length**2).clip(0))
    across = np.cross(
        mean / length, np.where(np.abs(mean[:, 2:]) < 0.9 * length, (0, 0, 1.0), (1.0, 0, 0))
    )
    across /= np.linalg.norm(across, axis=1, keepdims=True).clip(1e-12)
    upward = np.cross(across, mean / length)
    if flat:
        return np.vstack([mean + side * np.sqrt(1.5) * spread * across for side in (-1, 0, 1)])
    turns = 2 * np.pi * np.arange(RING) / RING
    return np.vstack(
        [mean + spread * (np.cos(turn) * across + np.sin(turn) * upward) for turn in turns]
    )
