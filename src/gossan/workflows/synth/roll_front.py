"""gossan synth roll-front: a well field with known oxidation zones and ore."""

from pathlib import Path

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.layers import Layer
from gossan.progress import step
from gossan.synthetic.boreholes import CRS
from gossan.synthetic.roll_front import GAMMA_FACTOR, ROCKS, roll_front
from gossan.views.report.page import Section, Table
from gossan.workflows.outcome import Outcome
from gossan.workflows.synth.logs import count_logs, plot_logs, write_logs
from gossan.workflows.wells.settings import RollFrontSettings


def run(settings: RollFrontSettings, folder: Path) -> Outcome:
    with step("Drilling a made-up field"):
        field = roll_front(
            settings.well_count,
            length=settings.length,
            contrast=settings.contrast,
            core_loss=settings.core_loss,
            tie_error=settings.tie_error,
            seed=settings.seed,
        )
    classes = {"lithology": list(ROCKS), "roz": ["1", "2", "8"]}
    return (
        Outcome("A made-up roll-front field")
        + write_logs(field.logs, list(classes), folder)
        + _write_truth(field.truth, folder)
        + count_logs(field.logs)
        + _describe_geology(field.truth)
        + plot_logs(field.logs, classes)
    )


def _write_truth(truth: pd.DataFrame, folder: Path) -> Outcome:
    (folder / "truth").mkdir()
    write_csv(truth.round(6), folder / "truth" / "radiology.csv")
    return Outcome(layers=[Layer("True zones and radiology", "points", ["truth/radiology.csv"])])


def _describe_geology(truth: pd.DataFrame) -> Outcome:
    by_zone = truth.groupby("zone")
    zones = pd.DataFrame(
        {
            "Rows": by_zone.size(),
            "Mean U (%)": by_zone["U_pct"].mean(),
            "Median Kpp": by_zone["Kpp"].median(),
        }
    )
    geology = (
        "Groundwater flows through sands between clays, and oxidises them in tongues. Uranium "
        "lies at each tongue's nose and along its wings, short of radium. Radium stays behind in "
        "the oxidised sand, and rims the ore. Gamma sees only the radium."
    )
    return Outcome(
        notes=[
            "The column roz is 1 for permeable, 2 for impermeable and 8 for oxidised rock. "
            f"Coordinates are the collars', in {CRS}.",
            f"The gamma factor is {GAMMA_FACTOR:.4g}. The true labels, uranium and radium are in "
            "truth/.",
        ],
        sections=[Section("Geology", [geology, Table(zones.reset_index(names="Zone"))])],
        summary={"crs": CRS, "gamma_factor": GAMMA_FACTOR},
    )
