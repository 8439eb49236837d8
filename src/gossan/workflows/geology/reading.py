"""What the geology job reads: the logs, and any lookup table, faults and topography."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gossan.columns.assays import find_variable
from gossan.columns.labels import spelling_key
from gossan.errors import InputError, SettingsError
from gossan.io.holes.lookup import read_lookup
from gossan.io.meshes.surfaces import read_surface
from gossan.io.results.earlier_logs import UNIT, has_logs, read_earlier_logs
from gossan.models.geology.units import Unlisted
from gossan.models.labels import refuse_unknown_merges
from gossan.progress import step
from gossan.spatial.holes.database import INTERVAL, Holes, category_columns
from gossan.workflows.geology.settings import GeologySettings
from gossan.workflows.holes.reading import describe_holes, load_holes
from gossan.workflows.inputs import describe_files
from gossan.workflows.outcome import Outcome, note

POINTS_OF_A_FAULT = 600


@dataclass(frozen=True)
class LoggedHoles:
    """The `column` of `holes` to model. Logs from an earlier result bring their `colours`, and the
    `sources` that made them. `opening` and `closing` begin and end the job's description."""

    holes: Holes
    column: str
    opening: Outcome
    closing: Outcome = field(default_factory=Outcome)
    colours: dict[str, str] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)
    unlisted: Unlisted | None = None


def load_logs(settings: GeologySettings) -> LoggedHoles:
    if has_logs(settings.holes):
        return _from_result(settings)
    if settings.scale is not None:
        raise SettingsError("--scale is for the result folder of gossan pseudolog.")
    columns = settings.column | ({"rock": settings.target} if settings.target else {})
    holes = load_holes(settings.holes, settings.model_copy(update={"column": columns}))
    chosen: dict[str, Any] = {}
    if settings.shells:
        column = find_variable(next(iter(settings.shells)), holes.variables)
    elif holes.rock:
        (column,) = holes.labelled(holes.rock).columns.drop(INTERVAL)
        chosen = {"target": column, "column": columns | {"rock": column}}
    else:
        found = [name for table in holes.tables.values() for name in category_columns(table)]
        raise SettingsError(
            "Say what to model, with --target COLUMN or --shells Cu=0.3. "
            f"The columns of codes are: {', '.join(found) or 'none'}."
        )
    opening = describe_holes(holes, settings) + Outcome(chosen=chosen)
    return LoggedHoles(holes, column, opening, describe_files(holes.assumptions["files"]))


@step("Reading")
def _from_result(settings: GeologySettings) -> LoggedHoles:
    if settings.target or settings.shells:
        raise SettingsError(
            f"{settings.holes} is a result, whose own logs are modelled. For --target or --shells, "
            "give the drill-hole data."
        )
    if settings.where or settings.exclude_holes or settings.calculate:
        raise SettingsError(
            "--where, --exclude-holes and --calculate are for drill-hole data. Give them to the "
            f"job that made {settings.holes}."
        )
    logs = read_earlier_logs(settings.holes, settings.scale)
    holes = logs.holes
    what = "Predicted logs" if logs.scale is None else f"Pseudo-logs at scale {logs.scale:g}"
    made_by = "".join(f", from {source}" for source in logs.sources)
    summary = {name: getattr(holes, name) for name in ("crs", "depth_unit", "length_unit")}
    opening = note(f"{what} of {len(holes.names):,} holes{made_by}.") + Outcome(
        summary=summary | {"holes": len(holes.names), "made_from": logs.sources},
        findings=holes.findings,
        chosen={"scale": logs.scale},
        hashes=logs.hashes,
    )
    # Where such logs have a gap, the core had too few measurements to say anything.
    return LoggedHoles(holes, UNIT, opening, Outcome(), logs.colours, logs.sources, "unknown")


def load_merges(logs: LoggedHoles, settings: GeologySettings) -> dict[str, str]:
    """Those of the lookup file, and then those that were typed."""
    if not (settings.merge or settings.lookup):
        return {}
    if settings.shells:
        raise SettingsError("Grade shells have no codes to merge or look up.")
    codes = logs.holes.labelled(logs.column)[logs.column]
    refuse_unknown_merges(codes, settings.merge)
    if settings.lookup is None:
        return settings.merge
    lookup = read_lookup(settings.lookup)
    if not set(map(spelling_key, lookup)) & set(map(spelling_key, codes.dropna().unique())):
        raise InputError(
            f"The first column of {settings.lookup.name} has no code of {logs.column}."
        )
    return lookup | settings.merge


def load_faults(settings: GeologySettings) -> list[dict[str, Any]]:
    faults = [fault.model_dump(exclude_none=True) for fault in settings.faults]
    for path in settings.fault_surfaces:
        mesh = read_surface(path)
        # The middles of its triangles keep a coarse mesh flat between its vertices.
        points = np.vstack([mesh.vertices, mesh.vertices[mesh.triangles].mean(axis=1)])
        some = np.random.default_rng(0).permutation(len(points))[:POINTS_OF_A_FAULT]
        faults.append({"points": points[some].tolist()})
    return faults
