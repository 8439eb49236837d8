"""gossan composite: samples averaged to a common length."""

from pathlib import Path

import pandas as pd

from gossan.columns.assays import is_concentration
from gossan.io.results.csv_file import write_csv
from gossan.progress import step
from gossan.spatial.holes.database import Holes, value_columns
from gossan.views.holes.sections import length_histogram
from gossan.views.report.page import Section, Table
from gossan.workflows.holes.reading import files_section, open_holes
from gossan.workflows.holes.settings import CompositeSettings
from gossan.workflows.outcome import Outcome


def run(settings: CompositeSettings, folder: Path) -> Outcome:
    holes, outcome = open_holes(settings.holes, settings, "Composites")
    with step("Compositing"):
        composites = holes.composite(
            settings.length, settings.mode, settings.within, settings.method
        )
        write_csv(composites, folder / "composites.csv")
    balance = _metal_balance(holes, composites)
    outcome.notes.append(
        f"{len(composites):,} composites from {len(holes.assays):,} samples; see composites.csv."
    )
    outcome.metrics = {"composites": len(composites), "metal": balance.to_dict("index")}
    headers = [
        "Variable",
        "Sampled length",
        "Value × length: samples",
        "Value × length: composites",
    ]
    outcome.sections = [
        Section(
            "Metal balance",
            [
                "Each composite's value is the mean over its sampled length, so the totals agree.",
                Table(balance.reset_index().set_axis(headers, axis=1), figures=7),
            ],
        ),
        Section(
            "Lengths",
            [
                length_histogram(
                    {"Samples": holes.assays, "Composites": composites}, holes.depth_unit
                )
            ],
        ),
        files_section(holes),
    ]
    return outcome


def _metal_balance(holes: Holes, composites: pd.DataFrame) -> pd.DataFrame:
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
