"""The geological model: units between the holes, and their solids."""

import uuid
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import ValidationError
from sklearn.utils.validation import check_is_fitted

from gossan.arrays import XYZ, Floats
from gossan.columns.roles import find_roles
from gossan.errors import InputError, SettingsError
from gossan.models.classifier import Classifier
from gossan.models.geology.area import Verdict
from gossan.models.geology.confidence import Calibration, Support
from gossan.models.geology.controls import MOST_UNITS, Controls
from gossan.models.geology.drilling import Drilling, positions_of
from gossan.models.geology.fitted import collars_of, nearest_areas, support_at, verdict_at
from gossan.models.geology.fitting import FitInputs
from gossan.models.geology.placed_controls import refuse_distant_controls
from gossan.models.geology.shells import band_names, shell_log
from gossan.models.geology.units import UnitLog, Unlisted, unit_log
from gossan.models.labels import GivenLabels, labels_of
from gossan.progress import step
from gossan.spatial.blocks.ground import Surface
from gossan.spatial.holes.database import Holes
from gossan.spatial.holes.intervals import join_touching
from gossan.spatial.meshes import Mesh
from gossan.spatial.points import as_coordinates
from gossan.spatial.requirements import POSITIVE, one_of, whole_number


class GeologicalModel(Classifier):
    """Units between drill holes, as a prediction at any point and as closed solids.

    `fit` finds each unit's shape and orientation by predicting each hole from the others.

    Parameters
    ----------
    units
        By name, any of a unit's `type` ("massive", "layer", "cover" or "vein"), its `dip` and
        `dip_direction` in degrees, and the `ratio` of its extent along that plane to across it.
    order
        Units, from the one that cuts all others.
    faults
        Each has `points` on it: three or more, or else fewer with a `dip` and `dip_direction`.
    measurements
        Each is `at` a point, has a `dip` and `dip_direction`, and may name a `unit`.
    contacts
        Each has the units `above` and `below` it, and `points`, which may be a `line`.
    shells
        Cut-offs. `y` then names a column of grades, and the units are the bands between them.
    merge
        Codes that count as another unit. A code that is merged into "" is not used.
    unlisted
        What core with no code means: "outside" all the units, or "unknown". By default it is
        outside if the table lists only some lenses.
    max_units
        Beyond this many, the scarcest codes are lumped.
    seed
        Of the folds in `validate`.

    Attributes
    ----------
    classes_
        The units, as they were labelled.
    unlisted_
        What core with no code was taken to mean.
    metrics_, held_out_
        After `validate`: the scores, and the predictions for unseen holes behind them.

    Examples
    --------
    >>> import gossan
    >>> body = gossan.ore_body("seam", hole_count=60)
    >>> samples = gossan.read_holes(body.tables).desurvey()
    >>> model = gossan.GeologicalModel().fit(samples, "lithology")
    >>> bool((model.predict(samples) == samples["lithology"]).all())
    True
    >>> volume = model.solids()["Sulphide"].volume
    >>> round(volume / body.solids()["Sulphide"].volume)
    1
    """

    def __init__(
        self,
        *,
        units: Mapping[str, Mapping[str, Any]] | None = None,
        order: Sequence[str] | None = None,
        faults: Sequence[Mapping[str, Any]] | None = None,
        measurements: Sequence[Mapping[str, Any]] | None = None,
        contacts: Sequence[Mapping[str, Any]] | None = None,
        shells: Sequence[float] | None = None,
        merge: Mapping[Any, Any] | None = None,
        unlisted: Unlisted | None = None,
        max_units: int = MOST_UNITS,
        seed: int = 0,
    ) -> None:
        self.units = units
        self.order = order
        self.faults = faults
        self.measurements = measurements
        self.contacts = contacts
        self.shells = shells
        self.merge = merge
        self.unlisted = unlisted
        self.max_units = max_units
        self.seed = seed

    @step("Choosing shapes")
    def fit(
        self, X: pd.DataFrame | Holes, y: str | ArrayLike, topography: ArrayLike | None = None
    ) -> Self:
        """`X` is `Holes`, or samples with hole, from, to, x, y and z. `y` names their column of
        codes. `topography` is x, y and z of the ground, which by default joins the collars."""
        whole_number(2, 60).check(max_units=self.max_units)
        one_of(["outside", "unknown"]).or_none.check(unlisted=self.unlisted)
        POSITIVE.listed().or_none.check(shells=self.shells)
        controls = self.controls()
        drilling, log = self._banded(X, y) if self.shells else self._logged(X, y, controls)
        ground = None if topography is None else Surface(as_coordinates(topography, dimensions=3))
        self._inputs = FitInputs(log.names, controls, bool(self.shells), ground)
        for name in controls.named_units:
            self._inputs.number_of(name)
        refuse_distant_controls(controls, drilling.polylines()[XYZ].to_numpy())

        self.areas_ = self._inputs.fit(drilling, log.intervals)
        self.calibration_ = Calibration.untrained(len(log.names))
        self.class_names_, self.log_, self.drilling_ = log.names, log, drilling
        self.given_labels_ = GivenLabels.of(log.names, drilling.codes["code"], self.merge or {})
        self.target_ = y if isinstance(y, str) else None
        self.unlisted_: Unlisted = "outside" if log.outside else "unknown"
        self.outside_, self.other_, self.lumped_ = log.outside, log.other, log.lumped
        self.depth_unit_, self.length_unit_ = drilling.depth_unit, drilling.length_unit
        self.crs_ = X.crs if isinstance(X, Holes) else X.attrs.get("crs")
        self.bands_ = band_names(str(y), self.shells) if self.shells else []
        self.legend_: dict[str, str] = {}
        self.fit_id_ = uuid.uuid4().hex
        for stale in ("held_out_", "metrics_"):
            self.__dict__.pop(stale, None)
        return self

    def _logged(
        self, X: pd.DataFrame | Holes, y: str | ArrayLike, controls: Controls
    ) -> tuple[Drilling, UnitLog]:
        drilling = Drilling.of(X, y)
        log = unit_log(
            drilling.codes,
            drilling.examined_ends,
            self.merge or {},
            self.unlisted,
            self.max_units,
            always_kept=controls.named_units,
        )
        if log.outside and not drilling.knows_ends:
            raise InputError(
                "The table lists only some bodies, and nothing says how far the holes went beyond "
                "them. Give each collar its depth; or if the rest of the core was never logged, "
                "use --unlisted unknown."
            )
        return drilling, log

    def _banded(self, X: pd.DataFrame | Holes, y: str | ArrayLike) -> tuple[Drilling, UnitLog]:
        if not isinstance(y, str) or not self.shells:
            raise SettingsError("With shells, y is the name of a column of grades.")
        bands, drilling = band_names(y, self.shells), Drilling.of(X, None)
        codes = shell_log(X, y, self.shells, bands)
        codes = codes[codes["hole"].isin(drilling.ends.index)]
        intervals = join_touching(codes.rename(columns={"code": "unit"}), "unit")
        found = [name for name in bands if name in set(intervals["unit"])]
        if found in ([], bands[-1:]):
            raise InputError(f"No sample with a position has {y} of {min(self.shells):g} or more.")
        outside = bands[-1] if bands[-1] in found else None
        return drilling, UnitLog(intervals, found, outside, None, [])

    def controls(self) -> Controls:
        given = {name: getattr(self, name) for name in Controls.model_fields}
        try:
            return Controls(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as invalid:
            raise SettingsError.from_validation(invalid, given) from None

    def validate(self, folds: int = 5) -> Self:
        """Score the model on unseen holes, and calibrate its confidence on them.

        The whole fit, with its choice of shapes, is repeated without each fold.
        """
        from gossan.models.geology.scoring import held_out_table, scores_of

        whole_number(2, 20).check(folds=folds)
        if not hasattr(self, "log_"):
            raise SettingsError("Fit the model first. A stored one has its scores in its record.")
        table = held_out_table(self._inputs, self.drilling_, self.log_.intervals, folds, self.seed)
        predicted = pd.Index(self.class_names_).get_indexer(table["prediction"])
        support = Support(
            predicted, table.pop("margin").to_numpy(), table.pop("distance").to_numpy()
        )
        is_right = (table["prediction"] == table["truth"]).to_numpy()
        self.calibration_ = Calibration.fit(
            support, is_right, table["weight"].to_numpy(), len(self.class_names_)
        )
        self.held_out_ = table.assign(confidence=self.calibration_.confidence(support))
        self.metrics_ = scores_of(table)
        return self

    def confidence(self, X: Any) -> Floats:
        """The chance that `predict` is right at each row. It is a guess until `validate`."""
        return np.asarray(self.classify(*_places(X))["confidence"])

    def classify(self, points: Floats, collars: Floats | None = None) -> pd.DataFrame:
        """A class name as the `prediction` at each point, and its `confidence`."""
        check_is_fitted(self)
        is_placed = ~np.isnan(points[:, 0])
        support = support_at(self.areas_, points[is_placed], _rows(collars, is_placed))
        found = {
            "prediction": pd.Index(self.class_names_, dtype="str")[support.unit],
            "confidence": self.calibration_.confidence(support),
        }
        return pd.DataFrame(found, np.flatnonzero(is_placed)).reindex(range(len(points)))

    def solids(self, resolution: float | None = None) -> dict[str, Mesh]:
        """Each unit's closed mesh, by name. They do not overlap, and they stop at the ground.

        The waste around shells, or around listed lenses, has none. `resolution` is the size of the
        finest triangles, in the unit of the coordinates. By default it suits the drilling.
        """
        from gossan.models.geology.solids import solids_of

        check_is_fitted(self)
        POSITIVE.or_none.check(resolution=resolution)
        solids = dict(zip(self.class_names_, solids_of(self.areas_, resolution), strict=True))
        return {name: mesh for name, mesh in solids.items() if name != self.outside_}

    def contains(self, points: Floats) -> np.ndarray:
        """Whether each point is below the ground, and near enough to the holes to be modelled."""
        is_within, nearest = np.zeros(len(points), bool), nearest_areas(self.areas_, points)
        for number, area in enumerate(self.areas_):
            rows = (nearest == number) & ~np.isnan(points[:, 0])
            is_within[rows] = area.contains(points[rows])
        return is_within

    def _verdict(self, X: Any) -> tuple[np.ndarray, Verdict]:
        """Which rows have a position, and the verdict on those."""
        check_is_fitted(self)
        points, collars = _places(X)
        is_placed = ~np.isnan(points[:, 0])
        return is_placed, verdict_at(self.areas_, points[is_placed], _rows(collars, is_placed))

    def _predict_names(self, X: Any) -> pd.Series:
        return self.unit_names(X)

    def unit_names(self, X: Any) -> pd.Series:
        """As `predict`, but as text, whatever type the labels were given in."""
        is_placed, verdict = self._verdict(X)
        names = pd.Index(self.class_names_, dtype="str")[verdict.unit]
        return pd.Series(names, np.flatnonzero(is_placed)).reindex(range(len(is_placed)))

    def _predict_probabilities(self, X: Any) -> Floats:
        """The units' shares of the holes around. They are not calibrated, as `confidence` is."""
        is_placed, verdict = self._verdict(X)
        probabilities = np.full((len(is_placed), len(self.class_names_)), np.nan)
        probabilities[is_placed] = verdict.shares
        return probabilities

    def _labels_of(self, X: Any, y: str | ArrayLike) -> pd.Series:
        return labels_of(pd.DataFrame(X), y)


def _places(X: Any) -> tuple[Floats, Floats | None]:
    """Each row's position; and if the rows are samples down holes, its hole's collar."""
    if isinstance(X, Holes):
        X = X.desurvey()
    points = positions_of(X)
    roles = find_roles(list(map(str, X))) if isinstance(X, pd.DataFrame) else {}
    if not {"hole", "from", "to"} <= roles.keys() or np.isnan(points).all():
        return points, None
    try:
        drilling = Drilling.of(X, None)
    except InputError:
        return points, None
    return points, collars_of(drilling, X[roles["hole"]].astype("str"))


def _rows(collars: Floats | None, chosen: np.ndarray) -> Floats | None:
    return None if collars is None else collars[chosen]
