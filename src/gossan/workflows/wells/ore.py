"""The step that follows any prediction of oxidation zones: what they do to the ore."""

from dataclasses import dataclass

import pandas as pd

from gossan.columns.curves import family_of
from gossan.errors import SettingsError
from gossan.io.results.csv_file import write_csv
from gossan.models.wells.classifier import RozClassifier
from gossan.models.wells.interpretation import Interpretation
from gossan.models.wells.ore import (
    InterceptRule,
    Ore,
    carried_to_next_reading,
    uranium_grade,
    with_absent_rows,
)
from gossan.spatial.wells.database import READING, Wells
from gossan.views.wells.sections import ore_section
from gossan.workflows.outcome import Outcome, finding, joined, note
from gossan.workflows.versions.destination import Destination
from gossan.workflows.wells.input_settings import OreSettings


@dataclass(frozen=True)
class OreEstimate:
    """Ore with and without the oxidised zones.

    `curve` names the gamma curve and its unit. It is `restricted` if the model's horizon or depths
    leave some rows out.
    """

    ore: Ore
    curve: str
    depth_unit: str
    restricted: bool

    @property
    def unit(self) -> str:
        """Of grade-thickness."""
        return f"{self.depth_unit}·%"


def check_ore_settings(wells: Wells, settings: OreSettings) -> None:
    """Refuse, before a long fit, what would stop `estimate_ore` after it."""
    if settings.gamma_factor is None:
        _refuse_grade_options(settings)
    else:
        _gamma_curve(wells, settings.gamma)


def _refuse_grade_options(settings: OreSettings) -> None:
    if settings.model_dump(include={"kpp", "cutoff", "background"}, exclude_defaults=True):
        raise SettingsError("To work out ore, --gamma-factor is needed too.")


def _gamma_curves(wells: Wells) -> list[str]:
    return [name for name in wells.curves if family_of(name) == "gamma"]


def _gamma_curve(wells: Wells, named: str | None) -> str:
    found = [wells.column(named)] if named else _gamma_curves(wells)
    if len(found) != 1 or found[0] not in wells.curves:
        raise SettingsError(f"Name the gamma curve with --gamma. Found: {', '.join(wells.curves)}.")
    return found[0]


def estimate_ore(
    model: RozClassifier, interpretation: Interpretation, wells: Wells, settings: OreSettings
) -> OreEstimate | None:
    """None without a gamma factor. `wells` are as they were read."""
    if settings.gamma_factor is None:
        _refuse_grade_options(settings)
        return None
    # The model's gamma curve is preferred, since it has been converted to the training wells' unit.
    interpreted = interpretation.wells
    use_model_curve = not settings.gamma and _gamma_curves(interpreted)
    source = interpreted if use_model_curve else wells
    curve = _gamma_curve(source, settings.gamma)
    gamma = interpreted.rows[READING].merge(source.rows[[*READING, curve]], "left")[curve]
    grade = uranium_grade(gamma, settings.gamma_factor, settings.kpp, settings.background)
    readings = interpretation.labelled.assign(grade=grade, truth=interpretation.truth)
    for column in ("grade", "prediction", "truth"):
        readings[column] = carried_to_next_reading(readings, column)
    readings = with_absent_rows(readings, wells.intervals())
    rule = InterceptRule(settings.cutoff, settings.min_width, settings.dilution)
    return OreEstimate(
        Ore.of(readings, model.codes_, rule),
        curve=f"{curve} in {source.units[curve]}" if curve in source.units else curve,
        depth_unit=wells.depth_unit or "m",
        restricted=len(interpreted.rows) < len(wells.rows),
    )


def describe_ore(estimate: OreEstimate | None, settings: OreSettings) -> Outcome:
    if estimate is None:
        return note("For ore with and without the oxidised zones, give --gamma-factor.")
    guide = (
        f"Grade is ({estimate.curve} − {settings.background:g}) × {settings.gamma_factor:g} ÷ "
        f"{settings.kpp:g}, and nil in oxidised rock. The curve is not deconvolved. Ore in "
        "impermeable rock cannot be leached, and is shown apart. The table has the wells that "
        "lose most to oxidation; grade_thickness.csv has them all, and ore_intervals.csv the "
        "intervals."
    )
    return (
        _describe_totals(estimate, settings.cutoff)
        + _describe_missing_readings(estimate.ore.wells)
        + _describe_blank_gamma(estimate)
        + Outcome(sections=[ore_section(estimate.ore, guide, estimate.unit)])
    )


def _describe_missing_readings(wells: pd.DataFrame) -> Outcome:
    has_gamma = wells["gamma_alone"].notna()
    faults = {
        "no gamma, and so no figure for ore": ~has_gamma,
        "none of the model's curves, and so no place in the totals of ore": (
            has_gamma & wells["predicted"].isna()
        ),
        "blank gamma beside ore, which may be off the scale": wells["ungauged_in_ore"] > 0,
    }
    return joined(
        note(f"{affected.sum():,} well(s) have {fault}.")
        + finding("ore", f"It has {fault}.", severity="warning", rows=wells[affected])
        for fault, affected in faults.items()
        if affected.any()
    )


def _describe_blank_gamma(estimate: OreEstimate) -> Outcome:
    wells = estimate.ore.wells.dropna(subset="gamma_alone")
    wells = wells[wells["ungauged"] > 0]
    if wells.empty:
        return Outcome()
    unit = estimate.depth_unit
    reasons = [
        f"Gamma is blank over {length:,.1f} {unit}, so its ore is a minimum."
        for length in wells["ungauged"]
    ]
    return note(
        f"Gamma is blank over {wells['ungauged'].sum():,.1f} {unit} of {len(wells):,} well(s). The "
        "grade there is unknown, so their ore and the totals are minimums."
    ) + finding("ore", reasons, rows=wells)


def _describe_totals(estimate: OreEstimate, cutoff: float) -> Outcome:
    # Wells with no prediction are left out, so that every total is over the same wells.
    wells = estimate.ore.wells.set_index("hole").dropna(subset="predicted")
    total = wells.sum()
    share_avoided = total["overestimate_avoided"] / (total["gamma_alone"] or 1)
    scope = " in the model's horizon and depths" if estimate.restricted else ""
    text = (
        f"At {cutoff:g}% U, {estimate.curve} alone gives a grade-thickness of "
        f"{total['gamma_alone']:.4g} {estimate.unit}{scope}, and {total['predicted']:.4g} without "
        f"the predicted oxidised zones: an overestimate of {total['overestimate_avoided']:.4g} "
        f"({share_avoided:.0%} of the first) is avoided."
    )
    notes = [
        text,
        f"Of the ore that is left, {total['leachable']:.4g} {estimate.unit} is leachable, and "
        f"{total['impermeable']:.4g} is in impermeable rock, which cannot be leached.",
    ]
    unclassified = total["predicted"] - total["leachable"] - total["impermeable"]
    if unclassified > 1e-6 * total["predicted"]:
        notes.append(f"The other {unclassified:.4g} is in rock that has no prediction.")
    if "logged" in wells and wells["logged"].count():
        labelled = wells.dropna(subset="logged")
        notes.append(
            f"In the {len(labelled):,} labelled wells the logged zones give {total['logged']:.4g} "
            f"{estimate.unit} ({total['logged_leachable']:.4g} leachable), and the predicted ones "
            f"{labelled['predicted'].sum():.4g} ({labelled['leachable'].sum():.4g} leachable): "
            f"they wrongly call {total['written_off']:.3g} oxidised, and miss "
            f"{total['missed']:.3g} that is."
        )
    metrics = {
        f"grade_thickness_{name}": float(value)
        for name, value in total.items()
        if "ungauged" not in name
    }
    return Outcome(notes=notes, metrics=metrics)


def write_ore(estimate: OreEstimate | None, destination: Destination) -> Outcome:
    """The outcome has the layer of ore intervals."""
    if estimate is None:
        return Outcome()
    write_csv(estimate.ore.intervals.round(8), destination.folder / "ore_intervals.csv")
    write_csv(estimate.ore.wells.round(8), destination.folder / "grade_thickness.csv")
    return Outcome(layers=[destination.layer("Ore intervals", "intervals", ["ore_intervals.csv"])])
