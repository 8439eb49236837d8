"""The list of jobs. Each is a settings model and a module with a `run` function."""

# So that inspect.signature does not look up the names that only type checkers import.
from __future__ import annotations

import inspect
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from gossan.errors import SettingsError
from gossan.workflows.geology.settings import GeologySettings
from gossan.workflows.grades.intercept_settings import InterceptSettings
from gossan.workflows.grades.settings import (
    KrigeSettings,
    SimulateSettings,
    VariogramSettings,
)
from gossan.workflows.holes.settings import CheckSettings, CompositeSettings, DesurveySettings
from gossan.workflows.job_help import job_docstring
from gossan.workflows.maps.settings import LayerSettings, ProspectSettings, SedimentSettings
from gossan.workflows.mosaic.settings import PseudologSettings
from gossan.workflows.rocks.settings import RockSettings
from gossan.workflows.settings import Argument, Settings
from gossan.workflows.synth.settings import DemoSettings, DepositSettings
from gossan.workflows.versions.settings import CompareSettings, PredictSettings
from gossan.workflows.wells.settings import (
    BoreholeSettings,
    LithologySettings,
    RollFrontSettings,
    RozSettings,
)

if TYPE_CHECKING:
    from gossan.workflows.results import Repeat, Result


@dataclass(frozen=True, repr=False)
class Job:
    """Call a job with its settings; it writes a result folder and returns a `Result`."""

    name: str
    settings: type[Settings]
    module: str
    """The module of `workflows` that has its `run`. It is imported only to run the job."""

    has_scene: bool = False

    def __post_init__(self) -> None:
        # So that help(gossan.krige) describes the job, and not this class.
        object.__setattr__(self, "__doc__", job_docstring(self.name, self.settings))

    def __call__(self, *arguments: Any, **options: Any) -> Result:
        names = self.settings.marked(Argument)
        if len(arguments) > len(names):
            raise SettingsError(f"{self.name} takes {len(names)} setting(s) by position.")
        return self.run(self.settings.parse(dict(zip(names, arguments, strict=False)) | options))

    def run(self, settings: Settings, repeat: Repeat | None = None) -> Result:
        from gossan.views.scene import snapshot
        from gossan.workflows.results import produce

        if self.has_scene:
            snapshot.prepare()
        module = import_module(f"gossan.workflows.{self.module}")
        return produce(self.name, settings, module.run, repeat)

    @property
    def purpose(self) -> str:
        return inspect.getdoc(self.settings) or ""

    def __repr__(self) -> str:
        fields = self.settings.model_fields.items()
        listed = "".join(
            f"\n  {name}: {' '.join(str(f.description).split())}" for name, f in fields
        )
        return f"gossan {self.name}: {self.purpose}{listed}"


demo = Job("demo", DemoSettings, "synth.demo")
check = Job("check", CheckSettings, "holes.check")
desurvey = Job("desurvey", DesurveySettings, "holes.desurvey")
composite = Job("composite", CompositeSettings, "holes.composite")
pseudolog = Job("pseudolog", PseudologSettings, "mosaic.pseudolog", has_scene=True)
geology = Job("geology", GeologySettings, "geology.geology", has_scene=True)
intercepts = Job("intercepts", InterceptSettings, "grades.intercepts")
variogram = Job("variogram", VariogramSettings, "grades.variogram")
krige = Job("krige", KrigeSettings, "grades.krige", has_scene=True)
simulate = Job("simulate", SimulateSettings, "grades.simulate", has_scene=True)
train_rocks = Job("train rocks", RockSettings, "rocks.train", has_scene=True)
train_lithology = Job("train lithology", LithologySettings, "wells.train_lithology", has_scene=True)
train_roz = Job("train roz", RozSettings, "wells.train_roz", has_scene=True)
grid = Job("grid", LayerSettings, "maps.grid")
prospect = Job("prospect", ProspectSettings, "maps.prospect")
predict = Job("predict", PredictSettings, "versions.predict", has_scene=True)
compare_models = Job("models compare", CompareSettings, "versions.compare")
synth_deposit = Job("synth deposit", DepositSettings, "synth.deposit")
synth_wells = Job("synth wells", BoreholeSettings, "synth.wells")
synth_roll_front = Job("synth roll-front", RollFrontSettings, "synth.roll_front")
synth_sediments = Job("synth sediments", SedimentSettings, "synth.sediments")

JOBS = {job.name: job for job in list(globals().values()) if isinstance(job, Job)}
"""All the jobs above, by name."""
