"""Which way is down: from the signs of the dips, and from where the ground is."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from gossan.errors import InputError
from gossan.findings import Findings
from gossan.spatial.holes.checks.rows import describe

Dip = Literal["negative-down", "positive-down", "all-down", "from-vertical"]

SIGNED: tuple[Dip, Dip] = ("negative-down", "positive-down")

IN_THE_AIR = 200
"""Metres. Up-holes from underground may end above every collar, but not by this much."""

SAME_DIP = 10
"""Degrees within which a collar's dip and its survey's first are one statement."""


def negative_down(dips: pd.Series, convention: Dip) -> pd.Series:
    match convention:
        case "negative-down":
            return dips
        case "positive-down":
            return 0 - dips
        case "all-down":
            return 0 - dips.abs()
        case "from-vertical":
            return dips - 90


@dataclass(frozen=True)
class CollarHeights:
    """`collars` has x, y, z and the hole's `length`, all in one unit, indexed by hole."""

    collars: pd.DataFrame
    metres_per_unit: float

    def tops(self, dips: pd.Series) -> pd.DataFrame:
        """The collars of the holes that rise, with the height of each one's end as `top`."""
        rising = self.collars.loc[self.collars.index.intersection(dips.index[dips > 0])]
        return rising.assign(top=rising["z"] + rising["length"] * np.sin(np.radians(dips)))

    def in_the_air(self, dips: pd.Series) -> pd.Series:
        """Metres above the highest collar, of the holes that end far above it."""
        above = (self.tops(dips)["top"] - self.collars["z"].max()) * self.metres_per_unit
        return above[above > IN_THE_AIR]

    def covers(self, dips: pd.Series) -> bool:
        """Whether each hole that rises ends below some collar within its own length."""
        x, y, z = self.collars[["x", "y", "z"]].to_numpy().T
        return all(
            z[np.hypot(x - hole.x, y - hole.y) <= hole.length].max(initial=-np.inf) >= hole.top
            for hole in self.tops(dips).itertuples()
        )


def dip_conventions(
    stations: pd.DataFrame,
    inclinations: Collection[str],
    for_all: Dip | None,
    by_file: Mapping[str, Dip],
    ground: CollarHeights,
) -> dict[str, Dip]:
    """The convention of each file among `stations`, which have file, hole, depth, dip and
    `is_collar`. The files in `inclinations` do not plainly call theirs a dip.

    The user may have stated it `for_all` or `by_file`.
    """
    stations = stations.dropna(subset="dip").sort_values("depth", kind="stable")
    surveys = stations[~stations["is_collar"]]
    conventions = {file: by_file[file] for file in stations["file"].unique() if file in by_file}
    # A collar table that shares holes with a survey is set against that, whatever is said of all.
    comparable = {*stations.loc[stations["hole"].isin(surveys["hole"]), "file"]} - {
        *surveys["file"]
    }
    unsettled = stations[~stations["file"].isin([*conventions, *comparable])]
    kinds = dict(list(unsettled.groupby(unsettled["file"].isin(inclinations))))
    for is_inclination, group in kinds.items():
        # Beside inclinations, which are the doubtful ones, dips of one sign speak for themselves.
        is_plain = len(kinds) > 1 and not is_inclination and _majority(_usual_dips(group))
        if for_all and not is_plain:
            conventions |= dict.fromkeys(group["file"].unique(), for_all)
        else:
            conventions |= _of_files(group, bool(is_inclination), ground)
    first = pd.concat(
        [stations["dip"][:0]]
        + [
            negative_down(of_file.groupby("hole")["dip"].first(), conventions[file])
            for file, of_file in surveys.groupby("file")
        ]
    )
    first = first[~first.index.duplicated()]
    for file in sorted(comparable - conventions.keys()):
        of_file = stations[stations["file"] == file]
        agreeing = _agreeing(of_file, first, file in inclinations)
        if for_all == "all-down" or for_all in agreeing:
            conventions[file] = for_all
        elif len(agreeing) == 1 or of_file["hole"].isin(first.index).all():
            conventions[file] = agreeing[0]
        else:
            conventions[file] = _convention(of_file, file in inclinations, ground)
    return conventions


def check_holes_in_the_air(
    surveys: pd.DataFrame, stated: Collection[str], ground: CollarHeights, findings: Findings
) -> None:
    """Stop for them, unless the user has said which way is down in their file."""
    above = ground.in_the_air(_usual_dips(surveys))
    rows = surveys[surveys["hole"].isin(above.index)].drop_duplicates("hole")
    rows = rows.assign(above=rows["hole"].map(above))
    reason = "Hole {hole} rises to {above:,.0f} m above the highest collar."
    for row in rows[~rows["file"].isin(stated)].head(1).to_dict("records"):
        raise InputError(
            f"{row['file']}, row {row['row']}: {reason.format_map(row)} If its dips have lost "
            "their sign, mend them or use --dip all-down. If it is a true up-hole, say which way "
            "is down with --dip negative-down|positive-down."
        )
    findings.add("survey", describe(rows, reason + " Is --dip right?"), "kept", "error", rows)


def _of_files(
    stations: pd.DataFrame, is_inclination: bool, ground: CollarHeights
) -> dict[str, Dip]:
    """Files share a convention, unless each is of one sign and the ground leaves no doubt."""
    files = dict(list(stations.groupby("file")))
    if is_inclination:
        return {file: _convention(of_file, True, ground) for file, of_file in files.items()}
    usual = {file: _usual_dips(of_file) for file, of_file in files.items()}
    signs = {file: _majority(dips) for file, dips in usual.items()}
    if len(set(signs.values())) < 2 or None in signs.values():
        return dict.fromkeys(files, _convention(stations, False, ground))
    # One file has negative dips and another positive: another contractor, or up-holes.
    shared = _majority(_usual_dips(stations))
    unlike = [dips.abs() for file, dips in usual.items() if signs[file] != shared]
    if all(len(ground.in_the_air(dips)) for dips in unlike):
        return {file: sign for file, sign in signs.items() if sign}
    if shared and all(map(ground.covers, unlike)):
        return dict.fromkeys(files, shared)
    listed = ",".join(f"{file}={sign}" for file, sign in signs.items())
    raise InputError(
        f"The dips in {' and '.join(files)} differ in sign, so down is ambiguous. Say which with "
        f"--dip negative-down|positive-down|all-down; or for each table, --dip {listed}."
    )


def _usual_dips(stations: pd.DataFrame) -> pd.Series:
    return stations.groupby("hole")["dip"].median()


def _majority(dips: pd.Series) -> Dip | None:
    negative, positive = (dips < 0).sum(), (dips > 0).sum()
    if negative >= 9 * positive:
        return "negative-down"
    return "positive-down" if positive >= 9 * negative else None


def _convention(stations: pd.DataFrame, is_inclination: bool, ground: CollarHeights) -> Dip:
    by_hole, files = stations.groupby("hole")["dip"], list(stations["file"].unique())
    if is_inclination and stations["dip"].min() >= 0:
        if by_hole.first().median() < 20:
            return "from-vertical"
        raise InputError(
            f"The inclinations in {files[0]} could be measured from the vertical or from the "
            "horizontal. Say which with --dip from-vertical or --dip positive-down; for this "
            f"table alone, --dip {files[0]}=from-vertical."
        )
    dips = by_hole.median()
    majority = _majority(dips)
    if majority and ground.in_the_air(negative_down(dips, majority)).empty:
        return majority
    # The highest collar may be underground too, so only holes far above it rule a sign out.
    possible = [sign for sign in SIGNED if ground.in_the_air(negative_down(dips, sign)).empty]
    if len(possible) == 1 and ground.covers(negative_down(dips, possible[0])):
        return possible[0]
    if majority:
        return majority
    raise InputError(
        f"In {' and '.join(files)}, {(dips < 0).sum()} holes have negative dips and "
        f"{(dips > 0).sum()} have positive ones, so down is ambiguous. Say which with --dip "
        f"negative-down|positive-down|all-down; for one table, --dip {files[0]}=negative-down."
    )


def _agreeing(collars: pd.DataFrame, surveyed: pd.Series, is_inclination: bool) -> list[Dip]:
    """The conventions under which most of a collar table's dips are those of their surveys."""
    dips = collars.groupby("hole")["dip"].first()
    conventions: list[Dip] = [*SIGNED, "from-vertical"] if is_inclination else [*SIGNED]
    misses = {
        convention: ((negative_down(dips, convention) - surveyed).abs() > SAME_DIP).sum()
        for convention in conventions
    }
    return [convention for convention in conventions if misses[convention] == min(misses.values())]
