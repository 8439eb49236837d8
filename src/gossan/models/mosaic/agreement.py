"""How well classes and boundaries agree with the rock that a geologist logged."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from gossan.models.kind import Evidence
from gossan.models.validation import (
    accuracy,
    classification_scores,
    commonest_elsewhere,
    folds_by_group,
    mutual_information,
)
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intervals import Overlay, along_holes, side_by_side
from gossan.spatial.mosaic.sampled_runs import SampledRuns

FEWEST_SAMPLES = 25


def held_out_rocks(
    logs: pd.DataFrame, logged: pd.DataFrame, fitted: pd.DataFrame | None = None
) -> pd.DataFrame:
    """The held-out table (see `validation`) of logs against logged rock, with each piece's `class`.

    The classes saw no label, so all holes share them. What is held out is the translation of a
    class to a rock: its commonest rock in the other folds. New holes that are logged in the same
    codes take the translation from `fitted`, the held-out table of the fit.
    """
    pieces = _pieces(logs, logged)
    pieces["group"], pieces["fold"] = pieces["hole"], folds_by_group(pieces["hole"])
    reference = pieces
    if fitted is not None and pieces["truth"].isin(fitted["truth"].unique()).mean() >= 0.5:
        reference = pd.concat([pieces.assign(fold=1), fitted.assign(fold=0)], ignore_index=True)
    pieces["prediction"] = commonest_elsewhere(reference, reference["class"])[: len(pieces)]
    has_other_folds = reference["fold"].nunique() > 1
    pieces["baseline"] = pd.Series(
        _commonest(pieces) if has_other_folds else None, pieces.index, "str"
    )
    return pieces


def held_out_predictions(
    logs: pd.DataFrame, logged: pd.DataFrame, folds: pd.DataFrame | None
) -> pd.DataFrame:
    """The same for a guided mosaic, whose classes are the logged rocks themselves.

    `folds` has the `group` and `fold` of each hole of a fit. New holes are scored as one fold.
    """
    pieces = _pieces(logs, logged)
    if folds is None:
        pieces = pieces.assign(group=pieces["hole"], fold=1)
    else:
        pieces = pieces.join(folds, on="hole", how="inner").reset_index(drop=True)
    return pieces.assign(prediction=pieces["class"], baseline=_commonest(pieces))


def _pieces(logs: pd.DataFrame, logged: pd.DataFrame) -> pd.DataFrame:
    pieces = side_by_side(logs[[*INTERVAL, "rock_1"]], logged)
    return pieces.set_axis([*INTERVAL, "class", "truth", "weight"], axis=1)


def _commonest(pieces: pd.DataFrame) -> str | None:
    return pieces.groupby("truth")["weight"].sum().idxmax() if len(pieces) else None


def mostly_logged_as(held_out: pd.DataFrame) -> pd.DataFrame:
    """By class: its commonest logged `rock`, that rock's `share` of its logged length, and the
    other rocks of which it `holds` over half."""
    lengths = held_out.pivot_table("weight", "class", "truth", "sum", 0)
    rock = lengths.idxmax(axis=1)
    of_rocks = lengths / lengths.sum()
    holds = [
        "; ".join(
            f"{name} ({share:.0%})" for name, share in row.drop(rock[index]).items() if share > 0.5
        )
        for index, row in of_rocks.iterrows()
    ]
    share = lengths.max(axis=1) / lengths.sum(axis=1)
    return pd.DataFrame({"rock": rock, "share": share, "holds": holds})


def renamed_evidence(fitted: Evidence, names: Mapping[str, str], guided: bool) -> Evidence:
    """With other names for some classes, and scored again, since some may have been merged."""
    renamed = fitted.renamed(
        names, ["class", "truth", "prediction", "baseline"] if guided else ["class"]
    )
    held_out = renamed.held_out
    if held_out is None:
        return renamed
    if not guided:
        held_out = held_out.assign(prediction=commonest_elsewhere(held_out, held_out["class"]))
    scores = guided_scores(held_out) if guided else class_agreement(held_out)
    return replace(renamed, held_out=held_out, metrics=fitted.metrics | scores)


def guided_scores(held_out: pd.DataFrame) -> dict[str, float]:
    scores = classification_scores(held_out)
    return class_agreement(held_out) | {name: scores[name] for name in ("weighted_f1", "macro_f1")}


def class_agreement(held_out: pd.DataFrame) -> dict[str, float]:
    """Scores by length, from 0 to 1. `commonest_rock` is the baseline for `agreement`."""
    scores = {"mutual_information": mutual_information(held_out, "class", "truth")}
    if held_out["baseline"].notna().any():
        scores["agreement"] = accuracy(held_out)
        scores["commonest_rock"] = accuracy(held_out, "baseline")
    return scores


def logged_contacts(sampled_runs: SampledRuns, logged: pd.DataFrame) -> pd.DataFrame:
    """hole, from, to and `contact`: whether the logged rock changes at each sample's top.

    Only holes that can be scored are kept: those with 25 samples or more, and with contacts at
    fewer than a third of them.
    """
    samples = pd.DataFrame(
        {
            "hole": sampled_runs.names[sampled_runs.hole],
            "from": sampled_runs.top,
            "to": sampled_runs.bottom,
        }
    )
    rock = pd.Series(Overlay.of(samples, logged).dominant(logged["rock"]))
    above = rock.groupby(sampled_runs.hole).shift()
    samples["contact"] = rock.notna() & above.notna() & (rock != above)
    holes = samples.groupby("hole")["contact"]
    count, contacts = holes.transform("size"), holes.transform("sum")
    return samples[(count >= FEWEST_SAMPLES) & (contacts > 0) & (3 * contacts < count)]


def contact_hits(boundaries: pd.DataFrame, samples: pd.DataFrame) -> dict[str, float]:
    """The share of logged contacts that are hit, and the share that random edges would hit.

    A hole with n contacts is scored on its n strongest boundaries, each moved to the nearest sample
    edge. `samples` comes from `logged_contacts`.
    """
    if samples.empty:
        return {}
    hole, names = pd.factorize(samples["hole"])
    holes = samples.groupby("hole")["contact"]
    contacts = holes.sum()
    rank = boundaries.groupby("hole")["strength"].rank(method="first", ascending=False)
    strongest = boundaries[rank <= boundaries["hole"].map(contacts).astype(float)]
    middles = along_holes(hole, (samples["from"] + samples["to"]) / 2)
    edge = np.searchsorted(
        middles, along_holes(names.get_indexer(strongest["hole"]), strongest["depth"])
    )
    hits = np.append(samples["contact"], False)[np.unique(edge)].sum()
    return {
        "contact_hit_rate": float(hits / contacts.sum()),
        "chance_hit_rate": float((contacts**2 / (holes.size() - 1)).sum() / contacts.sum()),
    }
