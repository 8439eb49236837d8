"""gossan predict: a registered model, on new data."""

from pathlib import Path

import pandas as pd

from gossan.errors import SettingsError
from gossan.io.results.csv_file import write_csv
from gossan.models.aliases import aliased
from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.progress import step
from gossan.registry.bundle import Bundle
from gossan.registry.registry import Registry
from gossan.spatial.holes.database import Holes
from gossan.spatial.maps.survey import Survey
from gossan.spatial.wells.database import Wells
from gossan.views.report.page import Section, Table
from gossan.workflows.grades.block_settings import GridSettings
from gossan.workflows.holes.reading import files_section
from gossan.workflows.holes.settings import TableSettings
from gossan.workflows.maps.input_settings import TargetSettings
from gossan.workflows.mosaic.files import write_logs
from gossan.workflows.mosaic.settings import USUAL_SCALES
from gossan.workflows.outcome import Outcome
from gossan.workflows.rocks.predict import predict_rocks
from gossan.workflows.versions.model_inputs import note_without_data, open_for
from gossan.workflows.versions.model_notes import note_doubts, note_seen, note_sources
from gossan.workflows.versions.registering import stored_at
from gossan.workflows.versions.settings import PredictSettings
from gossan.workflows.wells.input_settings import OreSettings
from gossan.workflows.wells.predict import predict_wells


def run(settings: PredictSettings, folder: Path) -> Outcome:
    registry = Registry(settings.store)
    with step("Loading the model"):
        version = registry.resolve(settings.model)
        bundle = registry.show(version)
    _refuse_unsuited(settings, bundle.record.kind)
    data, outcome = open_for(bundle, settings.data, settings, "Predictions")
    outcome.notes.insert(0, f"Model {version.as_meant_by(settings.model)}.")
    note_without_data(bundle, outcome)
    outcome.summary |= {"model": str(version), "fit": bundle.record.fit_id}
    outcome.chosen |= {"model": str(version), "store": stored_at(registry)}
    if isinstance(data, Wells):
        predict_wells(bundle, data, settings, folder, outcome)
    elif isinstance(data, Survey):
        from gossan.workflows.maps.predict import predict_map

        predict_map(bundle, data, settings, folder, outcome)
    else:
        _predict_holes(bundle, data, settings, folder, outcome)
    return outcome


def _refuse_unsuited(settings: PredictSettings, kind: str) -> None:
    for kinds, what, names in (
        (["mosaic"], "a mosaic, from `pseudolog`", ["scales"]),
        (["rocks"], "a rock classifier, from `train rocks`", GridSettings.model_fields),
        (["roz"], "a model of oxidation zones, from `train roz`", OreSettings.model_fields),
        (["roz", "lithology"], "a model of well logs", ["section", "labels", "collars"]),
        (["prospectivity"], "a map, from `prospect`", TargetSettings.model_fields),
    ):
        for name in sorted({*names} - TableSettings.model_fields.keys()):
            default = PredictSettings.model_fields[name].get_default(call_default_factory=True)
            if kind not in kinds and getattr(settings, name) != default:
                raise SettingsError(f"--{name.replace('_', '-')} needs {what}.")


def _predict_holes(
    bundle: Bundle, holes: Holes, settings: PredictSettings, folder: Path, outcome: Outcome
) -> None:
    matched = aliased(holes, [one["name"] for one in bundle.record.variables], settings.alias)
    apply = _APPLIERS[bundle.record.kind]
    predictions = apply(bundle, matched, settings, folder, outcome)
    write_csv(predictions, folder / "predictions.csv")
    done = int(predictions["prediction"].count())
    outcome.metrics |= {"rows": len(predictions), "predicted": done}
    outcome.notes.append(f"{done:,} of {len(predictions):,} rows predicted; see predictions.csv.")
    note_doubts(predictions, outcome)
    outcome.summary["variables"] = sources = note_sources(matched, bundle, outcome)
    outcome.sections += [_sources_section(sources, bundle), files_section(holes)]


def _sources_section(sources: dict[str, str], bundle: Bundle) -> Section:
    table = pd.DataFrame(bundle.record.variables)[["name", "lowest", "highest"]]
    table.insert(1, "source", table["name"].map(sources))
    table.columns = ["Variable", "Read from", "Lowest fitted", "Highest fitted"]
    return Section("Variables", [Table(table)])


def _mosaic(
    bundle: Bundle, holes: Holes, settings: PredictSettings, folder: Path, outcome: Outcome
) -> pd.DataFrame:
    scales = settings.scales or bundle.record.settings.get("scales") or USUAL_SCALES
    outcome.chosen["scales"] = scales
    logs = PseudoLogs.applying(bundle.model, holes, scales, bundle.evidence)
    write_logs(logs, folder, outcome)
    note_seen(set(bundle.record.groups).intersection(logs.samples["hole"].unique()), outcome)
    return logs.predictions()


_APPLIERS = {"mosaic": _mosaic, "rocks": predict_rocks}
