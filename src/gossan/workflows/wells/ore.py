"""The step that follows any prediction of oxidation zones: what they do to the ore."""

from pathlib import Path

from gossan.columns.curves import family_of
from gossan.errors import SettingsError
from gossan.io.results.csv_file import write_csv
from gossan.models.wells.classifier import RozClassifier
from gossan.models.wells.interpretation import Interpretation
from gossan.models.wells.ore import Ore, uranium_grade
from gossan.spatial.wells.database import READING, Wells
from gossan.views.wells.sections import ore_section
from gossan.workflows.outcome import Outcome
from gossan.workflows.wells.input_settings import OreSettings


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
    if settings.gamma_factor is None:
        gamma_curve(wells, settings)
        outcome.notes.append("For ore with and without the oxidised zones, give --gamma-factor.")
        return
    # The model's own curve comes first: it is in the unit of its training wells, whatever these
    # are.
    own = not settings.gamma and any(family_of(name) == "gamma" for name in said.wells.curves)
    source = said.wells if own else wells
    curve = str(gamma_curve(source, settings))
    gamma = said.wells.rows[READING].merge(source.rows[[*READING, curve]], "left")[curve]
    curve += f" in {source.units[curve]}" if curve in source.units else ""
    grade = uranium_grade(gamma, settings.gamma_factor, settings.kpp, settings.background)
    readings = said.labelled.assign(grade=grade, truth=said.truth)
    ore = Ore.of(
        readings, model.codes_["oxidised"], settings.cutoff, settings.min_width, settings.dilution
    )
    _note_unknown(ore, outcome)
    write_csv(ore.intervals.round(8), folder / "ore_intervals.csv")
    write_csv(ore.wells.round(8), folder / "grade_thickness.csv")

    # Totals that are compared are over the same wells.
    whole, unit = (
        ore.wells.set_index("hole").dropna(subset="predicted"),
        f"{wells.depth_unit or 'm'}·%",
    )
    total = whole.sum()
    outcome.metrics |= {
        f"grade_thickness_{name}": float(value)
        for name, value in total.items()
        if "ungauged" not in name
    }
    share = total["overestimate_avoided"] / (total["gamma_alone"] or 1)
    scope = " in the model's horizon and depths" * (len(said.wells.rows) < len(wells.rows))
    note = (
        f"At {settings.cutoff:g}% U, {curve} alone gives a grade-thickness of "
        f"{total['gamma_alone']:.4g} {unit}{scope}, and {total['predicted']:.4g} without the "
        f"predicted oxidised zones: an overestimate of {total['overestimate_avoided']:.4g} "
        f"({share:.0%} of the first) is avoided."
    )
    if "logged" in whole and len(logged := whole.dropna(subset="logged")):
        note += (
            f" In the {len(logged):,} labelled wells the logged zones give {total['logged']:.4g} "
            f"and the predicted ones {logged['predicted'].sum():.4g}: they wrongly write off "
            f"{total['written_off']:.3g}, and miss {total['missed']:.3g}."
        )
    outcome.notes.append(note)
    guide = (
        f"Grade is ({curve} − {settings.background:g}) × {settings.gamma_factor:g} ÷ "
        f"{settings.kpp:g}, and nil in oxidised rock. The curve is not deconvolved, and ore in "
        "impermeable rock is counted. The table has the wells that lose most; grade_thickness.csv "
        "has them all, and ore_intervals.csv the intervals."
    )
    outcome.sections.append(ore_section(ore, guide, unit))


def _note_unknown(ore: Ore, outcome: Outcome) -> None:
    wells = ore.wells
    unpredicted = wells["predicted"].isna() & wells["gamma_alone"].notna()
    for flagged, reason in (
        (wells["gamma_alone"].isna(), "no gamma, and so no figure for ore"),
        (unpredicted, "none of the model's curves, and so no place in the totals of ore"),
        (
            wells["ungauged_in_ore"] > 0,
            "blank gamma beside ore, which counts as barren though it may be off the scale",
        ),
    ):
        outcome.findings.add("ore", f"It has {reason}.", "kept", "warning", wells[flagged])
        if flagged.any():
            outcome.notes.append(f"{flagged.sum():,} well(s) have {reason}.")
