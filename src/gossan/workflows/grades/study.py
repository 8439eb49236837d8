"""From holes to composites by domain: the first steps of variogram, krige and simulate."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.assays import find_variable, is_concentration
from gossan.errors import InputError
from gossan.io.blocks.table import block_file
from gossan.io.meshes.solids import mesh_files
from gossan.io.results.folder import final_path
from gossan.models.grades.above_range import AboveRange, with_above_range_settled
from gossan.models.grades.composites import Grades, split_grades
from gossan.progress import step
from gossan.spatial.blocks.layout import FEWEST_FOR_A_PATTERN, Spacing
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.holes.unsampled import (
    background_grade,
    never_sampled,
    unassayed_holes,
    with_only,
)
from gossan.workflows.grades import domains as domaining
from gossan.workflows.grades.settings import VariogramSettings
from gossan.workflows.holes.reading import record_hash
from gossan.workflows.outcome import Outcome

SHORTEST = 0.25
"""A composite sampled over less than this share of the usual length is too slight to use."""

NEGLIGIBLE = 0.005
"""With less of the drilling unassayed, only one way of treating it is worked out."""

Value = TypeVar("Value")


@dataclass(frozen=True)
class GradeStudy:
    """`composites` has every variable and the `domain`; `grades` has them split by both.

    `alternative_unsampled` is the same with unassayed core treated the other way, where that makes
    a difference.
    `domain_at` gives the domain of any point. `lower_bounds` are the variables with
    results above range that stand at their limit.

    `composites` keeps the user's depths. `grades` and `length` are in the coordinates' unit.
    """

    holes: Holes
    variables: list[str]
    length: float
    spacing: Spacing
    composites: pd.DataFrame
    grades: list[Grades]
    alternative_unsampled: list[Grades]
    domain_at: domaining.Locator
    lower_bounds: list[str]


def by_variable(given: Mapping[str, Value], variables: list[str]) -> dict[str, Value]:
    return {find_variable(name, variables): value for name, value in given.items()}


def prepare(holes: Holes, settings: VariogramSettings, outcome: Outcome) -> GradeStudy:
    variables = list(dict.fromkeys(find_variable(n, holes.variables) for n in settings.variables))
    holes = holes.on_support_of(variables)
    samples = holes.desurvey()
    assayed = samples.dropna(subset=variables, how="all").dropna(subset=XYZ)
    if assayed.empty:
        raise InputError(
            f"No sample of {' or '.join(variables)} has a position. Add a collar table."
        )
    spacing = Spacing.of(assayed[XYZ].to_numpy(), assayed["hole"])
    lengths = _composite_lengths(holes, variables, settings.length)
    background = {
        name: background_grade(samples[name])
        for name in variables
        if is_concentration(name) and samples[name].count()
    }
    background |= by_variable(settings.background, variables)
    cuts = by_variable(settings.top_cut, variables)

    graded, above_range = holes, []
    for name in variables:
        cut = cuts.get(name)
        graded, found = with_above_range_settled(
            graded, name, settings.above_range, None if isinstance(cut, str) else cut
        )
        above_range += [found] if found else []

    files, domain_at = _domain_files(settings.domains)
    column = None
    if files:
        graded, column = domaining.logged_by(graded, domain_at, min(lengths)), domaining.MESH
        for path in files:
            record_hash(path, outcome)
    elif settings.domains:
        column = holes.labelled(settings.domains).columns[-1]

    with step("Compositing"):
        barren = never_sampled(holes, settings.unassayed_holes == "background")
        share = float((barren["to"] - barren["from"]).sum() / holes.ends.sum())
        fills: dict[str, Mapping[str, float]] = {"ignore": {}}
        if share and background:
            fills["background"] = background
            if share < NEGLIGIBLE:
                fills = {settings.unsampled: fills[settings.unsampled]}
        ways = {
            way: _composited(graded, lengths, column, barren, fill) for way, fill in fills.items()
        }
        if column and not files:
            if "background" in ways:
                ways["background"] = domaining.with_unseen(ways["background"], column, background)
            domain_at = domaining.by_logging(ways.get("background", ways.get("ignore")), column)
        ways = {way: domaining.with_domains(one, domain_at, column) for way, one in ways.items()}
        composites = ways.pop(settings.unsampled if settings.unsampled in ways else "ignore")
        grades, *others = (
            [
                _cut(one, cuts, background)
                for one in split_grades(
                    holes.in_coordinate_unit(table), variables, 2 * spacing.usual
                )
            ]
            for table in (composites, *ways.values())
        )

    study = GradeStudy(
        holes,
        variables,
        min(lengths) * holes.depth_scale,
        spacing,
        composites,
        grades,
        others[0] if others else [],
        domain_at,
        [one.variable for one in above_range if one.estimate is None],
    )
    _note_composites(study, lengths, assayed["hole"].nunique(), outcome)
    _note_unassayed(holes, share, background, settings, outcome)
    _note_high_grades(grades, above_range, outcome)
    outcome.chosen |= {"variables": variables, "background": background}
    if len(lengths) == 1:
        outcome.chosen["length"] = min(lengths)
    if files:
        outcome.chosen["domains"] = ",".join(str(final_path(path)) for path in files)
    outcome.summary |= {
        "variables": variables,
        "hole_spacing": spacing.usual,
        "never_assayed": share,
        "above_range": [asdict(one) for one in above_range],
        "composites": [one.statistics() for one in grades],
    }
    return study


def _composite_lengths(
    holes: Holes, variables: list[str], given: float | None
) -> dict[float, list[str]]:
    """The variables by the length of their composites: about two of their own table's samples."""
    if given:
        return {given: variables}
    lengths: dict[float, list[str]] = {}
    for table in holes.tables.values():
        own = [name for name in variables if name in table]
        measured = table.dropna(subset=own, how="all")
        if own and len(measured):
            length = float(f"{2 * (measured['to'] - measured['from']).median():.2g}")
            lengths.setdefault(length, []).extend(own)
        elif own:
            raise InputError(f"No sample has a result for {' or '.join(own)}.")
    return lengths


def _domain_files(domains: str | None) -> tuple[list[Path], domaining.Locator]:
    """The rock block model or the meshes that `domains` names, if it is not a column."""
    if domains and (rock_blocks := block_file(domains)):
        return [rock_blocks], domaining.by_blocks(rock_blocks)
    if domains and (meshes := mesh_files(domains)):
        return meshes, domaining.by_meshes(meshes)
    return [], domaining.everywhere


def _composited(
    holes: Holes,
    lengths: Mapping[float, list[str]],
    within: str | None,
    barren: pd.DataFrame,
    background: Mapping[str, float],
) -> pd.DataFrame:
    parts = []
    for length, variables in lengths.items():
        own = {name: grade for name, grade in background.items() if name in variables}
        table = with_only(holes, variables, barren, own).composite(length, "equal", within)
        table = table.dropna(subset=XYZ)
        for name in variables:
            enough = min(SHORTEST * length, table[f"{name}_length"].median())
            table[name] = table[name].where(table[f"{name}_length"] >= enough)
        parts.append(table.dropna(subset=variables, how="all"))
    return pd.concat(parts, ignore_index=True)


def _note_composites(
    study: GradeStudy, lengths: Mapping[float, list[str]], hole_count: int, outcome: Outcome
) -> None:
    sizes = f"{min(lengths):g}"
    if len(lengths) > 1:
        sizes = " and ".join(f"{size:g} for {', '.join(names)}" for size, names in lengths.items())
    note = f"{len(study.composites):,} composites of {sizes}"
    if hole_count >= FEWEST_FOR_A_PATTERN:
        note += f"; the holes are about {study.spacing.usual:.0f} apart"
    outcome.notes.append(f"{note}.")


def _note_unassayed(
    holes: Holes,
    share: float,
    background: Mapping[str, float],
    settings: VariogramSettings,
    outcome: Outcome,
) -> None:
    if share and background:
        grades = ", ".join(f"{name} {grade:g}" for name, grade in background.items())
        fate = (
            "is ignored" if settings.unsampled == "ignore" else f"counts as background ({grades})"
        )
        outcome.notes.append(
            f"{share:.1%} of the drilling was never assayed, and {fate}; see --unsampled."
        )
    if len(holes.no_result):
        count = len(holes.no_result.drop_duplicates(INTERVAL))
        outcome.notes.append(f"{count:,} sample(s) have no result, and do not count as barren.")
    if settings.unassayed_holes == "ignore" and (names := unassayed_holes(holes)):
        outcome.notes.append(
            f"{len(names):,} hole(s) have no assay at all, and are left out, since they may be "
            "awaiting results. If they are barren, use --unassayed-holes background."
        )
        reason = "The hole has no assay at all, and is left out of the estimate."
        outcome.findings.add("unassayed", reason, "kept", "note", pd.DataFrame({"hole": names}))


def _note_high_grades(
    grades: list[Grades], above_range: list[AboveRange], outcome: Outcome
) -> None:
    for found in above_range:
        fate = (
            f"stand at their limit, so every grade and metal of {found.variable} is a lower bound"
        )
        if found.estimate is not None:
            mean = float(f"{found.estimate:.3g}")
            fate = f"were estimated to average {mean:,g}, from a lognormal tail"
        outcome.notes.append(
            f"{found.count:,} result(s) of {found.variable} above {found.limit:,g} {fate}."
        )
    for one in grades:
        if one.top_cut:
            outcome.notes.append(
                f"{one.title} is cut at {one.top_cut:g}, which removes {one.metal_cut:.1%} of its "
                "metal."
            )


def _cut(
    grades: Grades, cuts: Mapping[str, float | str], background: Mapping[str, float]
) -> Grades:
    cut = cuts.get(grades.variable)
    if cut is None:
        return grades.cut_if_erratic(background.get(grades.variable, -np.inf))
    return replace(grades, top_cut=None if isinstance(cut, str) else cut)
