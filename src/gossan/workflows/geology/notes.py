"""What the geology job says of its model."""

from collections.abc import Mapping

import pandas as pd

from gossan.columns.labels import OFTEN_MEANING_NO_LOG, spelling_key
from gossan.models.geology.model import GeologicalModel
from gossan.models.geology.scoring import FEWEST_HOLES, METHODS
from gossan.models.geology.search import FEWEST_TO_COMPARE
from gossan.spatial.holes.database import Holes
from gossan.spatial.holes.intervals import from_collars, uncovered
from gossan.views.geology import sections as views
from gossan.workflows.outcome import Outcome, finding, note, warning
from gossan.workflows.versions.registering import describe_caveats

NAMES_LISTED = 8

CLEAR_LEAD = 0.005
"""In mean overlap."""


def describe_units(model: GeologicalModel, holes: Holes) -> Outcome:
    """What was modelled, and what was assumed of the rest of the core."""
    log = model.log_.intervals
    areas = f", in {len(model.areas_)} areas that lie far apart" if len(model.areas_) > 1 else ""
    count = len(model.class_names_) - bool(model.outside_)
    counted = Outcome(
        notes=[f"{count} unit(s) in {log['hole'].nunique():,} holes{areas}."],
        summary={"target": model.target_, "units": model.class_names_, "lumped": model.lumped_},
        chosen={} if model.shells else {"unlisted": model.unlisted_},
    )
    return counted + _describe_unlisted(model, holes) + describe_caveats(_caveats(model))


def _describe_unlisted(model: GeologicalModel, holes: Holes) -> Outcome:
    log = model.log_.intervals
    unknown = uncovered(from_collars(holes.ends[holes.ends > 0]), log)
    length = float((unknown["to"] - unknown["from"]).sum())
    unit = f" {holes.depth_unit}" if holes.depth_unit else ""
    lost = f"A length of {length:,.0f}{unit} is lost, unlogged or unplaced, and tells nothing."
    if not model.outside_ and length > (log["to"] - log["from"]).sum():
        lost += " If it is outside the logged units, use --unlisted outside."
    outcome = note(lost) if length >= 0.5 else Outcome()
    if model.shells:
        return note("Core that was passed over in an assayed hole counts as barren.") + outcome
    if not model.outside_:
        return outcome
    is_barren = (log["unit"] == model.outside_).groupby(log["hole"]).all()
    barren = pd.DataFrame({"hole": is_barren.index[is_barren]})
    reason = "The table does not list this hole, so all of it was taken to be outside the units."
    unlisted_holes = (
        f", as are {len(barren):,} hole(s) that it does not list" if len(barren) else ""
    )
    assumed = note(
        "The table was taken to list only some bodies, so the rest of each hole is outside them"
        f"{unlisted_holes}. If that core was never logged, use --unlisted unknown."
    )
    return assumed + finding("unlisted", reason, rows=barren) + outcome


def _caveats(model: GeologicalModel) -> list[str]:
    log, caveats = model.log_.intervals, []
    if model.lumped_:
        caveats.append(
            f"The {len(model.lumped_):,} scarcest codes were lumped as {model.other_}: "
            f"{_listed(model.lumped_)}. See --lookup and --max-units."
        )
    if doubtful := [one for one in model.class_names_ if one.upper() in OFTEN_MEANING_NO_LOG]:
        caveats.append(
            f"Modelled as rocks: {_listed(doubtful)}. If one means that nothing was logged, use "
            f"--merge {doubtful[0]}= to leave it out."
        )
    hole_counts = log.groupby("unit")["hole"].nunique()
    if len(model.class_names_) == 1:
        caveats.append("With only one unit, its solid is simply the drilled ground.")
    elif in_one_hole := list(hole_counts.index[hole_counts == 1]):
        caveats.append(
            f"Seen in one hole only, so of unknown shape and extent: {_listed(in_one_hole)}."
        )
    if log["hole"].nunique() < FEWEST_TO_COMPARE:
        caveats.append(
            f"Fewer than {FEWEST_TO_COMPARE} holes cannot choose between shapes. If you know a "
            "unit's type and trend, give them as units in settings.toml."
        )
    return caveats


def describe_controls(model: GeologicalModel, has_lookup: bool) -> Outcome:
    """Which of the user's controls were used, and which codes a lookup table passed over."""
    controls = model.controls()
    counts = {
        "fault": len(controls.faults),
        "measurement": len(controls.measurements),
        "added contact": len(controls.contacts),
    }
    used = [f"{count:,} {noun}(s)" for noun, count in counts.items() if count]
    used += [f"your shapes for {_listed(list(controls.units))}"] if controls.units else []
    used += [f"the order {_listed(controls.order)}"] if controls.order else []
    outcome = note(f"Used {'; '.join(used)}.") if used else Outcome()
    named = {spelling_key(name) for pair in (model.merge or {}).items() for name in pair}
    made_up = model.outside_, model.other_
    others = [n for n in model.class_names_ if spelling_key(n) not in named and n not in made_up]
    if has_lookup and others:
        outcome += warning("lookup", f"Not in the lookup, so left as they are: {_listed(others)}.")
    return outcome


def describe_solids(
    model: GeologicalModel,
    volumes: pd.DataFrame,
    missed: pd.DataFrame,
    lost_to_the_mesh: Mapping[str, float],
    unit: str | None,
) -> Outcome:
    log = model.log_.intervals
    honoured = 1 - missed["missed"].sum() / (log["to"] - log["from"]).sum()
    sentence = "The solids honour every logged interval."
    if len(missed):
        sentence = (
            f"The solids honour {min(honoured, 0.999):.1%} of the logged length, and miss some of "
            f"{len(missed):,} interval(s); see unhonoured.csv."
        )
    by_unit = volumes.set_index("unit")["volume"]
    shown = by_unit.map("{:,.0f}".format).rename_axis(None)
    outcome = Outcome(
        notes=[sentence],
        table=shown.to_frame(f"Volume ({unit}³)" if unit else "Volume").to_string(),
        summary={"volumes": by_unit.to_dict()},
        metrics={"honoured": float(honoured)},
    )
    for name, share in lost_to_the_mesh.items():
        reason = (
            f"{name} is too thin for the mesh, and its solid has only {share:.0%} of the volume "
            "that the model gives it. See --resolution."
        )
        outcome += warning("solids", reason)
    return outcome


def describe_scores(model: GeologicalModel) -> Outcome:
    if not hasattr(model, "held_out_"):
        return note(
            f"Scoring takes at least {FEWEST_HOLES} holes, so there is no score, and the "
            "confidence is not calibrated."
        )
    scores, held_out = model.metrics_, model.held_out_
    overlap = {column: scores[f"{prefix}mean_overlap"] for column, prefix in METHODS.items()}
    rival = max(("signed_distance", "baseline"), key=overlap.__getitem__)
    lead, rival_name = overlap["prediction"] - overlap[rival], views.METHOD_NAMES[rival]
    verdict = "This model wins."
    if lead < CLEAR_LEAD:
        verdict = f"{rival_name} does {'better' if lead < -CLEAR_LEAD else 'as well'}."
    method = (
        f"The holes were dealt into {held_out['fold'].nunique()} folds, with twins kept together. "
        "Each fold was predicted by a model whose shapes were chosen and fitted without it."
    )
    return Outcome(
        notes=[
            f"On unseen holes, mean overlap is {overlap['prediction']:.2f} and accuracy "
            f"{scores['accuracy']:.0%}. A plain signed-distance model's overlap is "
            f"{overlap['signed_distance']:.2f}, and nearest neighbour's "
            f"{overlap['baseline']:.2f}. {verdict}"
        ],
        metrics=scores,
        sections=[
            views.scores_section(held_out, method, model.legend_),
            views.confidence_section(held_out),
        ],
    )


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - NAMES_LISTED:,} more" if len(names) > NAMES_LISTED else ""
    return ", ".join(names[:NAMES_LISTED]) + more
