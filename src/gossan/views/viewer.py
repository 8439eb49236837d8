"""A scene as one page that works offline: scene.html."""

from collections.abc import Mapping
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from gossan.spatial.intervals import Floats
from gossan.spatial.polylines import Polylines
from gossan.views.embedding import packed, render
from gossan.views.framing import Framing
from gossan.views.palette import NO_DATA, RAMP, class_colours
from gossan.views.scene import Scene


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
    framing = Framing.around(traces.xyz, traces.starts)
    variables = scene.samples.columns.drop(["hole", "from", "to"])
    return {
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
    return {"name": name, **stored, **_colour_range(values[np.isfinite(values)])}


def _colour_range(values: Floats) -> dict[str, Any]:
    """The 2nd to 98th percentile, on a log scale when the values bunch at its low end."""
    if not len(values):
        return {"low": 0, "high": 0, "log": False}
    low, median, high = np.percentile(values, [2, 50, 98])
    if low == high:
        low, high = values.min(), values.max()
    if low >= 0 and median - low < 0.15 * (high - low):
        floor = np.percentile(values[values > 0], 2)
        if high >= 10 * floor:
            return {"low": float(floor), "high": float(high), "log": True}
    return {"low": float(low), "high": float(high), "log": False}
