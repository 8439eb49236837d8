"""gossan synth sediments: a survey whose deposits are all known."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyproj

from gossan.io.maps.geopackage import write_package
from gossan.io.results.csv_file import write_csv
from gossan.synthetic.sediments import CRS, PATHFINDERS, stream_sediments
from gossan.views.exports.qgis import VECTOR_STYLES
from gossan.views.report.page import Section
from gossan.workflows.maps.settings import SedimentSettings
from gossan.workflows.outcome import Outcome


def run(settings: SedimentSettings, folder: Path) -> Outcome:
    own = settings.model_dump(include={"halo", "fault_control", "seed"})
    made = stream_sediments(settings.sample_count, **own)
    (folder / "truth").mkdir()
    tables = {
        "samples": made.samples,
        "occurrences": made.occurrences,
        "truth/deposits": made.deposits,
    }
    for name, table in tables.items():
        write_csv(_in_degrees(table), folder / f"{name}.csv")
    faults = pd.DataFrame({"number": np.arange(len(made.faults)) + 1}), made.faults
    write_package(
        {"faults": faults}, VECTOR_STYLES, CRS, "Made up by Gossan", folder / "faults.gpkg"
    )
    geology = (
        "Gold-copper deposits lie along two sets of faults, and shed trains of metal to the "
        "south-west. Belts of mafic rock raise copper, zinc, nickel and iron without any ore."
    )
    return Outcome(
        "A made-up stream-sediment survey",
        [
            f"{len(made.samples):,} samples, {len(made.faults):,} faults and "
            f"{len(made.deposits):,} deposits, of which {len(made.occurrences):,} are known. All "
            "of them are in truth/.",
            f"Try: gossan prospect samples.csv --elements {','.join(PATHFINDERS)} --faults "
            "faults.gpkg --occurrences occurrences.csv",
        ],
        [Section("Geology", [geology])],
        summary={"crs": CRS, "pathfinders": PATHFINDERS},
        metrics={"samples": len(made.samples), "deposits": len(made.deposits)},
    )


def _in_degrees(table: pd.DataFrame) -> pd.DataFrame:
    """So that the file says where it is."""
    x, y = pyproj.Transformer.from_crs(CRS, "EPSG:4326", always_xy=True).transform(
        table["x"], table["y"]
    )
    return table.assign(x=np.round(x, 6), y=np.round(y, 6)).rename(
        columns={"x": "longitude", "y": "latitude"}
    )
