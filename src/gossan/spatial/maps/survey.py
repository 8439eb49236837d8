"""A geochemical survey, and what else is known of its ground, all on one grid."""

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
    """What `read_survey` returns.

    Attributes
    ----------
    samples
        x, y, then the sample's name if it has one, and a column of values above zero for each
        element. The index is the place among the rows read. A result below detection stands as half
        its limit.
    faults, area
        Shapely lines, and the polygon of the study area.
    occurrences
        x, y and name of each known occurrence.
    layers
        For each extra raster, a function that gives its values on a lattice.
    metre
        A metre, in the unit of the coordinates.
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
        return sum(f["samples"] for f in self.assumptions["files"] if f["kind"] == "samples")

    @property
    def sites(self) -> Floats:
        """The distinct places that were sampled."""
        return np.unique(self.samples[["x", "y"]].to_numpy(float), axis=0)

    def __repr__(self) -> str:
        return (
            f"<Survey: {len(self.samples):,} samples of {len(self.elements)} elements, "
            f"{len(self.faults):,} faults, {len(self.occurrences):,} occurrences>"
        )
