"""Whether ore and waste meet at a sharp contact, and if so a shell between them.

Kriging across a sharp contact smears the ore into the waste. But where grade fades gradually, a
shell overstates it. So a shell needs sharp contacts, and must then win on unseen holes.
"""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from gossan import parallel
from gossan.arrays import XYZ, Floats
from gossan.errors import InputError
from gossan.models.grades.compositing import Compositor
from gossan.models.grades.domaining import (
    DOMAIN,
    Domaining,
    ModelDomains,
    completed_log,
    modelled,
    without_domains,
)
from gossan.models.grades.edge_samples import find_mixed_edges
from gossan.models.grades.sharp_contacts import Parting, sharpest_parting
from gossan.models.validation import folds_by_group, holes_and_twins
from gossan.spatial.estimation.inverse_distance import InverseDistance
from gossan.spatial.estimation.kriging import Kriging
from gossan.spatial.estimation.search import Search
from gossan.spatial.holes.database import INTERVAL, Holes, value_columns
from gossan.spatial.holes.intervals import cut_up, in_order_down_holes, join_touching, uncovered
from gossan.spatial.variograms.fitting import fit_variogram

SHELL, WASTE = "shell", "outside"

FEWEST_HOLES, PLENTY_OF_HOLES = 5, 80
"""That cut the ore. With plenty, two of the folds are enough to judge by."""

FOLDS, MOST_SCORED = 4, 40_000

Verdict = Literal["no contacts", "gradual", "too few holes", "no better", "better"]


class UnseenScores(NamedTuple):
    """`overlap` is that of the ore, as estimated and as found."""

    mean_error: float
    rmse: float
    overlap: float


@dataclass(frozen=True)
class ShellTrial:
    verdict: Verdict
    parting: Parting | None = None
    with_shell: UnseenScores | None = None
    without: UnseenScores | None = None


def graded_core(holes: Holes, compositor: Compositor, variable: str) -> pd.DataFrame:
    """hole, from, to and grade of the samples, and of the core that counts as background."""
    samples = holes.table_with(variable)
    samples = samples[INTERVAL].assign(grade=samples[variable]).dropna()
    barren = uncovered(compositor.barren, samples)
    # A hole that was assayed for other elements alone says nothing of this one.
    assayed = holes.assays.dropna(subset=value_columns(holes.assays), how="all")["hole"]
    barren = barren[barren["hole"].isin(samples["hole"]) | ~barren["hole"].isin(assayed)]
    barren = cut_up(barren, min(compositor.lengths))
    background = barren.assign(grade=compositor.background.get(variable, np.nan)).dropna()
    return in_order_down_holes(pd.concat([samples, background]))


def try_shell(holes: Holes, compositor: Compositor, variable: str) -> ShellTrial:
    core = graded_core(holes, compositor, variable)
    parting = sharpest_parting(core)
    if parting is None:
        return ShellTrial("no contacts")
    if not parting.is_sharp:
        return ShellTrial("gradual", parting)
    if core.loc[parting.is_ore, "hole"].nunique() < FEWEST_HOLES:
        return ShellTrial("too few holes", parting)
    try:
        shell, plain = _scores_on_unseen_holes(holes, compositor, variable, core, parting)
    except InputError:
        return ShellTrial("too few holes", parting)
    return ShellTrial("better" if _is_better(shell, plain) else "no better", parting, shell, plain)


def _is_better(shell: UnseenScores, plain: UnseenScores) -> bool:
    """A hard boundary that is a little misplaced makes a few large errors, where smearing makes
    many small ones. So a shell that finds the ore far better may have the greater RMSE."""
    is_closer = shell.mean_error < 0.9 * plain.mean_error and shell.rmse < 1.05 * plain.rmse
    is_as_close = shell.mean_error < 1.05 * plain.mean_error and shell.rmse < 1.25 * plain.rmse
    return is_closer or (is_as_close and shell.overlap > plain.overlap + 0.05)


def _scores_on_unseen_holes(
    holes: Holes, compositor: Compositor, variable: str, core: pd.DataFrame, parting: Parting
) -> tuple[UnseenScores, UnseenScores]:
    """With a shell and without. Samples are scored, since composites already smear thin ore."""
    chosen = replace(compositor, treatments=compositor.treatments[:1])
    (composites,) = chosen.composite(holes, without_domains()).values()
    composites = composites.dropna(subset=variable).reset_index(drop=True)
    points, grades = composites[XYZ].to_numpy(), composites[variable].to_numpy()
    variogram = fit_variogram(points, grades, composites["hole"], smooth=False).model
    fold = folds_by_group(holes_and_twins(composites), FOLDS, balancing=grades)

    log = _log_of(core, parting)
    core = holes.located(core).assign(grade=core["grade"], is_ore=parting.is_ore).dropna()
    scored = core.iloc[:: len(core) // MOST_SCORED + 1]

    def estimates_of(number: int) -> pd.DataFrame:
        seen = composites[fold != number]
        unseen = scored[scored["hole"].isin(composites["hole"][fold == number])]
        plain = Kriging(variogram, Search(max_samples=24, max_per_hole=8))
        plain.fit(seen[XYZ], seen[variable], seen["hole"])
        model = modelled(holes, log[log["hole"].isin(seen["hole"])], None)
        in_shell = (model.unit_names(unseen[XYZ]) == SHELL).to_numpy()
        return unseen.assign(
            plain=np.nan_to_num(plain.predict(unseen[XYZ])["estimate"].clip(lower=0)),
            in_shell=in_shell,
            by_domain=_estimates_by_domain(core[core["hole"].isin(seen["hole"])], unseen, in_shell),
        )

    is_well_drilled = core.loc[core["is_ore"], "hole"].nunique() >= PLENTY_OF_HOLES
    folds = np.unique(fold).tolist()[: 2 if is_well_drilled else FOLDS]
    found = pd.concat(parallel.map_threads("Trying a shell", estimates_of, folds))
    return (
        _scores(found, found["by_domain"], found["in_shell"]),
        _scores(found, found["plain"], found["plain"] >= parting.cutoff),
    )


def _estimates_by_domain(seen: pd.DataFrame, unseen: pd.DataFrame, in_shell: np.ndarray) -> Floats:
    """Smooth ones, as kriging would give, without the cost of a variogram for each side."""
    estimator = InverseDistance(Search(max_samples=32, max_per_hole=8), power=1)
    estimator.fit(seen[XYZ], seen["grade"], seen["hole"], np.where(seen["is_ore"], SHELL, WASTE))
    estimates = estimator.predict(unseen[XYZ], np.where(in_shell, SHELL, WASTE))["estimate"]
    return np.asarray(estimates.fillna(0))


def _scores(found: pd.DataFrame, estimates: pd.Series, is_called_ore: pd.Series) -> UnseenScores:
    lengths, errors = (found["to"] - found["from"]).to_numpy(), estimates - found["grade"]
    both, either = is_called_ore & found["is_ore"], is_called_ore | found["is_ore"]
    return UnseenScores(
        mean_error=float(np.average(errors.abs(), weights=lengths)),
        rmse=float(np.sqrt(np.average(errors**2, weights=lengths))),
        overlap=float(lengths @ both / max(lengths @ either, 1e-9)),
    )


def _log_of(core: pd.DataFrame, parting: Parting) -> pd.DataFrame:
    labelled = core[INTERVAL].assign(**{DOMAIN: np.where(parting.is_ore, SHELL, WASTE)})
    return join_touching(labelled, DOMAIN)


def shell_domains(
    holes: Holes, compositor: Compositor, variable: str, parting: Parting, topography: Floats | None
) -> Domaining:
    core = graded_core(holes, compositor, variable)
    log = _log_of(core, parting)
    edges = find_mixed_edges(core, parting, variable)
    if edges:
        log = edges.narrowed(log, WASTE)
    model = modelled(holes, log, topography)
    model.outside_ = WASTE
    domains = ModelDomains(model)
    whole_log = completed_log(holes, domains, min(compositor.lengths), log)
    return Domaining(domains, whole_log, model, is_built=True, edges=edges)
