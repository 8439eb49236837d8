"""A scene as one page that works offline: scene.html."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from gossan.arrays import Floats
from gossan.columns.assays import CENSORED, as_reported
from gossan.spatial.blocks.grid import Blocks, SubBlocks
from gossan.spatial.holes.polylines import Polylines
from gossan.views.colour_scale import ColourScale
from gossan.views.embedding import packed, render
from gossan.views.palette import NO_DATA, RAMP, class_colours
from gossan.views.scene.block_display import categories, grades, is_numeric
from gossan.views.scene.contents import Scene
from gossan.views.scene.framing import Framing
from gossan.views.scene.legends import Legend, block_legend, point_legend
from gossan.views.scene.solid_shading import LIGHT, strengths
from gossan.views.scene.sub_blocks import MOST_BOXES, for_display

MOST_BLOCKS = 400_000
# The room for data in a page of 30 MB, after deck.gl.
DATA_BYTES = 24_000_000
# Blocks get this much, however large the other layers are.
LEAST_BLOCK_BYTES = 4_000_000


def write_viewer(scene: Scene, path: Path) -> None:
    page = render("viewer/page.html", title=scene.title, deck=deck_script(), scene=payload(scene))
    path.write_text(page, encoding="utf-8")


def deck_script() -> Markup:
    """deck.gl as the pydeck wheel ships it, found without the cost of importing pydeck."""
    spec = find_spec("pydeck")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("The 3D viewer needs the pydeck package", name="pydeck")
    path = Path(spec.origin).parent / "nbextension" / "static" / "index.js"
    script = path.read_text(encoding="utf-8").replace("//# sourceMappingURL=index.js.map", "")
    return Markup(script.replace("</script", r"<\/script"))


def payload(scene: Scene) -> dict[str, Any]:
    """What `GossanViewer.mount` takes, ready for JSON."""
    traces, framing = scene.polylines, Framing.of(scene)
    variables = scene.samples.columns.drop(["hole", "from", "to"])
    variables = [name for name in variables if not name.endswith(CENSORED)]
    contents = {
        "title": scene.title,
        "subtitle": scene.subtitle,
        "classTitle": scene.class_title,
        "unit": scene.length_unit,
        "crs": scene.crs,
        "framing": asdict(framing),
        "ramp": RAMP,
        "noData": NO_DATA,
        "scale": float(scene.scale),
        "scales": sorted(map(float, scene.pseudologs["scale"].unique())),
        "traces": {
            "names": traces.names,
            "starts": packed(traces.starts),
            "depth": packed(traces.depth),
            "xyz": packed((traces.xyz - framing.origin).astype(np.float32)),
        },
        # Doubles, so that the browser settles ties in strength and length as the exports do.
        "leaves": _intervals(traces, scene.leaves, "float64")
        | _rocks(scene.leaves["rock"], scene.colours)
        | {"strength": packed(scene.leaves["strength"].to_numpy(dtype=float))},
        "samples": _intervals(traces, scene.samples, "float32"),
        "variables": [_variable(name, scene.samples) for name in variables],
        "logged": _logged(scene, traces),
        "solids": _solids(scene, framing) if scene.drawn_solids else None,
        "points": _points(scene, framing) if scene.has_points else None,
    }
    if scene.blocks is None or not scene.has_blocks:
        return contents | {"blocks": None}
    byte_budget = max(DATA_BYTES - len(json.dumps(contents)), LEAST_BLOCK_BYTES)
    return contents | {"blocks": _blocks(scene, scene.blocks, framing, byte_budget)}


def _solids(scene: Scene, framing: Framing) -> dict[str, Any]:
    meshes = [
        {
            "name": solid.name,
            "colour": solid.colour,
            "strength": strength,
            "vertices": packed((solid.vertices - np.array(framing.origin)).astype(np.float32)),
            "triangles": packed(_narrow(solid.triangles)),
        }
        for solid, strength in zip(scene.drawn_solids, strengths(scene.drawn_solids), strict=True)
    ]
    return {"title": scene.solid_title, "opacity": scene.opacity, "light": LIGHT, "meshes": meshes}


def _points(scene: Scene, framing: Framing) -> dict[str, Any]:
    columns = [
        _column(column, point_legend(scene, column)) | {"values": _values(column)}
        for _, column in scene.point_values.items()
    ]
    xyz = (scene.point_xyz - framing.origin).astype(np.float32)
    return {"xyz": packed(xyz), "columns": columns}


def _blocks(scene: Scene, blocks: Blocks, framing: Framing, byte_budget: int) -> dict[str, Any]:
    """The model in about `byte_budget` bytes."""
    volumes = blocks.volumes
    columns = [_block_column(scene, column, volumes) for _, column in blocks.values.items()]
    most, place_bytes = (MOST_BLOCKS, 8) if blocks.parts is None else (MOST_BOXES, 14)
    # Base 64 takes four characters for three bytes.
    per_block = (place_bytes + 4 * len(columns)) * 4 / 3
    if len(blocks.numbers) > min(most, byte_budget / per_block):
        for entry, (_, column) in zip(columns, blocks.values.items(), strict=True):
            if is_numeric(column):
                entry["curve"] = _grade_tonnage_curve(grades(column), volumes, entry["cutoff"])
        byte_budget = max(byte_budget - len(json.dumps(columns)), LEAST_BLOCK_BYTES)
    shown = for_display(blocks, min(most, int(byte_budget / per_block)))
    for entry, (_, column) in zip(columns, shown.values.items(), strict=True):
        entry["values"] = _values(column)
    return {
        "corner": np.subtract(shown.grid.origin, framing.origin).tolist(),
        "size": [*map(float, shown.grid.size)],
        "shape": [*map(int, shown.grid.shape)],
        "rotation": float(shown.grid.rotation),
        "numbers": packed(shown.numbers),
        "parts": shown.parts and _parts(shown.parts),
        "columns": columns,
        "firstCutoff": next((name for name in scene.cutoffs if name in blocks.values), None),
        "averaged": shown is not blocks,
        "model": {"count": len(blocks.numbers), "size": [*map(float, blocks.grid.size)]},
    }


def _parts(parts: SubBlocks) -> dict[str, Any]:
    return {
        "split": [*map(int, parts.split)],
        "first": packed(parts.first),
        "span": packed(parts.span),
    }


def _block_column(scene: Scene, column: pd.Series, volumes: Floats) -> dict[str, Any]:
    entry = _column(column, block_legend(scene, column), volumes)
    if is_numeric(column):
        cutoff = float(scene.cutoffs.get(entry["name"], np.nan))
        entry["cutoff"] = cutoff if np.isfinite(cutoff) else None
    return entry


def _column(column: pd.Series, legend: Legend, volumes: Floats | None = None) -> dict[str, Any]:
    """The name and legend of a column of blocks or points."""
    if legend.scale is not None:
        return {"name": legend.title, **asdict(legend.scale)}
    codes, _ = categories(column)
    amounts = np.bincount(codes + np.intp(1), volumes, len(legend.classes) + 1)[1:]
    return {
        "name": legend.title,
        "classes": [{"name": name, "colour": colour} for name, colour in legend.classes.items()],
        "shares": (amounts / (amounts.sum() or 1)).tolist(),
    }


def _values(column: pd.Series) -> dict[str, str]:
    if is_numeric(column):
        return packed(grades(column).astype(np.float32))
    codes, _ = categories(column)
    return packed(_narrow(codes))


def _grade_tonnage_curve(
    values: Floats, volumes: Floats, first_cutoff: float | None
) -> dict[str, Any]:
    """The count, volume and mean at or above each cut-off of three significant digits.

    Averaging blocks changes both, so the page can't work them out from the blocks that it draws.
    """
    # Neighbouring sub-blocks often have one value, and are totalled first to save sorting.
    starts = np.flatnonzero(np.diff(values, prepend=np.nan) != 0)
    rows, volumes = np.diff(starts, append=len(values)), np.add.reduceat(volumes, starts)
    order = np.argsort(values[starts])[: np.count_nonzero(~np.isnan(values[starts]))]
    ordered, rows, volumes = values[starts][order], rows[order], volumes[order]
    top_power = int(np.log10(np.abs(ordered).max(initial=0) or 1))
    round_values = np.array(
        [
            f"{digits}e{power}"
            for power in range(top_power - 8, top_power)
            for digits in range(100, 1000)
        ],
        float,
    )
    cutoffs = np.unique([*-round_values, 0, *round_values, first_cutoff or 0])
    counts = len(ordered) - np.searchsorted(ordered, cutoffs)
    # The page takes the next cut-off up, so only the highest of those that tie is needed.
    kept = np.diff(counts, append=0) != 0
    row_count, volume, amount = (
        np.cumsum(each[::-1])[counts[kept] - 1] for each in (rows, volumes, ordered * volumes)
    )
    return {
        "cutoffs": packed(cutoffs[kept]),
        "counts": packed(row_count),
        "volumes": packed(volume),
        "means": packed((amount / volume).astype(np.float32)),
    }


def _intervals(traces: Polylines, table: pd.DataFrame, precision: str) -> dict[str, Any]:
    return {
        "hole": packed(_narrow(traces.index(table["hole"]))),
        "from": packed(table["from"].to_numpy(dtype=precision)),
        "to": packed(table["to"].to_numpy(dtype=precision)),
    }


def _rocks(rocks: pd.Series, colours: Mapping[str, str]) -> dict[str, Any]:
    return {
        "rock": packed(_narrow(pd.Index(list(colours)).get_indexer(rocks))),
        "classes": [{"name": name, "colour": colour} for name, colour in colours.items()],
    }


def _logged(scene: Scene, traces: Polylines) -> dict[str, Any] | None:
    if scene.logged is None:
        return None
    logged = scene.logged.dropna(subset="rock")
    if logged.empty:
        return None
    colours = scene.logged_colours or class_colours(sorted(logged["rock"].unique()))
    return _intervals(traces, logged, "float32") | _rocks(logged["rock"], colours)


def _narrow(indices: np.ndarray) -> np.ndarray:
    """The smallest signed integers that hold these indices, and -1 for none."""
    return indices.astype(np.min_scalar_type(-int(indices.max(initial=0)) - 1))


def _variable(name: str, samples: pd.DataFrame) -> dict[str, Any]:
    reported = as_reported(samples, name)
    single = reported.values.astype(np.float32)
    codes, levels = pd.factorize(single, use_na_sentinel=False)
    codes = _narrow(codes)
    # Laboratories report few digits, so a table of the distinct values is often much smaller.
    if codes.nbytes + levels.nbytes < single.nbytes:
        stored = {"values": packed(levels), "codes": packed(codes)}
    else:
        stored = {"values": packed(single)}
    if reported.state.any():
        stored["censored"] = packed(reported.state.astype(np.int8))
    scale = ColourScale.spanning(samples[name].to_numpy(dtype=float, na_value=np.nan))
    return {"name": name, **stored, **asdict(scale)}
