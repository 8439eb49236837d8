"""The list of jobs. Each is a settings model and a module with a `run` function."""

import inspect
import re
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from gossan.errors import SettingsError
from gossan.workflows.settings.base import Argument, Settings
from gossan.workflows.settings.grades import (
    InterceptSettings,
    KrigeSettings,
    SimulateSettings,
    VariogramSettings,
)
from gossan.workflows.settings.holes import CheckSettings, CompositeSettings, DesurveySettings
from gossan.workflows.settings.maps import LayerSettings, ProspectSettings, SedimentSettings
from gossan.workflows.settings.models import CompareSettings, PredictSettings
from gossan.workflows.settings.pseudolog import PseudologSettings
from gossan.workflows.settings.rocks import RockSettings
from gossan.workflows.settings.synthetic import DemoSettings, DepositSettings
from gossan.workflows.settings.wells import (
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
    has_scene: bool = False

    def __call__(self, *arguments: Any, **options: Any) -> "Result":
        names = self.settings.marked(Argument)
        if len(arguments) > len(names):
            raise SettingsError(f"{self.name} takes {len(names)} setting(s) by position.")
        return self.run(self.settings.parse(dict(zip(names, arguments, strict=False)) | options))

    def run(self, settings: Settings, repeat: "Repeat | None" = None) -> "Result":
        from gossan.views import snapshot
        from gossan.workflows.results import produce

        if self.has_scene:
            snapshot.prepare()
        module = import_module(f"gossan.workflows.{re.sub('[ -]', '_', self.name)}")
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


demo = Job("demo", DemoSettings)
check = Job("check", CheckSettings)
desurvey = Job("desurvey", DesurveySettings)
composite = Job("composite", CompositeSettings)
pseudolog = Job("pseudolog", PseudologSettings, has_scene=True)
intercepts = Job("intercepts", InterceptSettings)
variogram = Job("variogram", VariogramSettings)
krige = Job("krige", KrigeSettings, has_scene=True)
simulate = Job("simulate", SimulateSettings, has_scene=True)
train_rocks = Job("train rocks", RockSettings, has_scene=True)
train_lithology = Job("train lithology", LithologySettings, has_scene=True)
train_roz = Job("train roz", RozSettings, has_scene=True)
grid = Job("grid", LayerSettings)
prospect = Job("prospect", ProspectSettings)
predict = Job("predict", PredictSettings, has_scene=True)
compare_models = Job("models compare", CompareSettings)
synth_deposit = Job("synth deposit", DepositSettings)
synth_wells = Job("synth wells", BoreholeSettings)
synth_roll_front = Job("synth roll-front", RollFrontSettings)
synth_sediments = Job("synth sediments", SedimentSettings)

JOBS = {job.name: job for job in list(globals().values()) if isinstance(job, Job)}
