"""A geochemical survey with its faults, occurrences and rasters, all in one CRS."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.findings import Findings
from gossan.spatial.maps.lattice import Lattice


@dataclass(frozen=True, repr=False)
class Survey:
    """A geochemical survey and its other map inputs, as `read_survey` returns them.

    Attributes
    ----------
    samples : DataFrame
        x, y, then the sample's name if it has one, and a column of values above zero for each
        element, in its header's unit. The index is the position among the rows read. A result below
        detection is replaced by half its limit.
    crs : str or None
        The coordinate system of everything here. It is None for a local grid.
    metre : float
        The length of a metre, in the unit of the coordinates.
    faults : ndarray
        Shapely lines.
    occurrences : DataFrame
        x, y and name of each known occurrence.
    area : shapely polygon or None
        The study area.
    layers : mapping
        For each extra raster, a function that gives its values on a lattice.
    findings : Findings
        What was corrected, dropped or doubted in reading.
    assumptions : mapping
        How the files were read.

    Examples
    --------
    >>> import gossan
    >>> sediments = gossan.stream_sediments(200)
    >>> survey = gossan.read_survey(sediments.samples, crs="EPSG:32640")
    >>> survey
    <Survey: 200 samples of 15 elements, 0 faults, 0 occurrences>
    >>> survey.elements[:3]
    ['Au_ppb', 'Cu_ppm', 'Sb_ppm']
    """

    samples: pd.DataFrame
    crs: str | None = None
    metre: float = 1.0
    faults: np.ndarray = field(default_factory=lambda: np.empty(0, object))
    occurrences: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame({"x": [], "y": [], "name": []})
    )
    area: Any = None
    layers: Mapping[str, Callable[[Lattice], np.ndarray]] = field(default_factory=dict)
    findings: Findings = field(default_factory=Findings)
    assumptions: Mapping[str, Any] = field(default_factory=dict)

    @property
    def elements(self) -> list[str]:
        return list(self.samples.select_dtypes("number").columns[2:])

    @property
    def rows_read(self) -> int:
        return sum(
            file["samples"] for file in self.assumptions["files"] if file["kind"] == "samples"
        )

    @property
    def sites(self) -> Floats:
        """The distinct places that were sampled."""
        return np.unique(self.samples[["x", "y"]].to_numpy(float), axis=0)

    def __repr__(self) -> str:
        return (
            f"<Survey: {len(self.samples):,} samples of {len(self.elements)} elements, "
            f"{len(self.faults):,} faults, {len(self.occurrences):,} occurrences>"
        )
