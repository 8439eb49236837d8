"""The power spectra of a survey's layers."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.spatial.maps.spectra import Butterworth, Spectrum
from gossan.views.palette import RAMP, class_colours
from gossan.views.report.page import Figure, Section, literal

PIXELS = 100


@dataclass(frozen=True)
class SpectrumSummary:
    """What the report draws of a spectrum: its radial mean, and its low frequencies in 2D."""

    radial: pd.DataFrame
    middle: Spectrum

    @classmethod
    def of(cls, raster: np.ndarray, cell: float, spacing: float, km: float) -> SpectrumSummary:
        # Far finer cells than the samples add only the gridding's own waves.
        step = max(int(spacing / cell / 4), 1)
        whole = Spectrum.of(raster[::step, ::step], step * cell / km)
        rows, columns = (
            np.flatnonzero(np.abs(frequencies) <= km / spacing)
            for frequencies in (whole.north, whole.east)
        )
        rows, columns = (kept[:: len(kept) // PIXELS + 1] for kept in (rows, columns))
        return cls(
            whole.radial(),
            Spectrum(whole.power[np.ix_(rows, columns)], whole.east[columns], whole.north[rows]),
        )


def spectra_section(
    spectra: Mapping[str, SpectrumSummary], band: Butterworth, km: float
) -> Section:
    guide = (
        "Power falls from regional trends, on the right, to the noise between samples. A dotted "
        "line is a cut-off, at which half the power passes. In two dimensions, a streak lies at "
        "right angles to a grain in the map."
    )
    return Section(
        "Power spectra", [guide, _radial_figure(spectra, band, km), _plane_figure(spectra)]
    )


def _radial_figure(spectra: Mapping[str, SpectrumSummary], band: Butterworth, km: float) -> Figure:
    colours = class_colours(list(spectra))
    lines = [
        {
            "name": literal(name),
            "mode": "lines",
            "x": spectrum.radial["wavelength"].to_numpy(),
            "y": spectrum.radial["power"].to_numpy(),
            "line": {"color": colours[name]},
        }
        for name, spectrum in spectra.items()
    ]
    cutoffs = [cutoff / km for cutoff in (band.shortest, band.longest) if cutoff]
    layout = {
        "height": 380,
        "showlegend": True,
        "xaxis": {
            "title": {"text": "Wavelength (km)"},
            "type": "log",
            "dtick": "D2",
            "minorloglabels": "complete",
        },
        "yaxis": {"title": {"text": "Mean power"}, "type": "log", "exponentformat": "power"},
        "shapes": [
            {
                "type": "line",
                "x0": cutoff,
                "x1": cutoff,
                "yref": "paper",
                "y0": 0,
                "y1": 1,
                "line": {"dash": "dot", "color": "#555555"},
            }
            for cutoff in cutoffs
        ],
    }
    return Figure(lines, layout)


def _plane_figure(spectra: Mapping[str, SpectrumSummary]) -> Figure:
    heatmaps = [
        {
            "type": "heatmap", "visible": index == 0,
            "x": spectrum.middle.east, "y": spectrum.middle.north,
            "z": np.log10(spectrum.middle.power.astype(float) + 1e-12).round(1),
            "colorscale": [[stop / (len(RAMP) - 1), colour] for stop, colour in enumerate(RAMP)],
            "colorbar": {"title": {"text": "log₁₀ power", "side": "right"}, "thickness": 14},
        }
        for index, spectrum in enumerate(spectra.values())
    ]  # fmt: skip
    buttons = [
        {
            "label": literal(name),
            "method": "restyle",
            "args": [{"visible": [name == other for other in spectra]}],
        }
        for name in spectra
    ]
    layout = {
        "height": 440,
        "xaxis": {"title": {"text": "Cycles per km, eastwards"}, "constrain": "domain"},
        "yaxis": {"title": {"text": "Northwards"}, "scaleanchor": "x", "constrain": "domain"},
        "updatemenus": [{"buttons": buttons, "x": 0, "xanchor": "left", "y": 1}],
    }
    return Figure(heatmaps, layout)
