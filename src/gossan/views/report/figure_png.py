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
            (_heatmap if trace.get("type") == "heatmap" else _line)(axes, trace)
        for name, label in (("xaxis", axes.set_xlabel), ("yaxis", axes.set_ylabel)):
            label(figure.layout.get(name, {}).get("title", {}).get("text", ""))
        axes.tick_params("x", labelrotation=45, labelrotation_mode="xtick")
        if axes.lines:
            axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
        drawn = io.BytesIO()
        canvas.savefig(drawn, format="png", metadata={"Software": None})
    return drawn.getvalue()


def _line(axes: Axes, trace: dict[str, Any]) -> None:
    named = isinstance(trace["x"][0], str)
    places, label = (
        list(map(html.unescape, trace["x"])) if named else trace["x"],
        html.unescape(trace["name"]),
    )
    axes.plot(places, trace["y"], "o-" if named else "-", color=trace["line"]["color"], label=label)


def _heatmap(axes: Axes, trace: dict[str, Any]) -> None:
    image = axes.imshow(np.asarray(trace["z"], float), "Oranges", aspect="auto")
    axes.set_xticks(range(len(trace["x"])), map(html.unescape, trace["x"]))
    axes.set_yticks(range(len(trace["y"])), map(html.unescape, trace["y"]))
    axes.figure.colorbar(image, label=trace["colorbar"]["title"]["text"])
