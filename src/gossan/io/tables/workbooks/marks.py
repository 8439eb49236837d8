"""What is found out about the cells of one sheet."""

from dataclasses import dataclass, field

UNCALCULATED = "#UNCALCULATED"
"""Stands for a formula whose result was not saved."""

type Cell = tuple[int, int]
"""A row and a column, from zero."""


@dataclass
class Marks:
    formats: dict[Cell, str] = field(default_factory=dict)
    """The number formats that change what a number means."""

    faults: dict[Cell, str] = field(default_factory=dict)
    """The errors that calamine passes over, and UNCALCULATED."""
