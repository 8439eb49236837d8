"""A well field across uranium roll fronts. Groundwater oxidises the permeable beds in tongues."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.ndimage import maximum_filter1d

from gossan.arrays import Floats
from gossan.synthetic.aquifers import Strata
from gossan.synthetic.boreholes import ORIGIN, SANDS_AND_CLAYS, log_table, logged_depths, well_sites
from gossan.synthetic.tongues import redox_distances

STEP = SANDS_AND_CLAYS.step
ROCKS = np.array(list(SANDS_AND_CLAYS.rocks))
PERMEABLE = np.isin(ROCKS, ["Fine sand", "Medium sand", "Coarse sand", "Gravel"])

GRAIN_SIZES = (-1.15, -0.85, -0.1, 0.7, 1.4)
"""Where a standard normal field passes from clay to silt, and so on up to gravel."""

GAMMA_FACTOR = 0.01 / 115
"""Per cent of radium, as the uranium that it would balance, in one µR/h."""

CUTOFF = 0.01
"""Per cent of uranium. Diffusion halos rim what is richer, or was."""


@dataclass(frozen=True)
class RollFront:
    """`logs` has hole, depth, the collar's x, y, z, AR, SP, GR, and the labels `lithology` and
    `roz`: 1 permeable, 2 impermeable, 8 oxidised. `truth` has the same rows: the labels free of
    error, U_pct, Ra_pct (as the uranium that it would balance), Kpp and the radiological zone."""

    logs: pd.DataFrame
    truth: pd.DataFrame


def roll_front(
    wells: int = 168,
    length: float = 80.0,
    *,
    contrast: float = 1.0,
    core_loss: float = 0.0,
    tie_error: float = 0.0,
    seed: int = 0,
) -> RollFront:
    """Make up a well field across uranium roll fronts, with its true radiology.

    Parameters
    ----------
    wells : int
        The number of wells. They are about 100 m apart, in EPSG:32642.
    length : float
        The length logged in each, in metres, at a step of 0.1 m.
    contrast : float
        Scales the effect of oxidation on the curves. At 1, it raises AR by a tenth and lowers SP by
        2 mV.
    core_loss : float
        The share of rows that have no label, from 0 to below 1.
    tie_error : float
        The standard deviation of the error in the labels' depths, in metres.
    seed : int
        The same seed gives the same field. It sets the dip, the direction of flow and the shape of
        each tongue.

    Returns
    -------
    RollFront
        `logs`, ready for `read_wells`, has the curves and the labels `lithology` and `roz`:
        1 permeable, 2 impermeable, 8 oxidised. `truth` has the same rows, with the true labels,
        uranium and radium in per cent, Kpp and the radiological zone.

    Examples
    --------
    >>> import gossan
    >>> field = gossan.roll_front(wells=16, length=40)
    >>> len(field.logs), sorted(field.logs["roz"].unique())
    (6400, ['1', '2', '8'])
    >>> list(field.truth)
    ['hole', 'depth', 'lithology', 'roz', 'U_pct', 'Ra_pct', 'Kpp', 'zone']
    """
    random = np.random.default_rng(seed)
    sites = well_sites(wells, f"R{seed}-" if seed else "R", random)
    xy = sites[["x", "y"]].to_numpy() - ORIGIN[:2]
    depth = logged_depths(wells, length, STEP)
    strata = Strata(xy, sites["z"].to_numpy() - ORIGIN[2], depth - depth[0], random)

    aquifers = strata.aquifers()
    grain = 0.85 * strata.field(350, 1.6) + 0.5 * strata.field(80, 0.7)
    grain += 0.6 * (0.5 - aquifers.height)
    rock = np.digitize(grain, GRAIN_SIZES)
    rock[PERMEABLE[rock] & (strata.field(60, 0.35) > 2.2)] = len(ROCKS) - 1
    rock[aquifers.is_aquitard] = 0
    permeable = PERMEABLE[rock]

    ahead, behind_nose = redox_distances(strata, aquifers, grain)
    oxidised = permeable & (ahead < 0)
    uranium, radium, zone = _radiology(strata, ahead, behind_nose, permeable)

    curves = _curves(strata, rock, np.where(oxidised, contrast, 0.0), radium, random)

    true_labels = {
        "lithology": ROCKS[rock],
        "roz": np.select([oxidised, permeable], ["8", "1"], "2"),
    }
    labels = _as_cored(true_labels, core_loss, tie_error, random)
    table = log_table(sites, depth, SANDS_AND_CLAYS.headed(curves) | labels)
    kpp = np.divide(radium, uranium, out=np.full(radium.shape, np.nan), where=uranium > 1e-4)
    truth = true_labels | {"U_pct": uranium, "Ra_pct": radium, "Kpp": kpp, "zone": zone}
    return RollFront(table, log_table(sites[["hole"]], depth, truth))


def _radiology(
    strata: Strata, ahead: Floats, behind_nose: Floats, permeable: np.ndarray
) -> tuple[Floats, Floats, np.ndarray]:
    """Uranium, radium and the zone: ore short of radium, and two kinds of halo with too much."""
    tenor = 0.05 * np.exp(0.6 * strata.field(120, 1.2) - behind_nose.clip(0) / 700) * permeable
    ore = tenor * np.exp(-((ahead / 90) ** 2)) * (ahead >= 0)
    # Near the boundary ore is old enough to be in equilibrium. Further on it is younger.
    kpp = 0.6 + 0.4 * np.exp(-ahead.clip(0) / 50)
    residual = 0.6 * tenor * np.exp(ahead.clip(max=0) / 110) * (ahead < 0)
    leftover = residual / 2 * np.exp(ahead.clip(max=0) / 15)
    rich = ore >= CUTOFF
    # Radium also diffused out of ore that has since been oxidised, so a rim is no sign of either.
    rim = maximum_filter1d(rich | (residual >= CUTOFF), 7, axis=1) & ~rich & (residual == 0)
    diffused = CUTOFF * np.exp(0.5 * strata.field(120, 1.2))
    radium = np.where(rim, np.maximum(1.5 * ore, diffused), ore * kpp + residual)
    halo = residual >= CUTOFF / 2
    zone = np.select([rich, rim, halo], ["ore", "diffusion halo", "residual halo"], "barren")
    return ore + leftover, radium, zone


def _curves(
    strata: Strata,
    rock: np.ndarray,
    oxidation: Floats,
    radium: Floats,
    random: np.random.Generator,
) -> dict[str, Floats]:
    """AR, SP and GR: the rocks' response, changed by oxidation, radium and each well's drift."""
    curves = SANDS_AND_CLAYS.logged_wells(rock, random)
    effect = {
        name: probe.response((radium if name == "GR" else oxidation).T).T
        for name, probe in SANDS_AND_CLAYS.probes.items()
    }
    # Mud, hole size and water differ between wells and beds by more than oxidation changes a log.
    ar_gain, sp_gain, sp_shift, gr_gain = random.normal(size=(4, len(rock), 1))
    curves["AR"] *= np.exp(0.1 * effect["AR"] + 0.12 * ar_gain + 0.08 * strata.field(150, 4))
    curves["SP"] = curves["SP"] * np.exp(0.2 * sp_gain) + 25 * sp_shift - 2 * effect["SP"]
    curves["SP"] += 2.5 * strata.field(10, 25)
    gamma = curves["GR"] * np.exp(0.08 * gr_gain) + effect["GR"] / GAMMA_FACTOR
    curves["GR"] = np.abs(random.normal(gamma, 0.2 * np.sqrt(np.abs(gamma))))
    return curves


def _as_cored(
    true_labels: dict[str, np.ndarray], loss: float, tie_error: float, random: np.random.Generator
) -> dict[str, np.ndarray]:
    """Labels from core runs of 3 m: each loses its lowest part, and five share a depth error."""
    wells, steps = next(iter(true_labels.values())).shape
    run, place = np.divmod(np.arange(steps), round(3 / STEP))
    lost = np.zeros((wells, steps), bool)
    if loss:
        share_lost = random.beta(2 * loss, 2 * (1 - loss), (wells, run[-1] + 1))
        lost = (place + 0.5) * STEP / 3 > 1 - share_lost[:, run]
    slip = np.rint(random.normal(0, tie_error / STEP, (wells, run[-1] // 5 + 1))).astype(int)
    source = (np.arange(steps) + slip[:, run // 5]).clip(0, steps - 1)
    return {
        name: np.where(lost, None, np.take_along_axis(labels, source, axis=1))  # type: ignore[call-overload]
        for name, labels in true_labels.items()
    }
