"""The report's page on what changed between two block models."""

from collections.abc import Mapping

import pandas as pd

from gossan.models.grades.block_changes import BlockChanges
from gossan.models.grades.metals import three_figures
from gossan.views.grades.block_figures import swaths
from gossan.views.grades.resource_tables import headings
from gossan.views.report.page import Figure, Links, Section, Table


def changes_section(changes: BlockChanges, files: Mapping[str, str]) -> Section:
    inventory = changes.inventory
    titles = headings(inventory, changes.lower_bounds)
    blocks: list[str | Table | Figure | Links] = [
        " ".join(changes.verdict),
        _by_domain(changes, titles),
        "Blocks beyond range of the drilling are left out of both models.",
    ]
    if len(changes.by_swath):
        blocks.append("Where it changed: what is above the cut-off in each slice of ground.")
        metal = inventory.metals[0]
        for quantity in (inventory.metal_header(metal), inventory.weight_header, metal.header):
            blocks.append(_by_swath(changes, quantity, titles[quantity]))
    return Section(f"{changes.second} against {changes.first}", [*blocks, Links(files)])


def _by_domain(changes: BlockChanges, titles: Mapping[str, str]) -> Table:
    table = changes.by_domain
    shown = {
        "Domain": table["domain"].mask(table["domain"].duplicated(), ""),
        "Quantity": table["quantity"].map(titles),
        changes.first: table["first"].map(three_figures),
        changes.second: table["second"].map(three_figures),
        "Change": table["change"].mask(table["change_pct"].abs() < 1e-3, 0).map(three_figures),
        "Change (%)": table["change_pct"].round(1) + 0.0,
    }
    return Table(pd.DataFrame(shown))


def _by_swath(changes: BlockChanges, quantity: str, title: str) -> Figure:
    rows = changes.by_swath[changes.by_swath["quantity"] == quantity]
    lines = rows[["first", "second"]].set_axis([changes.first, changes.second], axis=1)
    lines = lines.set_axis((rows["from"] + rows["to"]) / 2)
    panels = {
        axis.capitalize(): lines[(rows["axis"] == axis).to_numpy()]
        for axis in rows["axis"].unique()
    }
    return swaths(panels, title, changes.inventory.length_unit)
