"""The report of a geological model."""
