"""The sections of a geological model's report."""

from collections.abc import Collection, Mapping

import pandas as pd

from gossan.models.geology.scoring import METHODS, overlaps, reliability, scores_of
from gossan.views.mosaic.class_figures import shares_of_columns
from gossan.views.palette import DISTINCT, TRACE
from gossan.views.report.page import Figure, Picture, Section, Table, links_to, readable_headers

METHOD_NAMES = {
    "prediction": "This model",
    "signed_distance": "Plain signed distance",
    "baseline": "Nearest neighbour",
}

MISSES_SHOWN = 30

_FILES = {
    "3D scene": "scene.html",
    "Where it is least sure": "confidence.html",
    "Sections (PDF)": "sections.pdf",
    "OMF": "geology.omf",
    "DXF": "solids.dxf",
    "glTF": "scene.gltf",
    "Volumes": "volumes.csv",
}


def solids_section(
    volumes: pd.DataFrame, colours: Mapping[str, str], unit: str | None, files: Collection[str]
) -> Section:
    table = readable_headers(volumes).rename(
        columns={"Volume": f"Volume ({unit}³)"} if unit else {}
    )
    picture = [Picture("scene.png", "The solids")] if "scene.png" in files else []
    extent = (
        "The solids fill the gaps between the holes, reach about half a spacing beyond them, and "
        "stop at the ground. A volume is only of that part of a unit."
    )
    return Section("Solids", [links_to(_FILES, files), *picture, Table(table, colours), extent])


def shapes_section(shapes: pd.DataFrame, colours: Mapping[str, str]) -> Section:
    places = [name for name in ("area", "fault_block") if shapes[name].nunique() > 1]
    table = shapes[["unit", *places, "type", "follows", "dip", "dip_direction", "ratio"]]
    guide = (
        "Each unit cuts those below it in this table. The ratio is how much further it goes along "
        "what it follows than across it. To overrule any of this, set units or order in "
        "settings.toml and repeat the job with gossan run."
    )
    table = readable_headers(table.round({"dip": 0, "dip_direction": 0}))
    return Section("Shapes", [Table(table, colours), guide])


def confusion(held_out: pd.DataFrame) -> Figure:
    lengths = held_out.pivot_table("weight", "prediction", "truth", "sum", 0)
    units = lengths.sum().sort_values(ascending=False, kind="stable").index
    figure = shares_of_columns(lengths.reindex(units, fill_value=0), "Logged unit", "unit")
    figure.layout["yaxis"]["title"] = {"text": "Modelled", "standoff": 20}
    return figure


def unit_scores(held_out: pd.DataFrame) -> pd.DataFrame:
    """For each logged unit: its length, the share of that which was foreseen, and its overlaps."""
    lengths = held_out["weight"].groupby(held_out["truth"]).sum()
    table = pd.DataFrame({"length": lengths, "holes": held_out.groupby("truth")["hole"].nunique()})
    methods = {column: prefix for column, prefix in METHODS.items() if column in held_out}
    for column, prefix in methods.items():
        right = held_out["weight"].where(held_out[column] == held_out["truth"], 0)
        table[f"{prefix}accuracy"] = right.groupby(held_out["truth"]).sum() / lengths
    for column, prefix in methods.items():
        table[f"{prefix}overlap"] = overlaps(held_out, column)
    return table.sort_values("length", ascending=False).reset_index(names="unit").round(4)


def scores_section(held_out: pd.DataFrame, method: str, colours: Mapping[str, str]) -> Section:
    scores = scores_of(held_out)
    overall = pd.DataFrame(
        (METHOD_NAMES[column], scores[f"{prefix}accuracy"], scores[f"{prefix}mean_overlap"])
        for column, prefix in METHODS.items()
        if column in held_out
    ).set_axis(["Model", "Accuracy", "Mean overlap"], axis=1)
    terms = (
        "Accuracy is the share of the logged length that was foreseen. A unit's overlap is the "
        "length where both the log and the model have it, over the length where either does."
    )
    by_unit = Table(readable_headers(unit_scores(held_out)), colours)
    return Section(
        "Scores on unseen holes",
        [f"{method} {terms}", Table(overall.round(3)), by_unit, confusion(held_out)],
    )


def confidence_section(held_out: pd.DataFrame) -> Section:
    bands = reliability(held_out)
    found = {
        "name": "Unseen holes",
        "x": bands["confidence"].to_numpy(),
        "y": bands["right"].to_numpy(),
        "customdata": bands["length"].round().to_numpy(),
        "mode": "lines+markers",
        "line": {"color": DISTINCT[0]},
        "hovertemplate": "Right over %{y:.0%} of a length of %{customdata:,}<extra></extra>",
    }
    ideal = {
        "name": "Ideal",
        "x": [0, 1],
        "y": [0, 1],
        "mode": "lines",
        "line": {"color": TRACE, "dash": "dot"},
    }
    layout = {
        "height": 340,
        "xaxis": {"title": {"text": "Confidence"}, "range": [0, 1.02]},
        "yaxis": {"title": {"text": "Share that was right"}, "range": [0, 1.02]},
    }
    guide = (
        "Confidence is the chance that a new hole would find the modelled unit. It was fitted to "
        "the unseen holes below, from how clearly a unit won and how near the core was. "
        "confidence.html shows the most doubtful ground, and confidence.csv has all of it."
    )
    return Section("Confidence", [guide, Figure([ideal, found], layout)])


def unhonoured_section(missed: pd.DataFrame) -> Section:
    title = "Intervals that the solids do not honour"
    if missed.empty:
        return Section(title, ["None: every logged interval lies in its own solid."])
    guide = (
        "These are thinner than the mesh, lie above the ground, or disagree with a hole close by. "
        "A finer --resolution honours more of the thin ones. The longest follow, and "
        "unhonoured.csv has them all."
    )
    longest = missed.nlargest(MISSES_SHOWN, "missed")
    return Section(title, [guide, Table(readable_headers(longest), figures=5)])
