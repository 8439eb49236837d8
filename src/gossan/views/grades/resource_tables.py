"""An inventory's tables, as a report shows them."""

from collections.abc import Collection

import pandas as pd

from gossan.models.grades.inventory import Inventory
from gossan.models.grades.metals import three_figures, with_unit
from gossan.views.report.page import Table, axis_title


def headings(inventory: Inventory, lower_bounds: Collection[str] = ()) -> dict[str, str]:
    """For the columns of amounts and grades, with their units."""
    unit = inventory.length_unit
    titles = {inventory.volume_header: f"Volume ({unit}³)" if unit else "Volume"}
    weight = "tonnes" if inventory.has_tonnes else "volume"
    if inventory.has_tonnes:
        titles["tonnes"] = "Tonnes"
    for metal in inventory.metals:
        bound = ", lower bound" if metal.header in lower_bounds else ""
        if inventory.is_weighed(metal):
            amount = f"{metal.name} metal ({metal.weight_unit})"
        else:
            amount = f"{metal.name} grade × {weight}"
        titles[metal.header] = axis_title(metal.name, metal.shown_unit)["text"] + bound
        titles[inventory.metal_header(metal)] = amount + bound
        titles[inventory.coverage_header(metal)] = f"{metal.name} estimated (% of {weight})"
    return titles


def resource_table(
    rows: pd.DataFrame, by: str, inventory: Inventory, lower_bounds: Collection[str]
) -> Table:
    """`rows` of the inventory's table, which differ in the column `by`."""
    titles = headings(inventory, lower_bounds)
    shown = rows.filter(list(titles)).map(three_figures).rename(columns=titles)
    if by == "cutoff":
        metal = inventory.metals[0]
        cutoffs = [with_unit(cutoff, metal.shown_unit) for cutoff in rows[by]]
        shown.insert(0, f"{metal.name} cut-off", cutoffs)
    else:
        shown.insert(0, by.capitalize(), rows[by])
    return Table(shown)
