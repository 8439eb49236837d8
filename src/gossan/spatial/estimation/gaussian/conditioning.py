"""Random fields that are made to honour some samples, by kriging what they miss them by."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.spatial.estimation.gaussian.block_support import BlockSupport
from gossan.spatial.estimation.gaussian.fields import Fields
from gossan.spatial.estimation.kriging import Kriging
from gossan.spatial.estimation.search import Search
from gossan.spatial.variograms.model import Variogram

POINTS_AT_ONCE = 4096


@dataclass(frozen=True)
class ConditionedFields:
    """Fields that pass through the samples' scores. Results have a column per field.

    Attributes
    ----------
    residuals
        Each sample's score minus each field there.
    """

    fields: Fields
    kriging: Kriging
    residuals: Floats

    @classmethod
    def of(
        cls, fields: Fields, model: Variogram, search: Search | Sequence[Search] | None,
        points: Floats, hole: Indices | None, scores: Floats,
    ) -> ConditionedFields:  # fmt: skip
        """The `points` are distinct. `scores` has one column, or one for each field."""
        kriging = Kriging(model, search, mean=0.0).fit(points, scores[:, 0], hole)
        samples = kriging.samples_[0]
        places = samples.points + samples.origin
        smooth = parallel.map_threads(
            "Simulating",
            lambda rows: fields.smooth(places[rows]),
            parallel.slices(len(places), POINTS_AT_ONCE),
        )
        in_order = np.empty((len(places), scores.shape[1]))
        in_order[samples.place] = scores
        return cls(fields, kriging, in_order - np.vstack(smooth) - fields.noise(places))

    def at_points(self, points: Floats) -> Floats:
        scores = self.fields.smooth(points) + self.kriging.weights(points) @ self.residuals
        return np.asarray(scores + self.fields.noise(points))

    def in_boxes(self, centres: Floats, support: BlockSupport) -> Floats:
        scores = self.fields.averaged(support.box).smooth(centres)
        scores += self.kriging.weights(centres, support.box_points) @ self.residuals
        return scores
