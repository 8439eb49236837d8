"""The types of array that pass between the layers."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

XYZ = ["x", "y", "z"]
"""The columns of a position: east, north and up."""
