"""Small inputs for tests, written the way that they would appear in a file."""

import io
import textwrap

import numpy as np
import pandas as pd

import gossan

ELEMENTS = ["Al", "Ca", "Fe", "Mg", "Ti"]

ROCKS = {
    "A": [8.0, 7.0, 6.0, 4.0, 0.5],
    "B": [1.0, 0.8, 9.0, 24.0, 0.06],
    "C": [7.5, 1.5, 2.5, 0.8, 0.3],
}


def write(folder, **tables):
    folder.mkdir(exist_ok=True, parents=True)
    for name, text in tables.items():
        (folder / f"{name}.csv").write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return folder


def holes(options=None, **tables):
    """Holes from tables whose rows are separated by ` | `."""
    frames = {
        name: pd.read_csv(io.StringIO(text.replace(" | ", "\n")), dtype=str, keep_default_na=False)
        for name, text in tables.items()
    }
    return gossan.read_holes(frames, **(options or {}))


def findings(read, check):
    found = read.findings.to_frame()
    return found[found["check"] == check]


def samples(hole="H1", step=1.0, **variables):
    top = step * np.arange(len(next(iter(variables.values()))))
    return pd.DataFrame({"hole": hole, "from": top, "to": top + step, **variables})


def beds(*layers, hole="H1", noise=0.0, seed=0):
    """Metre samples through (rock, thickness) layers. A rock may be its list of grades."""
    grades = np.repeat(
        [ROCKS[rock] if isinstance(rock, str) else rock for rock, _ in layers],
        [thickness for _, thickness in layers],
        axis=0,
    )
    grades = grades * np.random.default_rng(seed).lognormal(0, noise, grades.shape)
    return samples(hole, **dict(zip(ELEMENTS, grades.T, strict=True)))


def mixture(first, second, share):
    return share * np.array(ROCKS[first]) + (1 - share) * np.array(ROCKS[second])


def layered_holes(count=16, seed=0, prefix="H", shift=0):
    """Vertical holes 40 m apart: felsic rock to 40 m, then mafic to 80 m. Cr is sparse."""
    rng = np.random.default_rng(seed)
    hole, top = np.arange(count).repeat(40), np.tile(np.arange(0, 80, 2.0), count)
    mafic = top >= 40
    grades = np.where(mafic[:, None], [22, 8, 900], [33, 1, 30])
    grades = (grades * rng.lognormal(0, 0.15, grades.shape)).round(2)
    return pd.DataFrame(
        {
            "hole": [f"{prefix}{n}" for n in hole],
            "from": top,
            "to": top + 2,
            "x": 500_000.0 + shift + hole % 4 * 40,
            "y": 7_000_000.0 + hole // 4 * 40,
            "z": 299 - top,
            "Si_pct": grades[:, 0],
            "Mg_pct": grades[:, 1],
            "Cr_ppm": np.where(rng.random(len(top)) < 0.5, grades[:, 2], np.nan),
            "rock": np.where(mafic, "mafic", "felsic"),
        }
    )
