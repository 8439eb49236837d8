"""A survey's elements as rasters: transformed, gridded and filtered."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from gossan.columns.assays import find_variable
from gossan.columns.chemistry import analyte
from gossan.errors import InputError
from gossan.spatial.maps.gridding import FEWEST_SITES, Interpolation, SurveyMask
from gossan.spatial.maps.survey import Survey

Transform = Literal["log", "clr", "none"]

USABLE_SHARE = 0.5
"""An element is usable if it was measured at this share of the sites, or more."""

FEWEST_FOR_CLR = 5


def pathfinders(survey: Survey, names: Sequence[str] | str) -> list[str]:
    names = names.split(",") if isinstance(names, str) else names
    headers = list(dict.fromkeys(find_variable(name, survey.elements) for name in names))
    for header in headers:
        measured = survey.samples.dropna(subset=header)
        if len(measured.drop_duplicates(["x", "y"])) < FEWEST_SITES:
            raise InputError(f"{header} was measured at fewer than {FEWEST_SITES} sites.")
    return headers


def usable_elements(survey: Survey) -> list[str]:
    """The elements that were widely measured, and are not nearly constant (as at a detection
    limit).
    """
    assays = survey.samples[[name for name in survey.elements if analyte(name)]]
    return [
        name
        for name, values in assays.items()
        if values.count() >= USABLE_SHARE * len(values) and values.value_counts(True).iat[0] < 0.97
    ]


def symbol(header: str, among: Sequence[str]) -> str:
    """`Cu` for `Cu_ppm`, unless that would fit another of the headers `among` too."""
    species = _species(header)
    is_ambiguous = sum(_species(other) == species for other in among) > 1
    return header if is_ambiguous else species


def _species(header: str) -> str:
    assayed = analyte(header)
    return assayed.species if assayed else header


@dataclass(frozen=True)
class Sites:
    """Transformed `values` at each distinct site. Repeated samples are averaged after the
    transform."""

    points: np.ndarray
    values: pd.DataFrame

    @classmethod
    def of(cls, survey: Survey, headers: Sequence[str], transform: Transform) -> Sites:
        parts = usable_elements(survey) if transform == "clr" else []
        values = survey.samples[list(dict.fromkeys([*headers, *parts]))]
        if transform != "none":
            bad = values.columns[(values <= 0).any()]
            if len(bad):
                raise InputError(f"{bad[0]} has values of zero or less, and so no logarithm.")
            values = np.log(values)
        if transform == "clr":
            if len(parts) < FEWEST_FOR_CLR:
                raise InputError(
                    f"clr needs {FEWEST_FOR_CLR} widely measured elements, and there are "
                    f"{len(parts)}. Over the pathfinders alone it would cancel their signal."
                )
            # A blank part takes its median, so that every sample has the same parts.
            values = values.sub(values[parts].fillna(values[parts].median()).mean(axis=1), axis=0)
        sites = values[list(headers)].groupby([survey.samples["x"], survey.samples["y"]]).mean()
        return cls(sites.index.to_frame().to_numpy(), sites.reset_index(drop=True))

    def raster(self, header: str, survey_mask: SurveyMask, how: Interpolation) -> np.ndarray:
        return survey_mask.interpolated(self.points, self.values[header].to_numpy(), how)
