"""gossan synth roll-front: a well field with known oxidation zones and ore."""

from pathlib import Path

from gossan.io.results.csv_file import write_csv
from gossan.progress import step
from gossan.synthetic.boreholes import CRS
from gossan.synthetic.roll_front import GAMMA_FACTOR, ROCKS, roll_front
from gossan.views.report.page import Section, Table
from gossan.workflows.outcome import Outcome
from gossan.workflows.synth.wells import write_logs
from gossan.workflows.wells.settings import RollFrontSettings


def run(settings: RollFrontSettings, folder: Path) -> Outcome:
    with step("Drilling a made-up field"):
        own = settings.model_dump(include={"length", "contrast", "core_loss", "tie_error", "seed"})
        field = roll_front(settings.well_count, **own)
    (folder / "truth").mkdir()
    write_csv(field.truth.round(6), folder / "truth" / "radiology.csv")
    zones = field.truth.groupby("zone").agg(
        **{
            "Rows": ("zone", "size"),
            "Mean U (%)": ("U_pct", "mean"),
            "Median Kpp": ("Kpp", "median"),
        }
    )
    geology = (
        "Groundwater flows east through sands between clays, and oxidises them in tongues. Uranium "
        "lies at each tongue's nose and along its wings, short of radium. Radium stays behind in "
        "the oxidised sand, and rims the ore. Gamma sees only the radium."
    )
    outcome = Outcome(
        "A made-up roll-front field",
        [
            f"The column roz is 1 for permeable, 2 for impermeable and 8 for oxidised rock. "
            f"Coordinates are the collars', in {CRS}.",
            f"The gamma factor is {GAMMA_FACTOR:.4g}. The true labels, uranium and radium are in "
            "truth/.",
        ],
        [Section("Geology", [geology, Table(zones.reset_index(names="Zone"))])],
        summary={"crs": CRS, "gamma_factor": GAMMA_FACTOR},
    )
    write_logs(field.logs, {"lithology": list(ROCKS), "roz": ["1", "2", "8"]}, folder, outcome)
    return outcome
