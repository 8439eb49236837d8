"""gossan predict: a registered model, on new data."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from gossan.columns.assays import CENSORED, find_variable, matching_headers
from gossan.columns.chemistry import analyte, concentration_unit
from gossan.io.spreadsheet import write_csv
from gossan.models.logs import Logs
from gossan.models.variables import candidate_columns
from gossan.progress import step
from gossan.registry.bundle import Bundle
from gossan.registry.registry import Registry
from gossan.spatial.holes import Holes, value_columns
from gossan.views.report import Section, Table
from gossan.workflows.mosaic_files import write_logs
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
    holes, outcome = open_holes(settings.data, settings, "Predictions")
    outcome.notes.insert(0, f"Model {version.as_meant_by(settings.model)}.")
    outcome.summary |= {"model": str(version), "fit": bundle.record.fit_id}
    scales = settings.scales or bundle.record.settings.get("scales") or USUAL_SCALES
    outcome.chosen |= {"model": str(version), "store": stored_at(registry), "scales": scales}

    logs = Logs.applying(bundle.model, _aliased(holes, bundle, settings.alias), scales)
    predictions = logs.predictions()
    write_csv(predictions, folder / "predictions.csv")
    _account(predictions, bundle, outcome)
    write_logs(logs, folder, outcome)
    outcome.sections += [_variables_section(logs, bundle, outcome), files_section(holes)]
    return outcome


def _aliased(holes: Holes, bundle: Bundle, aliases: dict[str, str]) -> Holes:
    """The holes with each aliased column renamed as its variable, keeping any unit of its own."""
    variables = [variable["name"] for variable in bundle.record.variables]
    headers = [name for table in holes.tables.values() for name in value_columns(table)]
    names: dict[str, str] = {}
    for variable, header in aliases.items():
        variable, header = find_variable(variable, variables), find_variable(header, headers)
        found, unit = analyte(variable), concentration_unit(header)
        name = f"{found.species} ({unit})" if found and unit else variable
        names |= {header: name, header + CENSORED: name + CENSORED}
        rivals = [h for h in matching_headers(variable, headers) if h != header]
        names |= {rival: f"{rival} (not used: flag)" for rival in rivals}
    return replace(
        holes, tables={n: table.rename(columns=names) for n, table in holes.tables.items()}
    )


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
    seen = set(bundle.record.groups).intersection(predictions["hole"].unique())
    if seen:
        outcome.notes.append(
            f"{len(seen):,} of these holes were among those that it was fitted to."
        )


def _variables_section(logs: Logs, bundle: Bundle, outcome: Outcome) -> Section:
    headers = candidate_columns(logs.samples)
    table = pd.DataFrame(bundle.record.variables)[["name", "lowest", "highest"]]
    table.insert(1, "source", [find_variable(name, headers) for name in table["name"]])
    outcome.summary["variables"] = dict(zip(table["name"], table["source"], strict=True))
    renamed = [
        f"{new} for {old}" for old, new in outcome.summary["variables"].items() if new != old
    ]
    if renamed:
        outcome.notes.append(f"Used {', '.join(renamed)}; stated units were converted.")
    table.columns = ["Variable", "Read from", "Lowest fitted", "Highest fitted"]
    return Section("Variables", [Table(table)])
