"""A dipping layered intrusion, and the drilling of it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.arrays import XYZ, Floats
from gossan.spatial.holes.intervals import Overlay, join_touching
from gossan.spatial.holes.traces import Traces
from gossan.spatial.runs import run_ends, run_starts, runs_of
from gossan.synthetic.drilling import hole_names, wandering_surveys
from gossan.synthetic.fields import random_field

CRS = "EPSG:32750"
ORIGIN = np.array([512_000.0, 7_004_000.0, 420.0])

LAYER_DIP = 35.0
"""The layers dip east."""

DETECTION_LIMITS = {
    "Al_pct": 0.01, "Ca_pct": 0.01, "Fe_pct": 0.01, "Mg_pct": 0.01, "Na_pct": 0.01, "K_pct": 0.01,
    "Ti_pct": 0.005, "Cr_ppm": 5, "Zr_ppm": 2, "Ni_ppm": 2, "Cu_ppm": 2, "S_pct": 0.01,
    "Au_ppm": 0.005,
}  # fmt: skip
CHROMIUM_RANGE = 10_000

# Typical compositions, in the order of the elements above.
ROCKS = {
    "Saprolite":       (11.0, 0.4, 13.0, 0.9, 0.15, 0.35, 0.80, 900, 110, 700, 150, 0.01, 0.004),
    "Gabbronorite":    (9.0, 8.0, 6.0, 5.0, 1.40, 0.16, 0.26, 250, 22, 160, 60, 0.04, 0.002),
    "Websterite":      (2.2, 7.5, 7.0, 13.0, 0.30, 0.06, 0.20, 3000, 12, 600, 130, 0.08, 0.003),
    "Orthopyroxenite": (1.6, 1.5, 8.0, 17.5, 0.12, 0.04, 0.10, 4200, 8, 1100, 160, 0.10, 0.004),
    "Harzburgite":     (1.0, 0.8, 9.0, 22.5, 0.08, 0.03, 0.05, 6000, 6, 2000, 90, 0.08, 0.003),
    "Dunite":          (0.35, 0.2, 8.5, 27.0, 0.03, 0.015, 0.02, 3300, 3.5, 2800, 25, 0.03, 0.002),
    "Gneiss":          (7.8, 2.2, 3.0, 1.0, 2.70, 2.40, 0.32, 35, 180, 20, 20, 0.03, 0.002),
    "Dolerite":        (7.5, 6.8, 10.0, 3.6, 1.90, 0.70, 1.25, 110, 140, 80, 140, 0.09, 0.002),
}  # fmt: skip

# From the top down, with true thicknesses. The first and last layers have no end.
LAYERS = (
    ("Gabbronorite", 0), ("Websterite", 28), ("Orthopyroxenite", 42), ("Harzburgite", 36),
    ("Orthopyroxenite", 8), ("Harzburgite", 22), ("Dunite", 55), ("Gneiss", 0),
)  # fmt: skip

# What one per cent of sulphur adds, in the reef at the base of the upper orthopyroxenite.
SULPHIDE = {"S_pct": 1.0, "Fe_pct": 1.1, "Ni_ppm": 3800, "Cu_ppm": 1400, "Au_ppm": 0.05}

RESOLUTION = 0.1
"""The length, in metres, at which the true rock is known down each hole."""


@dataclass(frozen=True)
class Deposit:
    """Four tables as a database would export them, and the truth behind them.

    `true_rock` is hole, from, to, rock. `true_assays` has a row per assay, with its position, its
    grades free of analytical error and limits, and `purity`: the share of its main rock.
    """

    collar: pd.DataFrame
    survey: pd.DataFrame
    assay: pd.DataFrame
    lithology: pd.DataFrame
    true_rock: pd.DataFrame
    true_assays: pd.DataFrame

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in ("collar", "survey", "assay", "lithology")}


def layered_intrusion(holes: int = 36, seed: int = 0) -> Deposit:
    """Make up a drilled mafic-ultramafic intrusion with a nickel-copper reef.

    The holes are inclined and wander. Assays have errors and detection limits, and the geologist's
    log has a few mistakes. Lengths are in metres, and coordinates are in EPSG:32750.

    Parameters
    ----------
    holes : int
        The number of holes, in fences of six.
    seed : int
        The same seed gives the same deposit.

    Returns
    -------
    Deposit
        `collar`, `survey`, `assay` and `lithology` are frames as a database would export them, and
        `tables` has all four for `read_holes`. `true_rock` and `true_assays` are free of error.

    Examples
    --------
    >>> import gossan
    >>> deposit = gossan.layered_intrusion(holes=2)
    >>> list(deposit.tables)
    ['collar', 'survey', 'assay', 'lithology']
    >>> deposit.true_rock["rock"].head(2).tolist()
    ['Saprolite', 'Websterite']
    """
    random = np.random.default_rng(seed)
    collar, survey = _drill(holes, seed, random)
    traces = Traces.from_surveys(collar, survey)

    core = _divide(collar, RESOLUTION)
    middle = np.asarray((core["from"] + core["to"]) / 2)
    rock, reef = _geology(core, traces, middle, random)
    true_rock = join_touching(core.assign(rock=rock), "rock")

    samples = _sample(collar, random)
    position = traces.locate(samples["hole"], np.asarray((samples["from"] + samples["to"]) / 2))
    pieces = Overlay.of(samples, true_rock)
    shares = np.column_stack(
        [pieces.mean((true_rock["rock"] == name).to_numpy(float))[0] for name in ROCKS]
    )
    grades = pd.DataFrame(shares @ np.array(list(ROCKS.values())), columns=list(DETECTION_LIMITS))
    for element in grades:
        grades[element] *= np.exp(_random_field(position, 0.08, (120, 120, 25), random))
    sulphur = Overlay.of(samples, core).mean(reef)[0] * np.exp(
        _random_field(position, 0.5, (90, 90, 20), random)
    )
    for element, tenor in SULPHIDE.items():
        grades[element] += tenor * sulphur

    truth = samples.assign(**dict(zip(XYZ, position.T, strict=True)), purity=shares.max(axis=1))
    return Deposit(
        collar.rename(columns={"end": "max_depth"}),
        survey,
        pd.concat([samples, _assay(grades, random)], axis=1),
        _geologists_log(true_rock, random),
        true_rock,
        pd.concat([truth, grades], axis=1),
    )


def _random_field(
    points: Floats, deviation: float, ranges: tuple[int, ...], random: np.random.Generator
) -> Floats:
    """A Gaussian random field at `points`, in as many dimensions as there are `ranges`."""
    return random_field(deviation, ranges, random)(points - ORIGIN)


def _drill(count: int, seed: int, random: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """East-west fences of holes, aimed west across the layers, that lift and drift with depth."""
    fence, place = np.divmod(np.arange(count), 6)
    site = ORIGIN + np.column_stack([place * 70.0, fence * 80.0, np.zeros(count)])
    site[:, :2] += random.normal(0, 6, (count, 2))
    site[:, 2] += _random_field(site, 7, (250, 250), random)
    collar = pd.DataFrame(site.round(2), columns=XYZ)
    collar.insert(0, "hole", hole_names(count, seed))
    collar["end"] = (205 + 40 * place + random.uniform(0, 45, count)).round(1)
    return collar, wandering_surveys(
        collar, random, aim=(268, -64), aim_error=(5, 4), drift=(0.9, 0.7), wander=0.5
    )


def _divide(collar: pd.DataFrame, length: float) -> pd.DataFrame:
    hole, place = runs_of(np.round(collar["end"].to_numpy() / length).astype(np.intp))
    edges = {"from": (place * length).round(1), "to": ((place + 1) * length).round(1)}
    return pd.DataFrame({"hole": collar["hole"].array.take(hole)} | edges)


def _geology(
    core: pd.DataFrame, traces: Traces, depth: Floats, random: np.random.Generator
) -> tuple[pd.Series, Floats]:
    """The rock at each point of core, and the sulphur that the reef gives it."""
    position = traces.locate(core["hole"], depth)
    east, north, up = (position - ORIGIN).T
    begins_hole = (core["from"] == 0).to_numpy()

    def smooth(deviation: float, extent: int) -> Floats:
        # The fields hardly change in five metres, so they are drawn at that spacing.
        drawn = (np.arange(len(core)) % 50 == 0) | begins_hole | run_ends(begins_hole)
        values = _random_field(position[drawn], deviation, (extent, extent), random)
        return np.interp(np.arange(len(core)), np.flatnonzero(drawn), values)

    dip = np.radians(LAYER_DIP)
    below_roof = -up * np.cos(dip) - east * np.sin(dip) - 25 + smooth(7, 220)
    thicknesses = [thickness * np.exp(smooth(0.2, 180)) for _, thickness in LAYERS[1:-1]]
    contacts = np.cumsum([np.zeros(len(core)), *thicknesses], axis=0)
    names = list(ROCKS)
    rock = np.array([names.index(name) for name, _ in LAYERS])[(below_roof > contacts).sum(axis=0)]
    reef = 1.2 * np.exp(-(((below_roof - contacts[2]) / 9) ** 2))
    for name, inside in (
        ("Dolerite", np.abs(east + 0.25 * north + 0.15 * up - 150) < 2.5),
        ("Saprolite", depth < 14 * np.exp(smooth(0.3, 150))),
    ):
        rock[inside], reef[inside] = names.index(name), 0
    return pd.Series(pd.array(names, "str").take(rock)), reef


def _sample(collar: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """Uneven samples that ignore contacts, with lost core and a few unsampled stretches."""
    holes = []
    for hole, end in zip(collar["hole"], collar["end"], strict=True):
        usual = random.choice([1.0, 1.5, 2.0])
        lengths = usual * random.choice([1, 0.6, 1.4], int(end * 2), p=[0.8, 0.1, 0.1])
        edges = lengths.cumsum().round(1)
        edges = np.concatenate([[0], edges[edges < end - 0.3], [end]])
        kept = random.random(len(edges) - 1) > 0.004
        if random.random() < 0.15:
            kept &= np.abs(edges[:-1] - random.uniform(35, 70)) > 12
        holes.append(pd.DataFrame({"hole": hole, "from": edges[:-1], "to": edges[1:]})[kept])
    return pd.concat(holes, ignore_index=True)


def _assay(grades: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """The laboratory's results as text: less precise near the limit, and gold only on sulphides."""
    results = {}
    for element, limit in DETECTION_LIMITS.items():
        true = grades[element].to_numpy()
        measured = true * random.lognormal(0, 0.05, len(true)) + random.normal(
            0, limit / 3, len(true)
        )
        figures = [
            np.format_float_positional(value, precision=3, unique=False, fractional=False, trim="-")
            for value in measured
        ]
        results[element] = pd.Series(figures).mask(measured < limit, f"<{limit:g}")
        if element == "Cr_ppm":
            results[element] = results[element].mask(
                measured > CHROMIUM_RANGE, f">{CHROMIUM_RANGE}"
            )
    results["Au_ppm"] = results["Au_ppm"].where(grades["S_pct"] > 0.12)
    return pd.DataFrame(results)


def _geologists_log(true_rock: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """A geologist's log: contacts a little off, and some harzburgite taken for dunite."""
    log = true_rock.rename(columns={"rock": "lithology"})
    begins_hole = run_starts(log["hole"])
    thickness = (log["to"] - log["from"]).to_numpy()
    room = np.floor(np.minimum(thickness, np.roll(thickness, 1)) * 4) / 10
    error = random.normal(0, 0.2, len(log)).clip(-room, room)
    log["from"] = (log["from"] + np.where(begins_hole, 0, error)).round(1)
    log["to"] = log["to"].where(run_ends(begins_hole), log["from"].shift(-1))
    mistaken = (log["lithology"] == "Harzburgite") & (random.random(len(log)) < 0.08)
    log.loc[mistaken, "lithology"] = "Dunite"
    return join_touching(log, "lithology")
