"""TRANSITIONAL: import these from `neighbour_features`."""

from gossan.models.rocks.neighbour_features import NeighbourFeatures, indicators

__all__ = ["NeighbourFeatures", "indicators"]
