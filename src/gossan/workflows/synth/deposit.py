"""gossan synth deposit: drill holes with known truth."""

from pathlib import Path

import pandas as pd

from gossan.io.holes.reader import read_holes
from gossan.io.results.csv_file import write_csv
from gossan.layers import Layer
from gossan.progress import step
from gossan.synthetic.deposit import (
    CRS,
    DETECTION_LIMITS,
    LAYER_DIP,
    ROCKS,
    Deposit,
    layered_intrusion,
)
from gossan.views.holes.sections import drilling_sections
from gossan.views.report.page import Section, Table
from gossan.workflows.outcome import Outcome
from gossan.workflows.synth import body
from gossan.workflows.synth.settings import DepositSettings

INTRUSION_HOLES = 36


def run(settings: DepositSettings, folder: Path) -> Outcome:
    if settings.kind != "intrusion":
        return body.run(settings, folder)
    hole_count = settings.hole_count or INTRUSION_HOLES
    with step("Drilling a made-up deposit"):
        deposit = layered_intrusion(hole_count, settings.seed)
    return (
        Outcome("A made-up layered intrusion", chosen={"hole_count": hole_count})
        + _write_deposit(deposit, folder)
        + _describe_deposit(deposit)
    )


def _write_deposit(deposit: Deposit, folder: Path) -> Outcome:
    for name, table in deposit.tables.items():
        write_csv(table, folder / f"{name}.csv")
    (folder / "truth").mkdir()
    write_csv(deposit.true_rock, folder / "truth" / "rock.csv")
    write_csv(deposit.true_assays.round(6), folder / "truth" / "assays.csv")
    layers = [
        Layer("Collars", "points", ["collar.csv"]),
        Layer("Assays", "intervals", ["assay.csv"]),
        Layer("Logged rock", "intervals", ["lithology.csv"]),
        Layer("True rock", "intervals", ["truth/rock.csv"]),
        Layer("True grades", "intervals", ["truth/assays.csv"]),
    ]
    return Outcome(layers=layers)


def _describe_deposit(deposit: Deposit) -> Outcome:
    holes = read_holes(deposit.tables, crs=CRS)
    mixed = int((deposit.true_assays["purity"] < 0.999).sum())
    rocks = pd.DataFrame.from_dict(ROCKS, "index", columns=list(DETECTION_LIMITS))
    geology = (
        f"Mafic and ultramafic layers dip {LAYER_DIP:g}° east, over gneiss and under saprolite, "
        "and a dolerite dyke cuts them. A nickel-copper reef follows the top of the harzburgite. "
        "The typical compositions are:"
    )
    return Outcome(
        notes=[
            f"{len(deposit.collar):,} holes and {len(deposit.assay):,} samples, {mixed:,} of which "
            f"straddle a contact. Coordinates are in {CRS}.",
            "The true rock and grades are in truth/.",
        ],
        sections=[
            Section("Geology", [geology, Table(rocks.reset_index(names="Rock"))]),
            *drilling_sections(holes, holes.traces()),
        ],
        summary={"holes": len(deposit.collar), "crs": CRS},
        metrics={"samples": len(deposit.assay), "mixed_samples": mixed},
    )
