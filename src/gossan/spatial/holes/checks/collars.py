"""Collars that are blank, repeated, missing or far from the rest."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.cells import MISSING_CODES
from gossan.findings import Findings
from gossan.spatial.holes.checks.intervals import MAX_DEPTH
from gossan.spatial.holes.checks.rows import describe, drop, name_rows
from gossan.spatial.projection import FARTHEST

OUTLYING = 10
"""A collar is outlying at this many times the distance within which three quarters lie."""


def check_collars(collars: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    """One collar for each hole that has a position."""
    blank = collars[XYZ].isna().any(axis=1)
    collars = drop(collars, blank, "collar", "The collar's x, y or z is not a number.", findings)
    unset = collars[["x", "y"]].isin((0, *MISSING_CODES)).any(axis=1)
    # On a local grid, zero is a place like any other.
    unset &= bool(collars.loc[~unset, ["x", "y"]].abs().min().min() > 100_000)
    reason = "The collar's x or y is zero, or a code for missing."
    collars = _mended(drop(collars, unset, "collar", reason, findings), findings)
    wild = (collars[XYZ].abs() > FARTHEST).any(axis=1)
    reason = "Outlying collar: no grid has such coordinates. Look for a lost decimal mark."
    collars = drop(collars, wild, "outlier", reason, findings)
    endless = collars["end"] > MAX_DEPTH
    reason = f"The hole's length is past the limit of {MAX_DEPTH:,}, and was left blank."
    findings.add("depth", reason, "changed", "error", collars[endless])
    collars = collars.assign(end=collars["end"].mask(endless))
    offset = collars[XYZ] - collars[XYZ].median()
    collars = collars.assign(away=np.hypot(offset["x"], offset["y"]), above=offset["z"].abs())
    collars = collars.sort_values(["away", "above", *XYZ, "end", "dip", "azimuth"], kind="stable")

    repeats = collars[collars.duplicated("hole")]
    collars = collars.drop_duplicates("hole")
    kept = collars.set_index("hole").loc[repeats["hole"]]
    apart = np.linalg.norm(repeats[XYZ].to_numpy(float) - kept[XYZ].to_numpy(float), axis=1)
    reasons = [
        f"Duplicate collar: the hole is also in {row}"
        + (
            f", {distance:.6g} away. That one, nearer the other holes, is used."
            if distance
            else "."
        )
        for row, distance in zip(name_rows(kept, repeats), apart, strict=True)
    ]
    findings.add("duplicate", reasons, "dropped", "error", repeats)

    if len(collars) >= 4:
        spread = max(collars["away"].quantile(0.75, "lower"), 100)
        far = collars[collars["away"] > OUTLYING * spread]
        reason = (
            "Outlying collar: {away:,.0f} from the middle of the others. Look for swapped or "
            "mistyped coordinates."
        )
        findings.add("outlier", describe(far, reason), "kept", "warning", far)
    return collars.drop(columns=["away", "above"])


def _mended(collars: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    """Undo swapped x and y, and lost decimal marks. This is done only on a grid whose numbers dwarf
    the project, where a far collar does not land among the others by chance."""
    xy = collars[["x", "y"]].to_numpy(float, copy=True)
    if len(xy) < 4:
        return collars
    middle = np.median(xy, axis=0)
    away = np.hypot(*(xy - middle).T)
    reach = 3 * max(np.quantile(away, 0.75, method="lower"), 100)
    if reach > 0.02 * np.abs(middle).min():
        return collars
    far, given = away > OUTLYING * reach, collars
    short = np.zeros(len(xy), bool)
    for read in (xy.copy(), xy[:, ::-1].copy()):
        power = np.round(np.log10(np.abs(read / middle).clip(1e-9)))
        fits = far & (np.hypot(*(read / 10**power - middle).T) <= reach)
        # A number that is too short has lost a digit, and there is no telling which.
        short |= fits & (power < 0).any(axis=1)
        xy[fits & ~short], far = (read / 10**power)[fits & ~short], far & ~fits
    collars = collars.assign(x=xy[:, 0], y=xy[:, 1])
    mended = collars.assign(was_x=given["x"], was_y=given["y"])[
        (xy != given[["x", "y"]]).any(axis=1)
    ]
    reason = (
        "Outlying collar: {was_x:.12g}, {was_y:.12g} has x and y swapped or a decimal mark "
        "misplaced, and was read as {x:.12g}, {y:.12g}, among the other holes."
    )
    findings.add("outlier", describe(mended, reason), "changed", "error", mended)
    reason = "Outlying collar: its x or y has a digit too few."
    return drop(collars, pd.Series(short, collars.index), "outlier", reason, findings)


def check_orphans(
    collars: pd.DataFrame, tables: Sequence[pd.DataFrame], findings: Findings
) -> None:
    """Note holes that have intervals and no collar, or a collar and no intervals."""
    for table in tables:
        orphans = table[~table["hole"].isin(collars["hole"])].drop_duplicates("hole")
        reason = "Orphan hole: it has no collar, so its intervals have no position."
        findings.add("orphan", reason, "kept", "error", orphans)
    if tables:
        logged = pd.concat([table["hole"].drop_duplicates() for table in tables])
        bare = collars[~collars["hole"].isin(logged)]
        findings.add("orphan", "The hole has a collar but no intervals.", "kept", "note", bare)
