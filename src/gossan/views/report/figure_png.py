"""A report's figure as a PNG, for places where no script runs, such as MLflow's pages."""

import html
import io
import warnings
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from gossan.views.report.page import Figure


def picture(figure: Figure) -> bytes:
    """Draw a one-panel figure of lines, or a heatmap."""
    with rc_context({"text.parse_math": False, "font.size": 9}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas = Canvas((11, 6), dpi=100)
        axes = canvas.add_axes((0.2, 0.24, 0.56, 0.72))
        for trace in figure.data:
            draw = _heatmap if trace.get("type") == "heatmap" else _line
            draw(axes, trace)
        for name, label in (("xaxis", axes.set_xlabel), ("yaxis", axes.set_ylabel)):
            label(figure.layout.get(name, {}).get("title", {}).get("text", ""))
        axes.tick_params("x", labelrotation=45, labelrotation_mode="xtick")
        if axes.lines:
            axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
        png = io.BytesIO()
        canvas.savefig(png, format="png", metadata={"Software": None})
    return png.getvalue()


def _line(axes: Axes, trace: dict[str, Any]) -> None:
    has_categories = isinstance(trace["x"][0], str)
    x = list(map(html.unescape, trace["x"])) if has_categories else trace["x"]
    style = "o-" if has_categories else "-"
    axes.plot(
        x, trace["y"], style, color=trace["line"]["color"], label=html.unescape(trace["name"])
    )


def _heatmap(axes: Axes, trace: dict[str, Any]) -> None:
    image = axes.imshow(np.asarray(trace["z"], float), "Oranges", aspect="auto")
    axes.set_xticks(range(len(trace["x"])), map(html.unescape, trace["x"]))
    axes.set_yticks(range(len(trace["y"])), map(html.unescape, trace["y"]))
    axes.figure.colorbar(image, label=trace["colorbar"]["title"]["text"])
