"""Whether ore and waste are two populations with a sharp contact, and if so a shell between them.

Kriging across a sharp contact smears the ore into the waste. But where grade fades gradually, a
shell overstates it. So a shell needs a gap in the grades, and must then win on unseen holes.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d

from gossan import parallel
from gossan.arrays import XYZ, Floats
from gossan.errors import InputError
from gossan.models.geology.shells import shell_log
from gossan.models.grades.compositing import Compositor
from gossan.models.grades.domaining import (
    DOMAIN,
    Domaining,
    ModelDomains,
    completed_log,
    modelled,
    without_domains,
)
from gossan.models.grades.edge_samples import without_waste_edges
from gossan.models.validation import folds_by_group, holes_and_twins
from gossan.spatial.estimation.inverse_distance import InverseDistance
from gossan.spatial.estimation.kriging import Kriging
from gossan.spatial.estimation.search import Search
from gossan.spatial.holes.database import INTERVAL, Holes, value_columns
from gossan.spatial.holes.intervals import (
    TOLERANCE,
    Overlay,
    cut_up,
    gaps_between,
    in_order_down_holes,
    join_touching,
    uncovered,
)
from gossan.spatial.variograms.fitting import fit_variogram

SHELL, WASTE = "shell", "outside"

FEWEST_HOLES = 5
"""That cut the ore."""

GAP = 0.5
"""How common grades may be between the two populations, as a share of the lower of their peaks."""

LEAST_METAL, MOST_LENGTH = 0.25, 0.9
"""The shares of the metal and of the core that the ore may have."""

FOLDS, MOST_SCORED = 4, 30_000

PLENTY_OF_HOLES = 80
"""If this many cut the ore, two of the folds are enough to judge by."""

GRADUAL, SHARP = 0.45, 0.6
"""Shares of the contrast between ore and waste that a contact has within two samples."""


class UnseenScores(NamedTuple):
    """`overlap` is that of the ground above the cut-off, as estimated and as found."""

    mean_error: float
    rmse: float
    overlap: float


@dataclass(frozen=True)
class ShellTrial:
    """What was found. With no `cutoff` there is one population; with no scores, the
    contacts are gradual or the holes too few."""

    variable: str
    cutoff: float | None = None
    sharpness: float | None = None
    with_shell: UnseenScores | None = None
    without: UnseenScores | None = None

    @property
    def wins(self) -> bool:
        """A hard boundary that is a little misplaced makes large errors, where smearing makes many
        small ones. So at a sharp contact it is enough to tell ore from waste better."""
        shell, plain = self.with_shell, self.without
        if shell is None or plain is None:
            return False
        is_closer = shell.mean_error < 0.9 * plain.mean_error and shell.rmse < 1.05 * plain.rmse
        finds_ore = shell.overlap > plain.overlap + 0.05 and shell.rmse < 1.5 * plain.rmse
        return is_closer or (finds_ore and (self.sharpness or 0) >= SHARP)


def gap_in_grades(grades: Floats, lengths: Floats) -> float | None:
    """The grade at the clearest gap between two populations, if there is one."""
    if not (grades > 0).any():
        return None
    logs = np.log10(grades.clip(min=grades[grades > 0].min() / 2))
    edges = np.arange(logs.min() - 0.5, logs.max() + 0.5, 0.02)
    counts = np.histogram(logs, edges, weights=lengths)[0]
    metal = np.histogram(logs, edges, weights=lengths * grades.clip(min=0))[0]
    density = gaussian_filter1d(counts, 6)
    peak_below = np.maximum.accumulate(density)
    peak_above = np.maximum.accumulate(density[::-1])[::-1]
    depth = density / np.minimum(peak_below, peak_above).clip(min=1e-12)

    share_above = 1 - np.cumsum(counts) / counts.sum()
    has_metal = 1 - np.cumsum(metal) / metal.sum() >= LEAST_METAL
    # A few freak assays are no population.
    is_common = share_above * len(grades) >= 2 * FEWEST_HOLES
    is_gap = (depth < GAP) & has_metal & is_common & (share_above < MOST_LENGTH) & (peak_below > 0)
    if not is_gap.any():
        return None
    # A detection limit leaves gaps among the lowest grades, so the highest gap is the ore's.
    last = np.flatnonzero(is_gap)[-1]
    first = np.flatnonzero(np.append(True, ~is_gap[:last]))[-1]
    within = np.arange(first, last + 1)
    deepest = within[depth[within] <= depth[within].min() + 0.02]
    return float(f"{10 ** edges[deepest].mean():.2g}")


def try_shell(holes: Holes, compositor: Compositor, variable: str) -> ShellTrial:
    samples = _samples(holes, compositor, variable)
    cutoff = gap_in_grades(
        samples["grade"].to_numpy(), (samples["to"] - samples["from"]).to_numpy()
    )
    if cutoff is None:
        return ShellTrial(variable)
    sharpness = _sharpness(holes, variable, cutoff)
    if sharpness is not None and sharpness < GRADUAL:
        return ShellTrial(variable, cutoff, sharpness)
    log = _ore_log(samples, cutoff)
    ore_holes = log.loc[log[DOMAIN] == SHELL, "hole"].nunique()
    if ore_holes < FEWEST_HOLES:
        return ShellTrial(variable, cutoff)

    chosen = replace(compositor, treatments=compositor.treatments[:1])
    (composites,) = chosen.composite(holes, without_domains()).values()
    composites = composites.dropna(subset=variable).reset_index(drop=True)
    points, grades = composites[XYZ].to_numpy(), composites[variable].to_numpy()
    fold = folds_by_group(holes_and_twins(composites), FOLDS, balancing=grades)
    try:
        variogram = fit_variogram(points, grades, composites["hole"], smooth=False).model
    except InputError:
        return ShellTrial(variable, cutoff)
    samples = holes.located(samples).assign(grade=samples["grade"])
    samples = samples.assign(**{DOMAIN: Overlay.of(samples, log).dominant(log[DOMAIN])}).dropna()
    is_scored = np.arange(len(points)) % (len(points) // MOST_SCORED + 1) == 0

    def estimates_of(number: int) -> Floats:
        seen, unseen = composites[fold != number], composites[(fold == number) & is_scored]
        search = Search(max_samples=24, max_per_hole=8)
        plain = Kriging(variogram, search).fit(seen[XYZ], seen[variable], seen["hole"])
        others = samples[samples["hole"].isin(seen["hole"])]
        model = modelled(holes, log[log["hole"].isin(seen["hole"])], None)
        by_domain = _estimates_by_domain(others, unseen[XYZ], model.unit_names(unseen))
        kriged = plain.predict(unseen[XYZ])["estimate"].clip(lower=0)
        return np.asarray(np.nan_to_num([by_domain, kriged, unseen[variable]]))

    folds = np.unique(fold).tolist()[: 2 if ore_holes >= PLENTY_OF_HOLES else FOLDS]
    *estimates, found = np.hstack(parallel.map_threads("Trying a shell", estimates_of, folds))
    with_shell, without = (_scores(estimated, found, cutoff) for estimated in estimates)
    return ShellTrial(variable, cutoff, sharpness, with_shell, without)


def _scores(estimated: Floats, found: Floats, cutoff: float) -> UnseenScores:
    errors, is_called_ore, is_ore = estimated - found, estimated >= cutoff, found >= cutoff
    overlap = (is_called_ore & is_ore).sum() / max(int((is_called_ore | is_ore).sum()), 1)
    return UnseenScores(
        float(np.abs(errors).mean()), float(np.sqrt(errors @ errors / len(errors))), float(overlap)
    )


def _sharpness(holes: Holes, variable: str, cutoff: float) -> float | None:
    """How much of the contrast in log grade lies between the second samples on either side of the
    contacts. The first ones are passed over, since the cut-off itself makes them differ.

    None if the waste was not assayed, or the ore is too thin to tell.
    """
    table = holes.table_with(variable).dropna(subset=variable)
    logs = np.log(table[variable].to_numpy().clip(min=cutoff / 100))
    is_ore, touches = logs >= np.log(cutoff), gaps_between(table) < TOLERANCE
    is_contact = touches & (is_ore != np.roll(is_ore, 1))
    below = np.flatnonzero(is_contact & np.roll(touches, 1) & np.roll(touches, -1))
    is_lone = is_ore & ~np.roll(is_ore, 1) & ~np.roll(is_ore, -1)
    if len(below) < 2 * FEWEST_HOLES or is_lone.sum() > is_ore.sum() / 4:
        return None
    steps = (logs[below + 1] - logs[below - 2]) * np.where(is_ore[below], 1, -1)
    return float(steps.mean() / (logs[is_ore].mean() - logs[~is_ore].mean()))


def _estimates_by_domain(samples: pd.DataFrame, places: pd.DataFrame, domains: pd.Series) -> Floats:
    """Smooth ones, as kriging would give. A domain with no sample is barren."""
    estimator = InverseDistance(Search(max_samples=32, max_per_hole=8), power=1)
    estimator.fit(samples[XYZ], samples["grade"], samples["hole"], samples[DOMAIN])
    return np.asarray(estimator.predict(places, domains)["estimate"])


def _samples(holes: Holes, compositor: Compositor, variable: str) -> pd.DataFrame:
    """hole, from, to and grade, with the core that counts as background."""
    table = holes.table_with(variable)
    samples = table[INTERVAL].assign(grade=table[variable]).dropna()
    barren = uncovered(compositor.barren, samples)
    # A hole that was assayed for other elements alone says nothing of this one.
    assayed = holes.assays.dropna(subset=value_columns(holes.assays), how="all")["hole"]
    barren = barren[barren["hole"].isin(samples["hole"]) | ~barren["hole"].isin(assayed)]
    barren = cut_up(barren, 2 * min(compositor.lengths))
    filled = pd.concat([samples, barren.assign(grade=compositor.background.get(variable, 0.0))])
    return in_order_down_holes(filled)


def _ore_log(samples: pd.DataFrame, cutoff: float) -> pd.DataFrame:
    log = shell_log(samples, "grade", [cutoff], [SHELL, WASTE]).rename(columns={"code": DOMAIN})
    log = join_touching(log, DOMAIN)
    # Beside a thick body, a lone rich sample is a spike in the waste.
    lengths, is_ore = log["to"] - log["from"], log[DOMAIN] == SHELL
    sample = (samples["to"] - samples["from"])[samples["grade"] >= cutoff].median()
    if lengths[is_ore].median() > 8 * sample:
        log.loc[is_ore & (lengths < 1.01 * sample), DOMAIN] = WASTE
    return join_touching(log, DOMAIN)


def shell_domains(
    holes: Holes, compositor: Compositor, variable: str, cutoff: float, topography: Floats | None
) -> Domaining:
    samples = _samples(holes, compositor, variable)
    log = _ore_log(samples, cutoff)
    true_log, concentration = without_waste_edges(log, samples, SHELL)
    model = modelled(holes, true_log, topography)
    model.outside_ = WASTE
    domains = ModelDomains(model)
    whole_log = completed_log(holes, domains, min(compositor.lengths), log)
    return Domaining(domains, whole_log, model, is_built=True, concentration=concentration)
