"""gossan composite: samples averaged to a common length."""

from pathlib import Path

import pandas as pd

from gossan.columns.assays import is_concentration
from gossan.io.results.csv_file import write_csv
from gossan.layers import Layer
from gossan.progress import step
from gossan.spatial.holes.database import Holes, value_columns
from gossan.views.holes.sections import length_histogram
from gossan.views.report.page import Section, Table
from gossan.workflows.holes.reading import describe_holes, load_holes
from gossan.workflows.holes.settings import CompositeSettings
from gossan.workflows.inputs import describe_files
from gossan.workflows.outcome import Outcome, title_for


def run(settings: CompositeSettings, folder: Path) -> Outcome:
    holes = load_holes(settings.holes, settings)
    with step("Compositing"):
        composites = holes.composite(
            settings.length, settings.mode, settings.within, settings.method
        )
        write_csv(composites, folder / "composites.csv")
    balance = _metal_balance(holes, composites)
    return (
        Outcome(title_for("Composites", settings.holes))
        + describe_holes(holes, settings)
        + _describe_composites(composites, balance, holes)
        + describe_files(holes.assumptions["files"])
    )


def _metal_balance(holes: Holes, composites: pd.DataFrame) -> pd.DataFrame:
    """For each assay: its sampled length, and its value times length before and after."""
    totals = {
        name: (
            composites[f"{name}_length"].sum(),
            (table[name] * (table["to"] - table["from"])).sum(),
            (composites[name] * composites[f"{name}_length"]).sum(),
        )
        for table in holes.tables.values()
        for name in value_columns(table)
        if table is holes.assays or is_concentration(name)
    }
    return pd.DataFrame.from_dict(totals, "index", columns=["length", "samples", "composites"])


def _describe_composites(composites: pd.DataFrame, balance: pd.DataFrame, holes: Holes) -> Outcome:
    guide = "Each composite's value is the mean over its sampled length, so the totals agree."
    headings = {
        "length": "Sampled length",
        "samples": "Value × length: samples",
        "composites": "Value × length: composites",
    }
    table = Table(balance.rename(columns=headings).reset_index(names="Variable"), figures=7)
    lengths = length_histogram(
        {"Samples": holes.assays, "Composites": composites}, holes.depth_unit
    )
    counts = f"{len(composites):,} composites from {len(holes.assays):,} samples"
    return Outcome(
        notes=[f"{counts}; see composites.csv."],
        sections=[Section("Metal balance", [guide, table]), Section("Lengths", [lengths])],
        layers=[Layer("Composites", "intervals", ["composites.csv"])],
        metrics={"composites": len(composites), "metal": balance.to_dict("index")},
    )
