"""Two models on the same ground: where they disagree, and whether one is better."""

from dataclasses import dataclass

import pandas as pd
import scipy

from gossan.columns.labels import hole_codes, spelling_key
from gossan.columns.roles import METRES_PER_UNIT
from gossan.models.kind import Evidence
from gossan.models.validation import Difference, mutual_information, paired_bootstrap
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intervals import join_touching, side_by_side

FEWEST_GROUPS = 5

SAME_TRUTH = 0.9
"""Holes with the same ids are the same holes only if their labels match over this share."""


@dataclass(frozen=True)
class PairedComparison:
    """The `second` model against the `first`.

    Attributes
    ----------
    difference
        In held-out accuracy, second less first, on the ground that both were scored on.
    better
        The model whose lead is beyond doubt, if either's is.
    crossed
        The length that each class of the first shares with each class of the second.
    disagreements
        hole, from, to, first, second: where the classes are not each other's counterparts.
    """

    first: str
    second: str
    verdict: list[str]
    difference: Difference | None
    better: str | None
    crossed: pd.DataFrame
    disagreements: pd.DataFrame
    agreement: dict[str, float]


def contest(
    first: str, ours: Evidence, second: str, theirs: Evidence, on_new_data: bool
) -> PairedComparison:
    if ours.ranked is not None or theirs.ranked is not None:
        return _between_maps(first, ours.ranked, second, theirs.ranked)
    if ours.depth_unit and theirs.depth_unit and ours.depth_unit != theirs.depth_unit:
        theirs = _in_unit(
            theirs, METRES_PER_UNIT[theirs.depth_unit] / METRES_PER_UNIT[ours.depth_unit]
        )
    difference, better, said = _scores(first, ours, second, theirs, on_new_data)
    both = _shared(ours.labelled, theirs.labelled, ["prediction"])
    both.columns = [*INTERVAL, "first", "second", "weight"]
    crossed = both.pivot_table("weight", "first", "second", "sum", 0)
    if both.empty:
        return PairedComparison(
            first, second, [said], difference, better, crossed, both.iloc[:, :5], {}
        )

    # Two clusterings have names of their own, so each class is paired with its best counterpart.
    rows, columns = scipy.optimize.linear_sum_assignment(crossed, maximize=True)
    counterpart = dict(zip(crossed.index[rows], crossed.columns[columns], strict=True))
    differs = both["first"].map(counterpart) != both["second"]
    agreement = {
        "matched": float(1 - both.loc[differs, "weight"].sum() / both["weight"].sum()),
        "mutual_information": mutual_information(both, "first", "second"),
    }
    verdict = [
        said,
        f"Their classes, paired one to one, agree over {agreement['matched']:.0%} of the length "
        f"that they share in {both['hole'].nunique():,} holes.",
    ]
    counts = {first: len(crossed.index), second: len(crossed.columns)}
    if better and counts[better] > min(counts.values()):
        verdict.append(f"{better} has more classes, which by itself tends to raise that accuracy.")
    apart = both.assign(pair=both["first"] + "\n" + both["second"])[differs]
    joined = join_touching(apart, "pair")
    joined[["first", "second"]] = (
        apart.drop_duplicates("pair")
        .set_index("pair")
        .loc[joined["pair"], ["first", "second"]]
        .to_numpy()
    )
    disagreements = joined.drop(columns="pair")
    return PairedComparison(
        first, second, verdict, difference, better, crossed, disagreements, agreement
    )


def _between_maps(
    first: str, ours: pd.DataFrame | None, second: str, theirs: pd.DataFrame | None
) -> PairedComparison:
    """By the held-out percentiles of the occurrences that both were scored on."""
    both, nothing = (
        pd.DataFrame({"block": []}),
        pd.DataFrame(columns=[*INTERVAL, "first", "second"]),
    )
    if ours is not None and theirs is not None:
        both = ours.merge(
            theirs.groupby(["x", "y"])["percentile"].mean().rename("other"), on=["x", "y"]
        )
    if both["block"].nunique() < FEWEST_GROUPS:
        said = f"{first} and {second} are not comparable: they share too few scored occurrences."
        return PairedComparison(first, second, [said], None, None, pd.DataFrame(), nothing, {})
    gain = (both["other"] - both["percentile"]).to_numpy() / 100
    found = paired_bootstrap(gain, both["weight"].to_numpy(), both["block"].astype("str"))
    better = second if found.low > 0 else first if found.high < 0 else None
    said = (
        f"{f'{better} is better' if better else 'Neither is clearly better'}. On {len(both):,} "
        f"held-out occurrences, the AUC of {second} less that of {first} is {found.value:+.3f} "
        f"(95% interval {found.low:+.3f} to {found.high:+.3f}). That is fair only if both map the "
        "same ground."
    )
    return PairedComparison(first, second, [said], found, better, pd.DataFrame(), nothing, {})


def _in_unit(evidence: Evidence, factor: float) -> Evidence:
    labelled, held_out = (
        None
        if table is None
        else table.assign(**{end: table[end] * factor for end in ("from", "to")})
        for table in (evidence.labelled, evidence.held_out)
    )
    return Evidence(labelled, held_out)


def _shared(ours: pd.DataFrame, theirs: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """The two tables side by side, whatever the case or spacing of their hole ids."""
    spelt = {spelling_key(name): name for name in ours["hole"].unique()}
    codes, names = hole_codes(theirs["hole"])
    known = set(ours["hole"].unique())
    respelt = [name if name in known else spelt.get(spelling_key(name), name) for name in names]
    theirs = theirs[[*INTERVAL, *columns]].assign(hole=pd.array(respelt, "str").take(codes))
    return side_by_side(
        ours[[*INTERVAL, *columns]], theirs.rename(columns={c: f"other_{c}" for c in columns})
    )


def _scores(
    first: str, ours: Evidence, second: str, theirs: Evidence, on_new_data: bool
) -> tuple[Difference | None, str | None, str]:
    def not_comparable(reason: str) -> tuple[None, None, str]:
        said = f"The scores of {first} and {second} are not comparable: {reason}."
        advice = " Use --on DATA to score both on the same new, logged holes."
        return None, None, said + advice * (not on_new_data)

    if on_new_data and (ours.held_out is None or theirs.held_out is None):
        return not_comparable("the data has too little logged rock")
    if ours.held_out is None or theirs.held_out is None:
        return not_comparable(
            f"{first if ours.held_out is None else second} has no held-out predictions"
        )
    both = _shared(ours.held_out, theirs.held_out, ["truth", "prediction"])
    if both.empty:
        return not_comparable("they were scored on different holes")
    same = both["truth"].map(spelling_key) == both["other_truth"].map(spelling_key)
    if both.loc[same, "weight"].sum() < SAME_TRUTH * both["weight"].sum():
        return not_comparable("their holes share ids, but were scored against different labels")
    both = both[same]
    if (count := both["hole"].nunique()) < FEWEST_GROUPS:
        return not_comparable(
            f"they share only {count} scored holes, and {FEWEST_GROUPS} are needed"
        )

    right = both["prediction"] == both["truth"], both["other_prediction"] == both["other_truth"]
    gain = right[1].to_numpy(float) - right[0].to_numpy(float)
    found = paired_bootstrap(gain, both["weight"].to_numpy(), both["hole"])
    better = second if found.low > 0 else first if found.high < 0 else None
    opening = f"{better} is better." if better else "Neither is clearly better."
    partial = count < max(one["hole"].nunique() for one in (ours.held_out, theirs.held_out))
    ending = " Their overall scores come from different holes, and are not comparable." * partial
    return found, better, (
        f"{opening} On {count:,} held-out holes, the accuracy of {second} less that of {first} is "
        f"{100 * found.value:+.1f} points (95% interval {100 * found.low:+.1f} to "
        f"{100 * found.high:+.1f}).{ending}"
    )  # fmt: skip
