"""The Log ASCII Standard, versions 1.2 to 3.0."""

UNKNOWN_GRID = "stated grid"
"""The column that holds a LAS header's words for a grid, where they do not identify a CRS."""
