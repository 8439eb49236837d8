"""A recipe fitted to labelled wells, and twins: their layers with synthetic curves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.columns.labels import hole_codes, natural_order
from gossan.errors import InputError
from gossan.models.labels import MOST_CLASSES, as_classes
from gossan.models.wells.beds import logged_beds
from gossan.models.wells.features.layout import Curve, Layout
from gossan.models.wells.features.log import Log
from gossan.models.wells.method import Task
from gossan.models.wells.variables import usable_columns
from gossan.spatial.wells.database import Wells
from gossan.synthetic.boreholes import Probe, Recipe, Rock, tapered

PROBE_LENGTHS = (0.0, 0.4, 0.7, 1.0, 1.5, 2.0)
"""In metres. Each curve gets the one that best explains how it rounds off contacts."""

MOST_ROWS = 100_000


def fit_recipe(logs: Sequence[Log], layout: Layout, classes: Sequence[str]) -> Recipe:
    """Each rock keeps its share of the length, and each curve its mean and spread in each rock."""
    labelled = np.concatenate([log.rock >= 0 for log in logs])
    rows = np.flatnonzero(labelled)[:: labelled.sum() // MOST_ROWS + 1]
    rock = np.concatenate([_filled_rock(log) for log in logs])
    curves = np.vstack([log.curves for log in logs])[rows]
    is_rock = np.eye(len(classes), dtype=np.float32)[rock]
    probes = [Probe(weights=tapered(length, layout.step)) for length in PROBE_LENGTHS]
    probe_shares = [probe.response(is_rock)[rows].astype(float) for probe in probes]
    fits = {
        curve.name: _fit_curve(curve, values, rock[rows], probes, probe_shares)
        for curve, values in zip(layout.curves, curves.T, strict=True)
    }
    bed, steps = logged_beds(logs)
    shares = np.bincount(bed, minlength=len(classes)) / len(bed)
    # A rock that is drawn twice running makes one bed, so layers are thinner than beds.
    thickness = steps * layout.step * (1 - shares @ shares or 1)
    rocks = {}
    for index, name in enumerate(classes):
        of_rock = thickness[bed == index] if shares[index] else thickness
        thinnest = min(np.quantile(of_rock, 0.1), of_rock.mean())
        rocks[name] = Rock(
            share=round(shares[index], 6),
            thickness=(round(thinnest, 4) or 1e-4, round(2 * of_rock.mean() - thinnest, 4) or 1e-4),
            properties={curve: tuple(properties[index]) for curve, (_, properties) in fits.items()},
        )
    return Recipe(
        step=layout.step, probes={name: fit[0] for name, fit in fits.items()}, rocks=rocks
    )


def _fit_curve(
    curve: Curve,
    values: np.ndarray,
    rock: Indices,
    probes: Sequence[Probe],
    probe_shares: Sequence[Floats],
) -> tuple[Probe, Floats]:
    """By least squares, since a reading is the rocks' means weighted by what the probe sees."""
    measured = ~np.isnan(values)
    values, rock, classes = values[measured].astype(float), rock[measured], probe_shares[0].shape[1]
    trials = []
    for shares in (shares[measured] for shares in probe_shares):
        # The slight ridge gives the curve's median to a rock in which it was not measured.
        means = np.linalg.solve(shares.T @ shares + 0.01 * np.eye(classes), shares.T @ values)
        trials.append((means, (values - shares @ means) ** 2))
    best = int(np.argmin([errors.sum() for _, errors in trials]))
    (means, errors), probe = trials[best], probes[best]
    variance = np.bincount(rock, errors, classes) / np.bincount(rock, minlength=classes).clip(1)
    spreads = np.sqrt(variance / probe.response(np.ones(1), power=2))
    properties = np.column_stack([means * curve.spread + curve.centre, spreads * curve.spread])
    probe = probe.model_copy(update={"log": bool(curve.floor), "unit": curve.unit or ""})
    return probe, properties.round(6)


def _filled_rock(log: Log) -> Indices:
    """Unlabelled nodes take the rock above them, for the probe to see."""
    rock = pd.Series(log.rock).where(log.rock >= 0)
    return np.asarray(rock.ffill().bfill().fillna(0), np.intp)


def _twin_curves(log: Log, recipe: Recipe, random: np.random.Generator) -> pd.DataFrame:
    """Synthetic curves for the layers of `log`, blank wherever its own are."""
    return pd.DataFrame(recipe.logged(_filled_rock(log), random)).mask(np.isnan(log.curves))


def twins_of(logs: Sequence[Log], layout: Layout, task: Task) -> list[Log]:
    """Make a twin of each training well: its logged layers, with synthetic curves.

    Pass this function to `LogClassifier.fit`, which calls it inside each fold. The curves come from
    a `Recipe` that is fitted to that fold's training wells alone.

    Parameters
    ----------
    logs : sequence of Log
        The training wells, on the model's step.
    layout : Layout
        The model's curves, and its step in metres.
    task : Task
        The classes and the seed.

    Returns
    -------
    list of Log
        A twin of each log, which is held out together with it.

    Examples
    --------
    >>> import gossan
    >>> wells = gossan.read_wells(gossan.synthetic_wells(wells=4, length=15))
    >>> model = gossan.LogClassifier(["AR", "SP"], learner="knn", folds=2)
    >>> model = model.fit(wells, "lithology", twins=gossan.twins_of)
    >>> model.held_out_["hole"].unique().tolist()
    ['S001', 'S002', 'S003', 'S004']
    """
    recipe, random = fit_recipe(logs, layout, task.classes), np.random.default_rng(task.seed)
    twins = []
    for log in logs:
        synthetic = _twin_curves(log, recipe, random)
        curves = [curve.standardised(synthetic[curve.name].to_numpy()) for curve in layout.curves]
        twins.append(replace(log, curves=np.column_stack(curves).astype(np.float32), twin=True))
    return twins


@dataclass(frozen=True)
class RecipeFit:
    """Labelled wells, and the `recipe` that they give."""

    logs: list[Log]
    recipe: Recipe

    @classmethod
    def of(cls, wells: Wells, target: str, variables: Sequence[str] | None = None) -> Self:
        target = wells.column(target)
        rock = as_classes(wells.rows[target], {})
        classes = natural_order(rock.dropna().unique())
        if not 0 < len(classes) <= MOST_CLASSES:
            raise InputError(
                f"{target} has {len(classes):,} classes; 1 to {MOST_CLASSES} are needed."
            )
        columns = usable_columns(wells, variables, target, rock)[0]
        layout = Layout.of(wells, [name for name in columns if name in wells.curves])
        logs = layout.logs(wells, hole_codes(rock, pd.Index(classes))[0])
        logs = [log for log in logs if len(log.labelled)]
        return cls(logs, fit_recipe(logs, layout, classes))

    def twins(self, seed: int = 0) -> pd.DataFrame:
        """hole, depth, x, y, z, the curves and lithology of a twin of each well, in metres."""
        random, classes, tables = np.random.default_rng(seed), np.array(list(self.recipe.rocks)), []
        for log in self.logs:
            synthetic = _twin_curves(log, self.recipe, random)
            place = pd.DataFrame(
                np.column_stack([log.nodes.depth, log.xyz]), columns=["depth", *"xyz"]
            )
            table = place.round(6).assign(
                **self.recipe.headed(dict(synthetic.items())), lithology=classes[log.rock]
            )
            table.insert(0, "hole", f"{log.name} twin")
            tables.append(table[log.rock >= 0])
        return pd.concat(tables, ignore_index=True).dropna(axis=1, how="all")
