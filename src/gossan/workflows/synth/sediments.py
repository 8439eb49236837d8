"""gossan synth sediments: a survey whose deposits are all known."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyproj

from gossan.io.maps.geopackage import write_package
from gossan.io.results.csv_file import write_csv
from gossan.layers import Layer
from gossan.synthetic.sediments import CRS, PATHFINDERS, Sediments, stream_sediments
from gossan.views.exports.qgis import VECTOR_STYLES
from gossan.views.report.page import Section
from gossan.workflows.maps.settings import SedimentSettings
from gossan.workflows.outcome import Outcome


def run(settings: SedimentSettings, folder: Path) -> Outcome:
    district = stream_sediments(
        settings.sample_count,
        halo=settings.halo,
        fault_control=settings.fault_control,
        seed=settings.seed,
    )
    return (
        Outcome("A made-up stream-sediment survey")
        + _write_district(district, folder)
        + _describe_district(district)
    )


def _write_district(district: Sediments, folder: Path) -> Outcome:
    (folder / "truth").mkdir()
    write_csv(_in_degrees(district.samples), folder / "samples.csv")
    write_csv(_in_degrees(district.occurrences), folder / "occurrences.csv")
    write_csv(_in_degrees(district.deposits), folder / "truth" / "deposits.csv")
    fault_numbers = pd.DataFrame({"number": np.arange(len(district.faults)) + 1})
    faults = {"faults": (fault_numbers, district.faults)}
    write_package(faults, VECTOR_STYLES, CRS, "Made up by Gossan", folder / "faults.gpkg")
    layers = [
        Layer("Samples", "points", ["samples.csv"]),
        Layer("Known occurrences", "points", ["occurrences.csv"]),
        Layer("Faults", "lines", ["faults.gpkg"]),
        Layer("True deposits", "points", ["truth/deposits.csv"]),
    ]
    return Outcome(layers=layers)


def _describe_district(district: Sediments) -> Outcome:
    geology = (
        "Gold-copper deposits lie along two sets of faults, and shed trains of metal to the "
        "south-west. Belts of mafic rock raise copper, zinc, nickel and iron without any ore."
    )
    return Outcome(
        notes=[
            f"{len(district.samples):,} samples, {len(district.faults):,} faults and "
            f"{len(district.deposits):,} deposits, of which {len(district.occurrences):,} are "
            "known. All of them are in truth/.",
            f"Try: gossan prospect samples.csv --elements {','.join(PATHFINDERS)} --faults "
            "faults.gpkg --occurrences occurrences.csv",
        ],
        sections=[Section("Geology", [geology])],
        summary={"crs": CRS, "pathfinders": PATHFINDERS},
        metrics={"samples": len(district.samples), "deposits": len(district.deposits)},
    )


def _in_degrees(table: pd.DataFrame) -> pd.DataFrame:
    """Unlike eastings and northings, degrees need no CRS beside them."""
    to_degrees = pyproj.Transformer.from_crs(CRS, "EPSG:4326", always_xy=True)
    x, y = np.round(to_degrees.transform(table["x"], table["y"]), 6)
    return table.assign(x=x, y=y).rename(columns={"x": "longitude", "y": "latitude"})
