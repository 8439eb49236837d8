"""What a set of pseudo-logs looks like: its scene and its report sections."""

from collections.abc import Collection, Mapping, Sequence

import pandas as pd

from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.spatial.holes.database import INTERVAL, value_columns
from gossan.views.mosaic import class_figures
from gossan.views.mosaic.scale_space import scale_space_figure
from gossan.views.palette import LOGGED, class_colours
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


def colours(logs: PseudoLogs) -> dict[str, str]:
    fitted = class_colours(logs.model.class_names_, ordered=logs.model.grade_domains_)
    return {name: fitted.get(name, "#888888") for name in logs.mosaic.classes}


def logged_colours(logs: PseudoLogs) -> dict[str, str]:
    """From a separate palette, so that a logged rock is not mistaken for a class."""
    if logs.logged is None:
        return {}
    lengths = (logs.logged["to"] - logs.logged["from"]).groupby(logs.logged["rock"]).sum()
    return class_colours(lengths.sort_values(ascending=False, kind="stable").index, palette=LOGGED)


def class_table(logs: PseudoLogs) -> pd.DataFrame:
    """Each class with its colour, its length in these holes, and its medians in the fitted ones."""
    table = pd.DataFrame({"colour": colours(logs), "length": logs.class_lengths.round(6)})
    return table.join(
        logs.model.profiles_.map("{:.6g}".format)
        .astype(float)
        .rename(columns={"length": "length (median)"})
    ).reset_index(names="rock")


def scene(logs: PseudoLogs, traces: pd.DataFrame, title: str, subtitle: str) -> Scene | None:
    """The scene of the holes that have a position; None when no logged hole has one."""

    def placed(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["hole"].isin(traces["hole"].unique())]

    if placed(logs.mosaic.leaves).empty:
        return None
    return Scene(
        title=title,
        subtitle=subtitle,
        traces=traces,
        leaves=placed(logs.mosaic.leaves),
        pseudologs=placed(pd.concat(logs.by_scale.values(), ignore_index=True)),
        scale=logs.scale,
        colours=colours(logs),
        class_title=logs.class_title,
        samples=placed(
            logs.samples[[*INTERVAL, *value_columns(logs.samples)]].dropna(axis=1, how="all")
        ),
        logged=None if logs.logged is None else placed(logs.logged),
        logged_colours=logged_colours(logs),
        length_unit=logs.holes.length_unit or "",
        crs=logs.holes.crs or "",
    )


def sections(logs: PseudoLogs, strips: StripLogs, files: Collection[str]) -> list[Section]:
    table = class_table(logs).drop(columns="colour")
    table.insert(2, "Share (%)", (100 * table["length"] / table["length"].sum()).round(1), True)
    table.columns = [logs.class_title, "Length", *table.columns[2:]]
    plots = [
        class_figures.profiles(logs, colours(logs)),
        *class_figures.scatter_plots(logs, colours(logs)),
    ]
    guide = (
        "The mosaic shows the domains at every scale: a boundary reaches as far to the right as it "
        "is strong. Each pseudo-log is a cut through it. An interval takes the colour of its main "
        "class, and the band on its right shows the shares of its three main ones."
    )
    table_guide = "Each class's median of each variable."
    if not logs.taught:
        table_guide += " A name says how the class stands among the other classes."
    plural_title = logs.class_title + ("s" if logs.model.grade_domains_ else "es")
    return [
        Section(
            "Logs",
            [links_to(_FILES, files), strips, guide],
        ),
        Section(plural_title, [table_guide, Table(table, colours(logs)), *plots]),
        *_agreement_sections(logs),
    ]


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
    values = pd.DataFrame(logs.signals.values, columns=recipe.variables)
    strips.add_curves(
        "Assays, on log scales" if recipe.parts else "Values",
        values,
        dict.fromkeys(recipe.parts, True),
    )
    if recipe.transform != "log":
        signals = pd.DataFrame(logs.signals.features, columns=recipe.names)
        strips.add_curves("Log-ratios, standardised", signals.where(logs.signals.assayed), {})
    strips.add_legend(logs.class_title, colours(logs))
    strips.add_rocks("Mosaic (boundary strength)", logs.mosaic.tree())
    for scale, table in logs.by_scale.items():
        strips.add_rocks(f"Scale {scale:g}", table)
    if logs.logged is not None:
        strips.add_legend(f"Logged: {logs.holes.rock}", logged_colours(logs))
        strips.add_rocks("Logged", logs.logged)
    return strips.build()


def _agreement_sections(logs: PseudoLogs) -> list[Section]:
    if not logs.held_out:
        return []
    names = {
        "agreement": "Length matched (%)",
        "commonest_rock": "By the commonest rock alone (%)",
        "mutual_information": "Normalised mutual information (%)",
    }
    scores = pd.DataFrame(logs.class_scores).T.filter(names).rename(columns=names)
    blocks: list[str | Table | Figure] = [
        f"The classes were found without looking at {logs.holes.rock}. To score them, each class "
        "is read as the rock that it mostly is in other holes (five folds). Chemistry and the "
        "eye see different things, so a mismatch is a reason to look at the core.",
        Table((100 * scores).round(1).reset_index(names="Scale")),
        class_figures.against_logged(logs.held_out[0], logs.mosaic.classes),
    ]
    if hits := logs.contact_scores:
        blocks.append(
            "Taking as many of each hole's strongest boundaries as it has logged contacts, "
            f"{hits['contact_hit_rate']:.0%} fall on the very sample edge of a contact. Edges "
            f"picked at random would score {hits['chance_hit_rate']:.0%}."
        )
    return [Section("Agreement with logged rock", blocks)]
