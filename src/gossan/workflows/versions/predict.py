"""gossan predict: a registered model, on new data."""

from pathlib import Path

from gossan.errors import SettingsError
from gossan.progress import step
from gossan.registry.registry import Registry
from gossan.workflows.holes.settings import ReadingSettings
from gossan.workflows.inputs import describe_files
from gossan.workflows.outcome import Outcome, note, title_for
from gossan.workflows.versions.destination import Destination, ModelCredit
from gossan.workflows.versions.model_inputs import describe_model_input, load_model_input
from gossan.workflows.versions.model_notes import describe_model_used, describe_without_data
from gossan.workflows.versions.predictors import PREDICTORS, Predictor, predictor_for
from gossan.workflows.versions.registering import stored_at
from gossan.workflows.versions.settings import PredictSettings

OPTIONS_OF_EVERY_KIND = {"model", "data", "store", "alias", "names", *ReadingSettings.model_fields}


def run(settings: PredictSettings, folder: Path) -> Outcome:
    registry = Registry(settings.store)
    with step("Loading the model"):
        version = registry.resolve(settings.model)
        bundle = registry.show(version)
    predictor = predictor_for(bundle.kind.name)
    _refuse_options_of_other_kinds(settings, predictor)
    data = load_model_input(bundle, settings.data, settings)

    title = title_for("Predictions", settings.data)
    credit = ModelCredit(str(version), bundle.record.fit_id)
    return (
        Outcome(title)
        + note(f"Model {version.as_meant_by(settings.model)}.")
        + describe_model_input(bundle, data, settings)
        + describe_without_data(bundle)
        + describe_model_used(credit, stored_at(registry))
        + predictor.run(bundle, data, settings, Destination(folder, title, credit))
        + describe_files(data.assumptions["files"])
    )


def _refuse_options_of_other_kinds(settings: PredictSettings, predictor: Predictor) -> None:
    taken = {*OPTIONS_OF_EVERY_KIND, *predictor.options}
    for name, field in sorted(PredictSettings.model_fields.items()):
        is_given = getattr(settings, name) != field.get_default(call_default_factory=True)
        if is_given and name not in taken:
            needed = next(
                other for other in map(predictor_for, PREDICTORS) if name in other.options
            )
            raise SettingsError(f"--{name.replace('_', '-')} needs {needed.description}.")
