"""TRANSITIONAL: import these from the modules that define them."""

from gossan.models.chooser import candidate_columns
from gossan.models.mosaic.variables import Suite, choose_variables

__all__ = ["Suite", "candidate_columns", "choose_variables"]
