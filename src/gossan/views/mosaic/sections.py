"""What a set of pseudo-logs looks like: its scene and its report sections."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from gossan.columns.assays import to_columns, with_companions
from gossan.columns.cells import Numbers
from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.spatial.holes.database import INTERVAL, value_columns
from gossan.views.mosaic import class_figures
from gossan.views.mosaic.agreement import agreement_sections
from gossan.views.mosaic.colours import colours, logged_colours
from gossan.views.mosaic.scale_space import scale_space_figure
from gossan.views.report.page import Figure, Section, StripLogs, Table, links_to
from gossan.views.report.strips import StripBuilder
from gossan.views.scene.contents import Scene

_FILES = {
    "Open the 3D scene": "scene.html",
    "Picture": "scene.png",
    "Pseudo-logs (CSV)": "pseudologs.csv",
    "Boundaries (CSV)": "boundaries.csv",
    "Tables for Leapfrog": "leapfrog",
    "GeoPackage for QGIS": "pseudologs.gpkg",
}


def class_table(logs: PseudoLogs) -> pd.DataFrame:
    """Each class with its colour, its length and its medians in these holes, and how it is logged.

    A median that is only a limit is written as any censored result is.
    """
    table = pd.DataFrame({"colour": colours(logs), "length": logs.class_lengths.round(6)})
    for header, column in logs.class_medians.items():
        rounded = np.array([float(f"{value:.6g}") for value in column.values])
        title = "length (median)" if header == "length" else header
        for name, cells in to_columns(Numbers(rounded, column.state), title).items():
            table[name] = cells
    if (mostly := logs.mostly_logged_as) is not None:
        table["mostly_logged_as"] = mostly["rock"]
        table["logged_share"] = mostly["share"].round(3)
        table["holds_most_of"] = mostly["holds"]
    return table.reset_index(names="rock")


def scene(logs: PseudoLogs, traces: pd.DataFrame, title: str, subtitle: str) -> Scene | None:
    """The scene of the holes that have a position; None when no logged hole has one."""

    def placed(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["hole"].isin(traces["hole"].unique())]

    if placed(logs.mosaic.leaves).empty:
        return None
    shown = with_companions(logs.samples, value_columns(logs.samples))
    return Scene(
        title=title,
        subtitle=subtitle,
        traces=traces,
        leaves=placed(logs.mosaic.leaves),
        pseudologs=placed(pd.concat(logs.by_scale.values(), ignore_index=True)),
        scale=logs.scale,
        colours=colours(logs),
        class_title=logs.class_title,
        samples=placed(logs.samples[[*INTERVAL, *shown]].dropna(axis=1, how="all")),
        logged=None if logs.logged is None else placed(logs.logged),
        logged_colours=logged_colours(logs),
        length_unit=logs.holes.length_unit or "",
        crs=logs.holes.crs or "",
    )


def sections(logs: PseudoLogs, strips: StripLogs, files: Collection[str]) -> list[Section]:
    plots = [
        class_figures.profiles(logs, colours(logs)),
        *class_figures.scatter_plots(logs, colours(logs)),
    ]
    guide = (
        "The mosaic shows the domains at every scale: a boundary reaches as far to the right as it "
        "is strong. Each pseudo-log is a cut through it. An interval takes the colour of its main "
        "class, and the band on its right shows the shares of its three main ones."
    )
    if not (logs.model.guided or logs.taught):
        guide += (
            " By sample is each sample's nearest class, with no notice taken of its neighbours."
        )
    curve_guide = (
        "On a curve, an orange band marks results below detection (left) or above range (right). "
        "Red ticks are the boundaries that each variable has by itself, and longer ones are "
        "stronger. Where there are log-ratios, choose those under Curves to see them."
    )
    table_guide = (
        "Each class's median of each variable. In the plots, a cross is a censored result at its "
        "limit, and a ring is a median that rests on such results."
    )
    plural_title = logs.class_title + ("es" if logs.class_title.endswith("s") else "s")
    return [
        Section("Logs", [links_to(_FILES, files), strips, guide, curve_guide]),
        Section(plural_title, [table_guide, _readable_classes(logs), *plots]),
        *agreement_sections(logs),
    ]


def _readable_classes(logs: PseudoLogs) -> Table:
    lengths, unit = logs.class_lengths, logs.holes.depth_unit
    columns = {
        logs.class_title: lengths.index.to_series(),
        f"Length ({unit})" if unit else "Length": lengths,
        "Share (%)": (100 * lengths / lengths.sum()).round(1),
    }
    if (mostly := logs.mostly_logged_as) is not None:
        columns["Mostly logged as"] = mostly["rock"] + mostly["share"].map(" ({:.0%})".format)
        if mostly["holds"].any():
            columns["Also holds most of"] = mostly["holds"]
    medians = {
        header: class_figures.with_signs(column) if column.state.any() else column.values
        for header, column in logs.class_medians.items()
    }
    described = pd.DataFrame(columns).reindex(lengths.index)
    table = pd.concat([described, pd.DataFrame(medians, lengths.index)], axis=1)
    return Table(table, colours(logs))


def figures(logs: PseudoLogs) -> dict[str, Figure]:
    """The figures that are kept with a registered model."""
    kept = {"profiles": class_figures.profiles(logs, colours(logs))}
    if logs.held_out:
        kept["logged_rock"] = class_figures.against_logged(logs.held_out[0], logs.mosaic.classes)
    return kept


def scale_space_sections(logs: PseudoLogs, holes: Sequence[str]) -> list[Section]:
    plots = [scale_space_figure(logs, hole) for hole in holes]
    guide = (
        "The first-order wavelet coefficient of each signal: red where it rises downwards, blue "
        "where it falls. The black lines are the zeros of the second-order coefficient."
    )
    return [Section("Scale space", [guide, *plots])] if plots else []


def variables_section(used: Sequence[str], left_out: Mapping[str, str]) -> Section:
    uses = dict.fromkeys(used, "used") | {
        header: f"left out: {reason}" for header, reason in left_out.items()
    }
    return Section("Variables", [Table(pd.DataFrame(uses.items(), columns=["Column", "Use"]))])


def strip_logs(logs: PseudoLogs) -> StripLogs:
    recipe, strips = logs.model.recipe_, StripBuilder(logs.samples, logs.holes.depth_unit)
    values = pd.DataFrame({name: logs.measured[name].values for name in recipe.variables})
    states = {name: logs.measured[name].state for name in recipe.variables}
    has_ratios = recipe.transform != "log"
    boundaries = logs.boundaries_by_signal.T
    strips.add_curves(
        "Assays, on log scales" if recipe.parts else "Values",
        values,
        dict.fromkeys(recipe.parts, True),
        states,
        None if has_ratios else dict(zip(recipe.variables, boundaries, strict=True)),
    )
    if has_ratios:
        by_signal = dict(zip(recipe.names, map(states.__getitem__, recipe.sources), strict=True))
        signals = pd.DataFrame(logs.signals.features, columns=recipe.names)
        strips.add_curves(
            "Log-ratios and their boundaries",
            signals.where(logs.signals.assayed & (pd.DataFrame(by_signal) == 0)),
            {},
            by_signal,
            dict(zip(recipe.names, boundaries, strict=True)),
        )
    strips.add_legend(logs.class_title, colours(logs))
    if not (logs.model.guided or logs.taught):
        strips.add_rocks("By sample", logs.classes_by_sample)
    strips.add_rocks("Mosaic (boundary strength)", logs.mosaic.tree())
    for scale, table in logs.by_scale.items():
        strips.add_rocks(f"Scale {scale:g}", table)
    if logs.logged is not None:
        strips.add_legend(f"Logged: {logs.logged_column}", logged_colours(logs))
        strips.add_rocks("Logged", logs.logged)
    return strips.build()
