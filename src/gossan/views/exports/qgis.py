"""QGIS styles, as QML."""

from collections.abc import Mapping, Sequence
from xml.sax.saxutils import quoteattr

import numpy as np

from gossan.views.palette import RAMP, rgb

TARGET, FAULT, OCCURRENCE, SAMPLE = "#e8112d", "#111111", "#ffffff", "#555555"


def raster_style(stops: Sequence[float]) -> str:
    """A colour of the ramp at each of `stops`. It applies to the raster with the same file stem."""
    items = "".join(
        f'<item value="{value:.7g}" label="{value:.3g}" color="{colour}" alpha="255"/>'
        for value, colour in dict(zip(stops, RAMP, strict=True)).items()
    )
    return (
        '<qgis version="3.22"><pipe><rasterrenderer type="singlebandpseudocolor" band="1" '
        f'opacity="1" classificationMin="{stops[0]:.7g}" classificationMax="{stops[-1]:.7g}">'
        f'<rastershader><colorrampshader colorRampType="INTERPOLATED" clip="0">{items}'
        "</colorrampshader></rastershader></rasterrenderer></pipe></qgis>\n"
    )


def ramp_stops(raster: np.ndarray) -> list[float]:
    """Percentiles that give most of the colours to the highest ground."""
    sampled = raster.ravel()[:: raster.size // 1_000_000 + 1]
    known = sampled[~np.isnan(sampled)]
    return list(np.percentile(known if len(known) else [0], [1, 20, 40, 55, 70, 80, 90, 95, 99]))


def class_line_style(field: str, colours: Mapping[str, str]) -> str:
    """Lines in the colour of the class that `field` names, with a legend."""
    categories, symbols = "", ""
    for number, (name, colour) in enumerate(colours.items()):
        text = quoteattr(name)
        categories += f'<category value={text} label={text} symbol="{number}" render="true"/>'
        properties = {"line_color": _colour(colour), "line_width": "1", "capstyle": "flat"}
        symbols += _symbol(number, "line", "SimpleLine", properties)
    return (
        f'<qgis version="3.22"><renderer-v2 type="categorizedSymbol" attr={quoteattr(field)}>'
        f"<categories>{categories}</categories><symbols>{symbols}</symbols></renderer-v2></qgis>"
    )


def _symbol(number: int, kind: str, layer: str, properties: Mapping[str, str]) -> str:
    options = "".join(
        f'<Option type="QString" name="{name}" value={quoteattr(value)}/>'
        for name, value in properties.items()
    )
    return (
        f'<symbol name="{number}" type="{kind}" alpha="1"><layer class="{layer}" enabled="1">'
        f'<Option type="Map">{options}</Option></layer></symbol>'
    )


def _one_symbol(kind: str, layer: str, properties: Mapping[str, str], labels: str = "") -> str:
    return (
        f'<qgis version="3.22" labelsEnabled="{int(bool(labels))}">'
        f'<renderer-v2 type="singleSymbol"><symbols>{_symbol(0, kind, layer, properties)}'
        f"</symbols></renderer-v2>{labels}</qgis>"
    )


def _colour(colour: str) -> str:
    return "{},{},{},255".format(*rgb(colour))


_RANK_LABELS = (
    '<labeling type="simple"><settings><text-style fieldName="rank" fontSize="9" fontWeight="75" '
    'textColor="0,0,0,255" textOpacity="1"><text-buffer bufferDraw="1" bufferSize="0.8" '
    'bufferColor="255,255,255,255" bufferOpacity="1"/></text-style><placement placement="0"/>'
    '<rendering drawLabels="1"/></settings></labeling>'
)

VECTOR_STYLES = {
    "targets": _one_symbol(
        "fill",
        "SimpleFill",
        {"style": "no", "outline_color": _colour(TARGET), "outline_width": "0.5"},
        _RANK_LABELS,
    ),
    "occurrences": _one_symbol(
        "marker",
        "SimpleMarker",
        {
            "name": "diamond",
            "color": _colour(OCCURRENCE),
            "outline_color": _colour(FAULT),
            "size": "2.4",
        },
    ),
    "samples": _one_symbol(
        "marker", "SimpleMarker", {"color": _colour(SAMPLE), "outline_style": "no", "size": "0.6"}
    ),
    "faults": _one_symbol(
        "line", "SimpleLine", {"line_color": _colour(FAULT), "line_width": "0.3"}
    ),
    "area": _one_symbol(
        "fill",
        "SimpleFill",
        {"style": "no", "outline_color": _colour(SAMPLE), "outline_style": "dash"},
    ),
}
