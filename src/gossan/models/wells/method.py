"""What is to be fitted, and to which task."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from gossan.arrays import Floats
from gossan.models.learners.table import LEARNERS

if TYPE_CHECKING:
    from gossan.models.wells.sequence_networks import Network

ENSEMBLE, LSTM = "ensemble", "lstm"
TITLES = {ENSEMBLE: "Trees and networks", LSTM: "Bidirectional LSTM"} | {
    name: learner.title for name, learner in LEARNERS.items()
}


class RedoxClasses(NamedTuple):
    """The numbers of the two classes of permeable rock."""

    reduced: int
    oxidised: int


@dataclass(frozen=True)
class LogMethod:
    """`window` is the steps above and below of the papers' floating window; None is multiscale.
    `thinnest` is in steps; None is taken from the logged beds. `most_rows` limits a learner,
    and `trees_alone` leaves the networks out of the ensemble. With `redox`, multiscale features
    include those that find an oxidation tongue.
    """

    learner: str = ENSEMBLE
    window: tuple[int, int] | None = None
    coordinates: bool = True
    neighbours: bool = True
    thinnest: int | None = None
    flag_twins: bool = False
    most_rows: int | None = None
    trees_alone: bool = False
    redox: RedoxClasses | None = None

    @property
    def finds_tongue(self) -> bool:
        return self.redox is not None and not self.window

    @property
    def network(self) -> Network | None:
        if self.learner not in (ENSEMBLE, LSTM) or self.trees_alone:
            return None
        from gossan.models.wells.sequence_networks import Network

        if self.learner == LSTM and self.window:
            return Network("lstm", self.window[0], 1, self.window[1])
        return Network("lstm" if self.learner == LSTM else "convolution")


@dataclass(frozen=True)
class Task:
    """What is the same for every fit: the classes, `costs[true, predicted]`, the number of
    stratigraphic units, the step in metres, and the seed."""

    classes: list[str]
    costs: Floats
    units: int
    step: float
    seed: int
