"""gossan predict: a registered model, on new data."""

from pathlib import Path

import pandas as pd

from gossan.columns.assays import find_variable
from gossan.columns.chemistry import conversion
from gossan.errors import SettingsError
from gossan.io.spreadsheet import write_csv
from gossan.models.aliases import aliased
from gossan.models.logs import Logs
from gossan.models.variables import candidate_columns
from gossan.progress import step
from gossan.registry.bundle import Bundle
from gossan.registry.registry import Registry
from gossan.spatial.holes import Holes
from gossan.views.report import Section, Table
from gossan.workflows.mosaic_files import write_logs
from gossan.workflows.predict_rocks import predict_rocks
from gossan.workflows.reading import files_section, open_holes
from gossan.workflows.registering import stored_at
from gossan.workflows.results import Outcome
from gossan.workflows.settings.models import PredictSettings
from gossan.workflows.settings.pseudolog import USUAL_SCALES


def run(settings: PredictSettings, folder: Path) -> Outcome:
    registry = Registry(settings.store)
    with step("Loading the model"):
        version = registry.resolve(settings.model)
        bundle = registry.show(version)
    holes, outcome = open_holes(settings.data, settings, "Predictions", bundle.record.settings)
    outcome.notes.insert(0, f"Model {version.as_meant_by(settings.model)}.")
    outcome.summary |= {"model": str(version), "fit": bundle.record.fit_id}
    outcome.chosen |= {"model": str(version), "store": stored_at(registry)}

    matched = aliased(holes, [one["name"] for one in bundle.record.variables], settings.alias)
    apply = _APPLIERS[bundle.record.kind]
    predictions = apply(bundle, matched, settings, folder, outcome)
    write_csv(predictions, folder / "predictions.csv")
    _account(predictions, bundle, outcome)
    outcome.sections += [_variables_section(matched, bundle, outcome), files_section(holes)]
    return outcome


def _mosaic(
    bundle: Bundle, holes: Holes, settings: PredictSettings, folder: Path, outcome: Outcome
) -> pd.DataFrame:
    if settings.block:
        raise SettingsError(
            "--block needs a rock classifier, from `train rocks`; this is a mosaic."
        )
    scales = settings.scales or bundle.record.settings.get("scales") or USUAL_SCALES
    outcome.chosen["scales"] = scales
    logs = Logs.applying(bundle.model, holes, scales, bundle.evidence)
    write_logs(logs, folder, outcome)
    return logs.predictions()


_APPLIERS = {"mosaic": _mosaic, "rocks": predict_rocks}


def _account(predictions: pd.DataFrame, bundle: Bundle, outcome: Outcome) -> None:
    done, outside = int(predictions["prediction"].count()), predictions["out_of_range"]
    outcome.metrics |= {
        "rows": len(predictions),
        "predicted": done,
        "out_of_range": int(outside.sum()),
    }
    outcome.notes.append(f"{done:,} of {len(predictions):,} rows predicted; see predictions.csv.")
    if outside.any():
        outcome.notes.append(
            f"{outside.sum():,} rows lie outside the fitted range, and are flagged."
        )
        holes = predictions[outside].groupby("hole", sort=False)["out_of_range_in"]
        reasons = [
            f"{len(flags):,} row(s) are outside the range that the model was fitted to, most often "
            f"in {flags.mode()[0]}."
            for _, flags in holes
        ]
        outcome.findings.add("range", reasons, "kept", "warning", holes.size().reset_index())
    if len(lacking := predictions["not_assayed"].dropna().str.split("; ").explode().value_counts()):
        listed = ", ".join(f"{name} in {count:,} rows" for name, count in lacking.items())
        reason = f"Not assayed: {listed}. Those rows were classified from the other variables."
        outcome.notes.append(reason)
        outcome.findings.add("variable", reason, "kept", "warning")
    seen = set(bundle.record.groups).intersection(predictions["hole"].unique())
    if seen:
        outcome.notes.append(
            f"{len(seen):,} of these holes were among those that it was fitted to."
        )


def _variables_section(holes: Holes, bundle: Bundle, outcome: Outcome) -> Section:
    headers = candidate_columns(holes.desurvey())
    table = pd.DataFrame(bundle.record.variables)[["name", "lowest", "highest"]]
    table.insert(1, "source", [find_variable(name, headers) for name in table["name"]])
    outcome.summary["variables"] = dict(zip(table["name"], table["source"], strict=True))
    renamed = [
        f"{new} for {old}"
        + (f" (× {factor:.5g})" if (factor := conversion(new, old) or 1) != 1 else "")
        for old, new in outcome.summary["variables"].items()
        if new != old
    ]
    if renamed:
        outcome.notes.append(f"Used {', '.join(renamed)}.")
    table.columns = ["Variable", "Read from", "Lowest fitted", "Highest fitted"]
    return Section("Variables", [Table(table)])
