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
from gossan.spatial.blocks.grid import Blocks
from gossan.spatial.holes.polylines import Polylines
from gossan.views.colour_scale import ColourScale
from gossan.views.embedding import packed, render
from gossan.views.palette import NO_DATA, RAMP, class_colours
from gossan.views.scene.block_display import (
    categories,
    coarsened,
    column_colours,
    column_scale,
    grades,
    is_numeric,
)
from gossan.views.scene.contents import Scene
from gossan.views.scene.framing import Framing

MOST_BLOCKS = 400_000
# What deck.gl leaves of a page of 30 MB, and the share that blocks keep however many samples come.
DATA_BYTES, LEAST_BLOCK_BYTES = 24_000_000, 4_000_000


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
    traces = Polylines.from_frame(scene.traces)
    framing = Framing.around(traces.xyz, traces.starts, scene.blocks)
    variables = scene.samples.columns.drop(["hole", "from", "to"])
    holes = {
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
        "variables": [
            _variable(str(name), scene.samples[name].to_numpy(dtype=float, na_value=np.nan))
            for name in variables
        ],
        "logged": _logged(scene, traces),
    }
    if scene.blocks is None or scene.blocks.values.empty:
        return holes | {"blocks": None}
    room = max(DATA_BYTES - len(json.dumps(holes)), LEAST_BLOCK_BYTES)
    return holes | {"blocks": _blocks(scene, scene.blocks, framing, room)}


def _blocks(scene: Scene, blocks: Blocks, framing: Framing, room: int) -> dict[str, Any]:
    """The model in about `room` characters."""
    columns = [_column(scene, column) for _, column in blocks.values.items()]
    # Base 64 takes four characters for three bytes.
    per_block = (8 + 4 * len(columns)) * 4 / 3
    if len(blocks.numbers) > min(MOST_BLOCKS, room / per_block):
        for facts, (_, column) in zip(columns, blocks.values.items(), strict=True):
            if is_numeric(column):
                facts["curve"] = _curve(grades(column), facts["cutoff"])
        room = max(room - len(json.dumps(columns)), LEAST_BLOCK_BYTES)
    shown = coarsened(blocks, min(MOST_BLOCKS, int(room / per_block)))
    for facts, (_, column) in zip(columns, shown.values.items(), strict=True):
        stored = (
            grades(column).astype(np.float32)
            if is_numeric(column)
            else _narrow(categories(column)[0])
        )
        facts["values"] = packed(stored)
    return {
        "corner": np.subtract(shown.grid.origin, framing.origin).tolist(),
        "size": [*map(float, shown.grid.size)],
        "shape": [*map(int, shown.grid.shape)],
        "numbers": packed(shown.numbers),
        "columns": columns,
        "firstCutoff": next((name for name in scene.cutoffs if name in blocks.values), None),
        "averaged": shown is not blocks,
        "model": {"count": len(blocks.numbers), "size": [*map(float, blocks.grid.size)]},
    }


def _column(scene: Scene, column: pd.Series) -> dict[str, Any]:
    name = str(column.name)
    if not is_numeric(column):
        colours = column_colours(column, scene.logged_colours)
        codes, _ = categories(column)
        counts = np.bincount(codes[codes >= 0], minlength=len(colours))
        return {
            "name": name,
            "classes": [{"name": label, "colour": colour} for label, colour in colours.items()],
            "shares": (counts / max(counts.sum(), 1)).tolist(),
        }
    cutoff = float(scene.cutoffs.get(name, np.nan))
    return {
        "name": name,
        "cutoff": cutoff if np.isfinite(cutoff) else None,
        **asdict(column_scale(column, scene.samples)),
    }


def _curve(values: Floats, first: float | None) -> dict[str, Any]:
    """The count and mean at or above each cut-off of three significant digits.

    Averaging blocks changes both, so the page can't work them out from the blocks that it draws.
    """
    ordered = np.sort(values[~np.isnan(values)])
    top = int(np.log10(np.abs(ordered).max(initial=0) or 1))
    rungs = np.array(
        [f"{digits}e{power}" for power in range(top - 8, top) for digits in range(100, 1000)], float
    )
    cutoffs = np.unique([*-rungs, 0, *rungs, first or 0])
    counts = len(ordered) - np.searchsorted(ordered, cutoffs)
    # The page takes the next cut-off up, so only the highest of those that tie is needed.
    kept = np.diff(counts, append=0) != 0
    means = np.cumsum(ordered[::-1])[counts[kept] - 1] / counts[kept]
    return {
        "cutoffs": packed(cutoffs[kept]),
        "counts": packed(counts[kept]),
        "means": packed(means.astype(np.float32)),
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


def _variable(name: str, values: Floats) -> dict[str, Any]:
    single = values.astype(np.float32)
    codes, levels = pd.factorize(single, use_na_sentinel=False)
    codes = _narrow(codes)
    # Laboratories report few digits, so a table of the distinct values is often much smaller.
    if codes.nbytes + levels.nbytes < single.nbytes:
        stored = {"values": packed(levels), "codes": packed(codes)}
    else:
        stored = {"values": packed(single)}
    return {"name": name, **stored, **asdict(ColourScale.spanning(values))}
