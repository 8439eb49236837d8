"""Two models on the same holes or map: where they disagree, and whether one is better."""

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


def compare_pair(
    first: str, first_evidence: Evidence, second: str, second_evidence: Evidence, on_new_data: bool
) -> PairedComparison:
    """Compare the models called `first` and `second`, by their scores and by their classes."""
    if first_evidence.ranked is not None or second_evidence.ranked is not None:
        return _compare_maps(first, first_evidence.ranked, second, second_evidence.ranked)
    second_evidence = _in_depth_unit(second_evidence, first_evidence.depth_unit)
    difference, better, sentence = _compare_scores(
        first, first_evidence.held_out, second, second_evidence.held_out, on_new_data
    )
    verdict = [sentence]
    both = _shared(first_evidence.labelled, second_evidence.labelled, ["prediction"])
    both.columns = [*INTERVAL, "first", "second", "weight"]
    crossed = both.pivot_table("weight", "first", "second", "sum", 0)
    if both.empty:
        return PairedComparison(
            first, second, verdict, difference, better, crossed, both.drop(columns="weight"), {}
        )

    # Two clusterings name their classes differently, so each is paired with its best counterpart.
    rows, columns = scipy.optimize.linear_sum_assignment(crossed, maximize=True)
    counterpart = dict(zip(crossed.index[rows], crossed.columns[columns], strict=True))
    differing = both[both["first"].map(counterpart) != both["second"]]
    agreement = {
        "matched": float(1 - differing["weight"].sum() / both["weight"].sum()),
        "mutual_information": mutual_information(both, "first", "second"),
    }
    verdict.append(
        f"Their classes, paired one to one, agree over {agreement['matched']:.0%} of the length "
        f"that they share in {both['hole'].nunique():,} holes."
    )
    class_counts = {first: len(crossed.index), second: len(crossed.columns)}
    if better and class_counts[better] > min(class_counts.values()):
        verdict.append(f"{better} has more classes, which by itself tends to raise that accuracy.")
    return PairedComparison(
        first, second, verdict, difference, better, crossed, _join_pairs(differing), agreement
    )


def _join_pairs(pieces: pd.DataFrame) -> pd.DataFrame:
    """Join the touching pieces that have the same `first` and the same `second` class."""
    pieces = pieces.assign(pair=pieces["first"] + "\n" + pieces["second"])
    classes = pieces.drop_duplicates("pair").set_index("pair")[["first", "second"]]
    joined = join_touching(pieces, "pair")
    joined[["first", "second"]] = classes.loc[joined["pair"]].to_numpy()
    return joined.drop(columns="pair")


def _winner(first: str, second: str, difference: Difference) -> tuple[str | None, str]:
    """The model that leads over the whole 95% interval, if any, and a sentence that says so."""
    if difference.low > 0:
        return second, f"{second} is better."
    if difference.high < 0:
        return first, f"{first} is better."
    return None, "Neither is clearly better."


def _compare_maps(
    first: str, first_ranks: pd.DataFrame | None, second: str, second_ranks: pd.DataFrame | None
) -> PairedComparison:
    """Compare the held-out percentiles of the occurrences that both maps were scored on."""
    no_intervals = pd.DataFrame(columns=[*INTERVAL, "first", "second"])
    both = pd.DataFrame({"block": []})
    if first_ranks is not None and second_ranks is not None:
        other = second_ranks.groupby(["x", "y"])["percentile"].mean().rename("other")
        both = first_ranks.merge(other, on=["x", "y"])
    if both["block"].nunique() < FEWEST_GROUPS:
        difference = better = None
        verdict = f"{first} and {second} are not comparable: they share too few scored occurrences."
    else:
        gain = (both["other"] - both["percentile"]).to_numpy() / 100
        difference = paired_bootstrap(gain, both["weight"].to_numpy(), both["block"].astype("str"))
        better, verdict = _winner(first, second, difference)
        verdict += (
            f" On {len(both):,} held-out occurrences, the AUC of {second} less that of {first} is "
            f"{difference.value:+.3f} (95% interval {difference.low:+.3f} to "
            f"{difference.high:+.3f}). That is fair only if both map the same ground."
        )
    return PairedComparison(
        first, second, [verdict], difference, better, pd.DataFrame(), no_intervals, {}
    )


def _in_depth_unit(evidence: Evidence, unit: str | None) -> Evidence:
    if not unit or not evidence.depth_unit or evidence.depth_unit == unit:
        return evidence
    factor = METRES_PER_UNIT[evidence.depth_unit] / METRES_PER_UNIT[unit]

    def converted(table: pd.DataFrame | None) -> pd.DataFrame | None:
        if table is None:
            return None
        return table.assign(**{end: table[end] * factor for end in ("from", "to")})

    return Evidence(converted(evidence.labelled), converted(evidence.held_out))


def _shared(first: pd.DataFrame, second: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """The two tables side by side, whatever the case or spacing of their hole ids."""
    by_spelling = {spelling_key(name): name for name in first["hole"].unique()}
    codes, names = hole_codes(second["hole"])
    first_holes = set(first["hole"].unique())
    matched = [
        name if name in first_holes else by_spelling.get(spelling_key(name), name) for name in names
    ]
    second = second[[*INTERVAL, *columns]].assign(hole=pd.array(matched, "str").take(codes))
    return side_by_side(
        first[[*INTERVAL, *columns]], second.rename(columns={c: f"other_{c}" for c in columns})
    )


def _compare_scores(
    first: str,
    first_held_out: pd.DataFrame | None,
    second: str,
    second_held_out: pd.DataFrame | None,
    on_new_data: bool,
) -> tuple[Difference | None, str | None, str]:
    """The difference in accuracy, the better model, and the verdict in words."""

    def not_comparable(reason: str) -> tuple[None, None, str]:
        verdict = f"The scores of {first} and {second} are not comparable: {reason}."
        if not on_new_data:
            verdict += " Use --on DATA to score both on the same new, logged holes."
        return None, None, verdict

    if first_held_out is None or second_held_out is None:
        if on_new_data:
            return not_comparable("the data has too little logged rock")
        unscored = first if first_held_out is None else second
        return not_comparable(f"{unscored} has no held-out predictions")
    both = _shared(first_held_out, second_held_out, ["truth", "prediction"])
    if both.empty:
        return not_comparable("they were scored on different holes")
    same_truth = both["truth"].map(spelling_key) == both["other_truth"].map(spelling_key)
    labels = both[["truth", "other_truth"]].drop_duplicates()
    is_renamed = len(labels) > 1 and labels["truth"].is_unique and labels["other_truth"].is_unique
    same_truth |= is_renamed
    if both.loc[same_truth, "weight"].sum() < SAME_TRUTH * both["weight"].sum():
        return not_comparable("their holes share ids, but were scored against different labels")
    both = both[same_truth]
    holes = both["hole"].nunique()
    if holes < FEWEST_GROUPS:
        return not_comparable(
            f"they share only {holes} scored holes, and {FEWEST_GROUPS} are needed"
        )

    first_correct = (both["prediction"] == both["truth"]).to_numpy(float)
    second_correct = (both["other_prediction"] == both["other_truth"]).to_numpy(float)
    gain = second_correct - first_correct
    difference = paired_bootstrap(gain, both["weight"].to_numpy(), both["hole"])
    better, verdict = _winner(first, second, difference)
    verdict += (
        f" On {holes:,} held-out holes, the accuracy of {second} less that of {first} is "
        f"{100 * difference.value:+.1f} points (95% interval {100 * difference.low:+.1f} to "
        f"{100 * difference.high:+.1f})."
    )
    if holes < max(first_held_out["hole"].nunique(), second_held_out["hole"].nunique()):
        verdict += " Their overall scores come from different holes, and are not comparable."
    return difference, better, verdict
