"""The step that follows any prediction of oxidation zones: what they do to the ore."""

from pathlib import Path

from gossan.columns.curves import family_of
from gossan.errors import SettingsError
from gossan.io.spreadsheet import write_csv
from gossan.models.well_logs.classifier import RozClassifier
from gossan.models.well_logs.interpretation import Interpretation
from gossan.models.well_logs.ore import Ore, uranium_grade
from gossan.spatial.wells import READING, Wells
from gossan.views.well_logs import ore_section
from gossan.workflows.results import Outcome
from gossan.workflows.settings.well_inputs import OreSettings


def gamma_curve(wells: Wells, settings: OreSettings) -> str | None:
    """The curve that ore is worked out from, if it is to be. Called before any long step."""
    if settings.gamma_factor is None:
        if settings.model_fields_set & {"kpp", "cutoff", "background"} and settings.model_dump(
            include={"kpp", "cutoff", "background"}, exclude_defaults=True
        ):
            raise SettingsError("To work out ore, --gamma-factor is needed too.")
        return None
    found = [name for name in wells.curves if family_of(name) == "gamma"]
    found = [wells.column(settings.gamma)] if settings.gamma else found
    if len(found) != 1 or found[0] not in wells.curves:
        raise SettingsError(f"Name the gamma curve with --gamma. Found: {', '.join(wells.curves)}.")
    return found[0]


def write_ore(
    model: RozClassifier,
    said: Interpretation,
    wells: Wells,
    settings: OreSettings,
    folder: Path,
    outcome: Outcome,
) -> None:
    curve = gamma_curve(wells, settings)
    if curve is None or settings.gamma_factor is None:
        outcome.notes.append("For ore with and without the oxidised zones, give --gamma-factor.")
        return
    gamma = said.wells.rows[READING].merge(wells.rows[[*READING, curve]], "left")[curve]
    grade = uranium_grade(gamma, settings.gamma_factor, settings.kpp, settings.background)
    readings = said.labelled.assign(grade=grade, truth=said.truth)
    ore = Ore.of(
        readings, model.codes_["oxidised"], settings.cutoff, settings.min_width, settings.dilution
    )
    ungauged = gamma.groupby(readings["hole"]).count() == 0
    ore.wells.loc[ore.wells["hole"].map(ungauged), ore.wells.columns[1:]] = float("nan")
    reason = f"It has no {curve}, so its ore is unknown."
    outcome.findings.add(
        "ore", reason, "kept", "warning", ungauged[ungauged].reset_index()[["hole"]]
    )
    write_csv(ore.intervals.round(8), folder / "ore_intervals.csv")
    write_csv(ore.wells.round(8), folder / "grade_thickness.csv")

    total, unit = ore.wells.drop(columns="hole").sum(), f"{wells.depth_unit or 'm'}·%"
    outcome.metrics |= {f"grade_thickness_{name}": float(value) for name, value in total.items()}
    share = total["overestimate_avoided"] / (total["gamma_alone"] or 1)
    note = (
        f"At {settings.cutoff:g}% U, gamma alone gives a grade-thickness of "
        f"{total['gamma_alone']:.4g} {unit}, and {total['predicted']:.4g} without the predicted "
        f"oxidised zones: an overestimate of {total['overestimate_avoided']:.4g} ({share:.0%} of "
        "the first) is avoided."
    )
    if "logged" in total:
        note += (
            f" The logged zones give {total['logged']:.4g}: the prediction wrongly writes off "
            f"{total['written_off']:.3g}, and misses {total['missed']:.3g}."
        )
    outcome.notes.append(note)
    guide = (
        f"Grade is ({curve} − {settings.background:g}) × {settings.gamma_factor:g} ÷ "
        f"{settings.kpp:g}, and nil in oxidised rock. The curve is not deconvolved, and ore in "
        "impermeable rock is counted. The table has the wells that lose most; grade_thickness.csv "
        "has them all, and ore_intervals.csv the intervals."
    )
    outcome.sections.append(ore_section(ore, guide, unit))
