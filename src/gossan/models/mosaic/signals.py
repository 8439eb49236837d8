"""From assays to the standardised logs or log-ratios that a mosaic works on."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.columns.assays import is_concentration
from gossan.columns.cells import BELOW, Numbers
from gossan.errors import SettingsError
from gossan.spatial.mosaic.imputation import LogNormal
from gossan.spatial.mosaic.log_ratios import Transform, contrasts

Setting = Literal["auto", "alr", "clr", "ilr", "log", "none"]

FEWEST_FOR_RATIOS = 5


@dataclass(frozen=True)
class Signals:
    """A row per sample and a column per signal.

    `features` has no blanks, and serves to classify; `assayed` says which of them rest on an
    assay. `curves` is NaN elsewhere, and serves to find boundaries. `values` is the variables in
    their own units, with those below detection imputed. `doubtful_edges` are the samples at whose
    top a step may be only a change of laboratory.
    """

    features: Floats
    assayed: NDArray[np.bool_]
    curves: Floats
    values: Floats
    doubtful_edges: Indices = field(default_factory=lambda: np.zeros(0, np.intp))


@dataclass(frozen=True)
class SignalRecipe:
    """The fitted transform from variables to signals. `parts` are taken as logarithms or log-
    ratios, and `others` as they are.

    With alr, the denominator is the last part. `smallest` is each part's least positive value,
    which is the limit that a zero is taken to lie below.
    """

    parts: tuple[str, ...]
    others: tuple[str, ...]
    transform: Transform
    smallest: Floats
    model: LogNormal
    centre: Floats
    spread: Floats

    @classmethod
    def fit(
        cls, columns: Mapping[str, Numbers], parts: tuple[str, ...], transform: Transform
    ) -> tuple[SignalRecipe, Signals]:
        """The recipe for `columns`, and their signals."""
        others = tuple(header for header in columns if header not in parts)
        smallest = np.array([columns[h].values[columns[h].values > 0].min() for h in parts])
        logs, below = _logs(columns, parts, smallest)
        ratios = transform != "log"
        model = LogNormal.fit(logs, below, ratios) if parts else LogNormal(smallest, np.eye(0))
        unscaled = cls(parts, others, transform, smallest, model, np.zeros(1), np.ones(1))
        raw = unscaled._unscaled(columns)
        centre = np.nanmean(raw.features, axis=0)
        spread = np.sqrt(np.nanmean((raw.features - centre) ** 2, axis=0, where=raw.assayed))
        # A constant signal must stay flat, and not have its round-off magnified.
        spread[spread <= 1e-9 * np.maximum(np.abs(centre), ratios)] = np.inf
        recipe = replace(unscaled, centre=centre, spread=spread)
        return recipe, recipe._standardised(raw)

    @property
    def variables(self) -> tuple[str, ...]:
        return self.parts + self.others

    @property
    def sources(self) -> tuple[str, ...]:
        """The variable that each signal is mainly about."""
        return (self.parts[:-1] if self.transform in ("alr", "ilr") else self.parts) + self.others

    @property
    def names(self) -> list[str]:
        function = self.transform if self.transform in ("clr", "ilr") else "ln"
        over = f"/{self.parts[-1]}" if self.transform == "alr" else ""
        return [f"{function}({h}{over})" if h in self.parts else h for h in self.sources]

    def apply(self, columns: Mapping[str, Numbers]) -> Signals:
        return self._standardised(self._unscaled(columns))

    def _unscaled(self, columns: Mapping[str, Numbers]) -> Signals:
        logs, below = _logs(columns, self.parts, self.smallest)
        assayed = ~np.isnan(logs)
        filled = self.model.impute(logs, below) if self.parts else logs
        logs = np.where(assayed, filled, np.nan)
        basis = contrasts(self.transform, len(self.parts))
        features = filled @ basis
        curves = features if assayed.all() else self._curves(logs, basis)
        untransformed = _stack([columns[header].values for header in self.others], len(logs))
        curves = np.hstack([curves, untransformed])
        return Signals(
            np.hstack([features, untransformed]),
            ~np.isnan(curves),
            curves,
            np.hstack([np.exp(logs), untransformed]),
        )

    def _standardised(self, raw: Signals) -> Signals:
        features = (raw.features - self.centre) / self.spread
        features[np.isnan(features)] = 0
        return Signals(features, raw.assayed, (raw.curves - self.centre) / self.spread, raw.values)

    def _curves(self, logs: Floats, basis: Floats) -> Floats:
        """Log-ratios whose steps use only the parts that two neighbouring samples share.

        A part that stops being assayed would otherwise shift the denominator, and make a boundary
        in every other curve.
        """
        if self.transform == "log":
            return logs
        steps = np.diff(logs, axis=0, prepend=logs[:1])
        shared = np.count_nonzero(~np.isnan(steps), axis=1)
        reference = np.nansum(steps, axis=1) / shared.clip(1)
        if self.transform == "alr":
            reference = np.where(np.isnan(steps[:, -1]), reference, steps[:, -1])
        if self.transform == "ilr":
            return np.asarray(np.nan_to_num(steps - reference[:, None]).cumsum(axis=0) @ basis)
        return np.asarray(logs - reference.cumsum()[:, None])[:, : basis.shape[1]]


def fewest_assays(transform: Transform) -> int:
    """One part alone makes no ratio."""
    return 1 if transform == "log" else 2


def plan(
    columns: Mapping[str, Numbers], setting: Setting, denominator: str | None, grades: bool
) -> tuple[tuple[str, ...], Transform]:
    """Which columns are parts of a composition, and how they are transformed.

    `grades` are logged and not ratioed by default: ratios would discard how rich a sample is.
    """
    if setting not in ("auto", "alr", "clr", "ilr", "log", "none"):
        raise SettingsError(f"'{setting}' is not one of auto, alr, clr, ilr, log and none.")
    if denominator is None and setting == "alr":
        raise SettingsError("The alr transform needs a denominator, as in --alr Ti.")
    if denominator is not None:
        if setting not in ("auto", "alr"):
            raise SettingsError(f"--alr cannot go with --transform {setting}.")
        setting = "alr"
    if setting == "none":
        return (), "log"
    parts = [h for h in columns if h != denominator and (setting != "auto" or is_concentration(h))]
    parts += [denominator] if denominator else []
    for header in parts:
        if (columns[header].values < 0).any() or not (columns[header].values > 0).any():
            raise SettingsError(
                f"{header} is not above zero, so it has no logarithm. Use --transform none."
            )
    if setting == "auto":
        use_ratios = len(parts) >= FEWEST_FOR_RATIOS and not grades
        return tuple(parts), "clr" if use_ratios else "log"
    if setting != "log" and len(parts) < 2:
        raise SettingsError("Log-ratios need at least two variables.")
    return tuple(parts), setting


def _stack(columns: list[np.ndarray], rows: int) -> Floats:
    return np.column_stack(columns) if columns else np.empty((rows, 0))


def _logs(
    columns: Mapping[str, Numbers], parts: tuple[str, ...], smallest: Floats
) -> tuple[Floats, NDArray[np.bool_]]:
    rows = len(next(iter(columns.values())).values)
    values = _stack([columns[header].values for header in parts], rows)
    below = (_stack([columns[header].state for header in parts], rows) == BELOW) | (values <= 0)
    return np.log(np.where(values <= 0, smallest, values)), below & ~np.isnan(values)
