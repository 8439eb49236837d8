"""What a block model adds up to, for its summary and its report."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.columns.chemistry import PPM_PER_UNIT, concentration_unit
from gossan.io.results.csv_file import write_csv
from gossan.spatial.blocks.summaries import grade_volume, round_cutoffs, swath_edges, swath_means
from gossan.spatial.estimation.declustering import cell_weights
from gossan.spatial.estimation.inverse_distance import NearestNeighbour
from gossan.spatial.estimation.search import Search
from gossan.views.grades import block_figures
from gossan.views.report.page import Figure, Links, Picture, Section, Table
from gossan.workflows.grades.block_frame import EmptyBlocks
from gossan.workflows.grades.study import GradeStudy
from gossan.workflows.outcome import Outcome

BIAS = 0.05
"""The share by which the mean may differ from that of nearest neighbour without remark."""

WAYS = {"background": "unassayed core as background", "ignore": "unassayed core ignored"}

_FILES = {
    "Open the 3D scene": "scene.html",
    "Blocks (CSV)": "blocks.csv",
    "Blocks (Parquet)": "blocks.parquet",
    "Blocks (VTK)": "blocks.vti",
}


def tonnage_table(
    name: str, grades: np.ndarray, frame: EmptyBlocks, cutoffs: np.ndarray
) -> pd.DataFrame:
    """cutoff, volume, tonnes if known, grade, and metal: in tonnes if the grade's unit is known
    too, and otherwise as grade times tonnes or volume."""
    table = grade_volume(
        grades.astype(float), frame.grid.volume, cutoffs.astype(grades.dtype).astype(float)
    ).assign(cutoff=cutoffs)
    amount, unit = table["volume"], concentration_unit(name)
    if frame.tonnes:
        table.insert(2, "tonnes", table["volume"] / frame.grid.volume * frame.tonnes)
        amount = table["tonnes"] * (PPM_PER_UNIT[unit] / 1e6 if unit else 1)
    return table.assign(metal=(amount * table["grade"]).fillna(0))


def headings(name: str, study: GradeStudy, frame: EmptyBlocks) -> dict[str, str]:
    unit = study.holes.length_unit
    metal = (
        "Grade × volume"
        if not frame.tonnes
        else "Metal (t)"
        if concentration_unit(name)
        else "Grade × tonnes"
    )
    bound = ", lower bound" if name in study.lower_bounds else ""
    volume = f"Volume ({unit}³)" if unit else "Volume"
    return {
        "cutoff": f"Cut-off, {name}",
        "volume": volume,
        "tonnes": "Tonnes",
        "grade": f"Mean {name}{bound}",
        "metal": metal + bound,
    }


def about(amount: float) -> str:
    """Three figures, which is more than any estimate deserves."""
    return f"{float(f'{amount:.3g}'):,.{0 if abs(amount) >= 100 else 2}f}"


def opening(folder: Path) -> list[str | Table | Figure | Links | Picture]:
    links = Links({title: file for title, file in _FILES.items() if (folder / file).exists()})
    return [
        links,
        *[Picture("scene.png", "The blocks above the cut-off")] * (folder / "scene.png").exists(),
    ]


def tonnage_section(
    study: GradeStudy,
    frame: EmptyBlocks,
    ways: Mapping[str, pd.DataFrame],
    cutoff: Mapping[str, float],
    folder: Path,
    outcome: Outcome,
) -> Section:
    """`ways` has the estimates for each treatment of unassayed core; the first is the model's
    own."""
    blocks, written = opening(folder), []
    for name in study.variables:
        own = next(iter(ways.values()))[name].to_numpy()
        if np.isnan(own).all():
            continue
        cutoffs = np.union1d(round_cutoffs(own), [cutoff[name]])
        tables = {
            way: tonnage_table(name, one[name].to_numpy(), frame, cutoffs)
            for way, one in ways.items()
        }
        is_bound = name in study.lower_bounds
        bound = {"lower_bound": is_bound} if study.lower_bounds else {}
        written += [
            one.assign(variable=name, unsampled=way, **bound) for way, one in tables.items()
        ]
        titles, (table, *_) = headings(name, study, frame), tables.values()
        above = table.set_index("cutoff").loc[cutoff[name]]
        metal = {way: float(one["metal"].iloc[0]) for way, one in tables.items()}
        outcome.metrics.setdefault(name, {}).update(
            mean=float(table["grade"].iloc[0]),
            metal=metal,
            lower_bound=is_bound,
            cutoff=cutoff[name],
            above_cutoff=above.dropna().to_dict(),
        )
        amount = (
            f"{about(above['tonnes'])} t"
            if frame.tonnes
            else f"a volume of {about(above['volume'])}"
        )
        passing = f"{amount} at {above['grade']:.3g}" if above["volume"] else "nothing"
        outcome.notes.append(
            f"{name} averages {table['grade'].iloc[0]:.3g}; above {cutoff[name]:g} there is "
            f"{passing}{' (lower bounds)' if is_bound else ''}."
        )
        if len(ways) > 1:
            both = "; ".join(f"{about(total)} with {WAYS[way]}" for way, total in metal.items())
            outcome.notes.append(f"{titles['metal']} of {name}, in all: {both}.")
        curves = {WAYS[way] if len(ways) > 1 else "": one for way, one in tables.items()}
        shown = table.rename(columns=titles)
        for way in list(ways)[1:]:
            shown[f"{titles['metal']}, {WAYS[way]}"] = tables[way]["metal"]
        blocks += [block_figures.grade_tonnage(curves, titles), Table(shown)]
    if written:
        write_csv(pd.concat(written), folder / "grade_tonnage.csv")
    blocks.append(
        "These are inventories of estimated blocks. They are not classified, and are not a "
        "mineral resource."
    )
    return Section("Grade and tonnage", blocks)


def swath_section(
    study: GradeStudy,
    frame: EmptyBlocks,
    values: pd.DataFrame,
    searches: Sequence[Search],
    outcome: Outcome,
) -> Section:
    """`searches` has the widest search of each of the study's grades."""
    nearest = _nearest(study, frame, searches)
    rows = slice(None, None, len(frame.numbers) // 1_000_003 + 1)
    centres = frame.grid.centres(frame.numbers[rows])
    blocks: list[str | Table | Figure] = [
        "The mean grade of each slice. The model should follow the composites, more smoothly."
    ]
    means = []
    for name in study.variables:
        own = [one for one in study.grades if one.variable == name]
        points, grades = (
            np.vstack([one.points for one in own]),
            np.concatenate([one.values for one in own]),
        )
        weights = cell_weights(points, own[0].cell, pd.concat([one.holes for one in own]))
        models = {"Blocks": values[name], "Nearest neighbour": nearest[name]}
        panels = {}
        for axis, title in enumerate(("Easting", "Northing", "Elevation")):
            edges = swath_edges(centres[:, axis], frame.grid.size[axis])
            lines = {
                label: swath_means(centres[:, axis], one.to_numpy(float)[rows], edges)
                for label, one in models.items()
            }
            lines["Declustered composites"] = swath_means(points[:, axis], grades, edges, weights)
            panels[title] = pd.DataFrame(lines, (edges[1:] + edges[:-1]) / 2)
        blocks.append(block_figures.swaths(panels, name, study.holes.length_unit))
        means.append(
            {"Variable": name}
            | {label: float(one.mean()) for label, one in models.items()}
            | {"Declustered composites": weights @ grades}
        )
        checks = {"declustered_mean": float(weights @ grades)}
        if nearest[name].count():
            checks["nearest_neighbour_mean"] = float(nearest[name].mean())
            if abs(values[name].mean() - nearest[name].mean()) > BIAS * abs(nearest[name].mean()):
                reason = (
                    f"The mean of {name} is {values[name].mean():.3g} in the model and "
                    f"{nearest[name].mean():.3g} by nearest neighbour. Look at the swaths; "
                    "domains or a shorter --reach may be needed."
                )
                outcome.warn("bias", reason)
        outcome.metrics.setdefault(name, {}).update(checks)
    return Section("Swaths", [*blocks, Table(pd.DataFrame(means))])


def _nearest(study: GradeStudy, frame: EmptyBlocks, searches: Sequence[Search]) -> pd.DataFrame:
    values = pd.DataFrame(np.nan, range(len(frame.numbers)), study.variables, np.float32)
    for grades, search in zip(study.grades, searches, strict=True):
        nearest = NearestNeighbour(search).fit(grades.points, grades.values)
        for rows, centres in frame.blocks_in_domain(grades, study.grades):
            values.loc[rows, grades.variable] = nearest.predict(centres)["estimate"].to_numpy(
                np.float32
            )
    return values
