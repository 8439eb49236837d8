"""Kriged proxies: a value for every variable at every sample, assayed or not."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from gossan.arrays import XYZ
from gossan.columns.assays import find_variable, from_frame
from gossan.errors import InputError, SettingsError
from gossan.models.chooser import candidate_columns
from gossan.models.grades.composites import erratic_top_cut
from gossan.progress import track
from gossan.spatial.estimation.kriging import Kriging
from gossan.spatial.estimation.search import Search
from gossan.spatial.variograms.fitting import fit_variogram
from gossan.spatial.variograms.model import Variogram

FORMS = ("measured", "left out", "filtered")


class KrigedProxies(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Each variable as measured, as kriged without its own sample, and as kriged without nugget.

    It takes a frame with x, y, z and the variables, and never sees a label. New samples are kriged
    from themselves and the fitted ones together. A sample with no position has no proxies.

    Parameters
    ----------
    variables
        Headers or elements. By default, every column of numbers.
    variograms
        A `Variogram` by variable. The others are fitted.
    top_cuts
        By variable, in its unit; None for no cut. The others are cut only if they are erratic.
    neighbours
        The most samples in one estimate.

    Attributes
    ----------
    variables_
        The headers used.
    variograms_, top_cuts_
        Those of each variable, given or fitted; None where it has none.

    Examples
    --------
    The middle sample was not assayed, and lies half way between its neighbours.

    >>> import gossan
    >>> import pandas as pd
    >>> samples = pd.DataFrame({"x": [0, 10, 20], "y": 0, "z": 0, "Cu_pct": [1, None, 3]})
    >>> variogram = gossan.Variogram(0.1, [gossan.Structure("spherical", 1, 50)])
    >>> proxies = gossan.KrigedProxies(["Cu"], {"Cu": variogram}).fit_transform(samples)
    >>> proxies.iloc[1].round(2).to_dict()
    {'Cu_pct, measured': nan, 'Cu_pct, left out': 2.0, 'Cu_pct, filtered': 2.0}
    """

    def __init__(
        self,
        variables: Sequence[str] | None = None,
        variograms: Mapping[str, Variogram] | None = None,
        top_cuts: Mapping[str, float | None] | None = None,
        neighbours: int = 16,
    ) -> None:
        self.variables = variables
        self.variograms = variograms
        self.top_cuts = top_cuts
        self.neighbours = neighbours

    def fit(self, samples: pd.DataFrame, y: Any = None) -> Self:
        self._check_settings()
        headers = candidate_columns(samples)
        self.variables_ = [find_variable(name, headers) for name in self.variables or headers]
        self.samples_ = self._table(samples).dropna(subset=XYZ)
        variograms, cuts = self._by_header(self.variograms), self._by_header(self.top_cuts)
        self.top_cuts_: dict[str, Any] = {
            name: cuts[name]
            if name in cuts
            else erratic_top_cut(name, self.samples_[name].dropna())
            for name in self.variables_
        }
        self.variograms_: dict[str, Any] = {
            name: variograms.get(name) or self._fit_variogram(name)
            for name in track("Fitting variograms", self.variables_)
        }
        return self

    def transform(self, samples: pd.DataFrame) -> pd.DataFrame:
        """Three columns for each variable: measured, left out and filtered."""
        check_is_fitted(self)
        table = self._table(samples)
        placed = table[XYZ].notna().all(axis=1).to_numpy()
        known = pd.concat([table[placed], self.samples_], ignore_index=True)
        placed_count = int(placed.sum())
        # A fitted sample that is given repeated must not stand in for itself.
        repeated = (
            known.duplicated(["hole", "from"])
            & known["from"].notna()
            & (known.index >= placed_count)
        )
        known = known[~repeated]
        features = np.full((len(table), len(FORMS), len(self.variables_)), np.nan)
        features[:, 0] = table[self.variables_]
        for column, name in enumerate(track("Kriging proxies", self.variables_)):
            if placed_count and self.variograms_[name] and known[name].count():
                search = Search(max_samples=self.neighbours)
                kriging = Kriging(self.variograms_[name], search, top_cut=self.top_cuts_[name])
                kriging.fit(known[XYZ], known[name])
                features[placed, 1, column] = kriging.leave_one_out(slice(placed_count))["estimate"]
                filtered = kriging.predict(known[XYZ][:placed_count], filtered=True)
                features[placed, 2, column] = filtered["estimate"]
        flat = features.reshape(len(table), -1)
        return pd.DataFrame(flat, samples.index, self.get_feature_names_out())

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([f"{name}, {form}" for form in FORMS for name in self.variables_], object)

    def _check_settings(self) -> None:
        for name, cut in (self.top_cuts or {}).items():
            if cut is not None and not (isinstance(cut, Real) and float(cut) > 0):
                raise SettingsError(
                    f"The top-cut of {name} must be a number above zero or None, not {cut!r}."
                )
        for name, variogram in (self.variograms or {}).items():
            if not isinstance(variogram, Variogram | None):
                raise SettingsError(
                    f"The variogram of {name} must be a gossan.Variogram, not {variogram!r}."
                )

    def _by_header(self, by_name: Mapping[str, Any] | None) -> dict[str, Any]:
        return {
            find_variable(name, self.variables_): value for name, value in (by_name or {}).items()
        }

    def _table(self, samples: pd.DataFrame) -> pd.DataFrame:
        if lacking := [name for name in [*XYZ, *self.variables_] if name not in samples]:
            raise InputError(f"The samples have no column for {', '.join(lacking)}.")
        values = {name: from_frame(samples, name).values for name in self.variables_}
        return samples.reindex(columns=["hole", "from", *XYZ]).assign(**values)

    def _fit_variogram(self, name: str) -> Variogram | None:
        """None for a variable that is too sparse or too even to have a variogram."""
        table = self.samples_
        values = table[name].clip(upper=self.top_cuts_[name])
        holes = table["hole"] if table["hole"].notna().all() else None
        try:
            return fit_variogram(table[XYZ], values, holes, structures=["spherical"] * 2).model
        except InputError:
            return None
