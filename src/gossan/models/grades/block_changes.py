"""How tonnes, grade and metal changed between two block models, and where."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.columns.chemistry import analyte, conversion, qualifiers
from gossan.errors import SettingsError
from gossan.models.grades.cutoffs import read_cutoff
from gossan.models.grades.inventory import TOTAL, Inventory, total_label
from gossan.models.grades.metals import Metal, metals_of, three_figures, with_unit
from gossan.models.grades.stored_blocks import StoredBlocks
from gossan.spatial.blocks.summaries import SWATHS
from gossan.spatial.rounding import round_up

AXES = ("easting", "northing", "elevation")

COMPARED = ["first", "second", "change", "change_pct"]

NEGLIGIBLE = 1e-4
"""As a share of the metal. A change in a swath that is smaller is only rounding."""


@dataclass(frozen=True)
class BlockChanges:
    """The `second` block model against the `first`, at one `cutoff` on the first shared metal.

    Attributes
    ----------
    inventory
        Of the first model. It names the quantities, whose units both models are given in.
    by_domain
        domain, quantity, first, second, change and change_pct. The totals come last.
    by_swath
        The same for slices of ground, with axis, from and to in place of the domain.
    better
        Always None: totals cannot show which model is nearer the truth.
    """

    first: str
    second: str
    cutoff: float
    inventory: Inventory
    lower_bounds: list[str]
    by_domain: pd.DataFrame
    by_swath: pd.DataFrame
    caveats: list[str]
    better: None = None

    @property
    def totals(self) -> pd.DataFrame:
        """A row for each quantity."""
        is_total = self.by_domain["domain"] == self.by_domain["domain"].iloc[-1]
        return self.by_domain[is_total].drop(columns="domain").set_index("quantity")

    @property
    def verdict(self) -> list[str]:
        return [self._total_sentence(), *self._place_sentence(), *self.caveats]

    def _total_sentence(self) -> str:
        inventory, metal = self.inventory, self.inventory.metals[0]
        rows = [inventory.weight_header, metal.header, inventory.metal_header(metal)]
        weight, grade, amount = (self.totals.loc[name] for name in rows)

        def holding(model: str) -> str:
            if not weight[model]:
                return "nothing"
            at_grade = metal.grade_text(three_figures(grade[model]))
            return f"{inventory.weight_text(weight[model])} at {at_grade}"

        sentence = (
            f"At a cut-off of {metal.grade_text(self.cutoff)}, {self.second} has "
            f"{holding('second')}, and {self.first} has {holding('first')}."
        )
        if weight["first"] and weight["second"]:
            weighed = "tonnes" if inventory.has_tonnes else "volume"
            sentence += (
                f" The change is {weight['change_pct']:+.1f}% in {weighed}, "
                f"{grade['change_pct']:+.1f}% in grade and {amount['change_pct']:+.1f}% in metal."
            )
        return sentence

    def _place_sentence(self) -> list[str]:
        header = self.inventory.metal_header(self.inventory.metals[0])
        swaths = self.by_swath[self.by_swath["quantity"] == header]
        sizes = swaths["change"].abs()
        if not sizes.max() > NEGLIGIBLE * abs(self.totals.loc[header, "first"]):
            return []
        largest = swaths.loc[sizes.groupby(swaths["axis"], sort=False).idxmax()]
        places = [
            f"{axis} {with_unit(low, None)} to {with_unit(high, None)}"
            for axis, low, high in largest[["axis", "from", "to"]].itertuples(index=False)
        ]
        return [f"The swaths in which metal changed most are at {'; '.join(places)}."]


def compare_blocks(
    first: str,
    first_model: StoredBlocks,
    second: str,
    second_model: StoredBlocks,
    cutoff: float | str | None = None,
) -> BlockChanges:
    """The cut-off is by default the first model's. Grids, splits and domains may all differ."""
    if units := first_model.mismatch(second_model.crs_, second_model.length_unit_):
        raise SettingsError(f"{first} is in {units[0]} and {second} in {units[1]}: they differ.")
    counterparts = _counterparts(first_model.variables_, second_model.variables_)
    if not counterparts:
        raise SettingsError(
            f"{first} has {', '.join(first_model.variables_)} and {second} has "
            f"{', '.join(second_model.variables_)}, so they share no variable in a known unit."
        )
    metals = metals_of(list(counterparts))
    old = replace(first_model.inventory, metals=metals)
    new = _in_terms_of(second_model, metals, counterparts)
    caveats = []
    if old.has_tonnes != new.has_tonnes:
        caveats.append(f"{second if old.has_tonnes else first} has no tonnes, so volumes are used.")
    if caveats or old.length_unit != new.length_unit:
        unit = old.length_unit or new.length_unit
        old, new = _by_volume(old, unit), _by_volume(new, unit)
    if first_model.class_names_ != second_model.class_names_:
        caveats.append("Their domains differ, and are matched by name.")
    lower_bounds = [
        header
        for header, (other, _) in counterparts.items()
        if header in first_model.lower_bounds_ or other in second_model.lower_bounds_
    ]
    if lower_bounds:
        caveats.append(f"In one or both, grades of {', '.join(lower_bounds)} are lower bounds.")

    if cutoff is None:
        common = first_model.cutoffs_[metals[0].header]
    else:
        grades = old.blocks.values[metals[0].header].to_numpy(float)
        common = read_cutoff(cutoff, metals[0], grades, "--cutoff")
    by_domain, by_swath = _by_domain(old, new, common), _by_swath(old, new, common)
    return BlockChanges(first, second, common, old, lower_bounds, by_domain, by_swath, caveats)


def _counterparts(first: Sequence[str], second: Sequence[str]) -> dict[str, tuple[str, float]]:
    """For each of the first's variables that the second has: its header there, and the factor
    that puts it in the first's unit."""
    found = {}
    for header in first:
        alike = [other for other in second if _is_same_assay(header, other)]
        if header in second:
            found[header] = header, 1.0
        elif alike and (factor := conversion(alike[0], header)):
            found[header] = alike[0], factor
    return found


def _is_same_assay(header: str, other: str) -> bool:
    first, second = analyte(header), analyte(other)
    if first is None or second is None:
        return False
    return first.element == second.element and qualifiers(header) == qualifiers(other)


def _in_terms_of(
    model: StoredBlocks, metals: Sequence[Metal], counterparts: dict[str, tuple[str, float]]
) -> Inventory:
    values = model.blocks_.values
    converted = {
        header: values[other].astype(float) * factor
        for header, (other, factor) in counterparts.items()
    }
    blocks = replace(model.blocks_, values=values.assign(**converted))
    return Inventory(blocks, metals, model.length_unit_)


def _by_volume(inventory: Inventory, length_unit: str | None) -> Inventory:
    values = inventory.blocks.values.drop(columns="density", errors="ignore")
    return Inventory(replace(inventory.blocks, values=values), inventory.metals, length_unit)


def _by_domain(old: Inventory, new: Inventory, cutoff: float) -> pd.DataFrame:
    by_domain, totals = [], []
    for inventory in (old, new):
        table = inventory.table([cutoff])
        table = table[table["confidence"] == TOTAL].set_index("domain").drop(columns="confidence")
        by_domain.append(table.iloc[:-1])
        totals.append(table.iloc[-1:])
    domains = list(dict.fromkeys([*by_domain[0].index, *by_domain[1].index]))
    label = total_label(domains)
    tables = []
    for inventory, table, total in zip((old, new), by_domain, totals, strict=True):
        # A domain that a model lacks holds nothing, but a model without domains cannot say.
        table = table.reindex(
            domains, fill_value=0 if "domain" in inventory.blocks.values else None
        )
        grades = [metal.header for metal in inventory.metals]
        table[grades] = table[grades].where(table[inventory.volume_header] > 0)
        tables.append(pd.concat([table, total.set_axis([label])]).rename_axis("domain"))
    return _side_by_side(tables[0], tables[1], old)


def _by_swath(old: Inventory, new: Inventory, cutoff: float) -> pd.DataFrame:
    """Slices lie along the map's axes, and share out the blocks that they cut."""
    kept = [inventory.passing(cutoff) & inventory.counted for inventory in (old, new)]
    if not any(rows.any() for rows in kept):
        return pd.DataFrame(columns=["axis", "from", "to", "quantity", *COMPARED])
    amounts, lows, highs = [], [], []
    for inventory, rows in zip((old, new), kept, strict=True):
        blocks = inventory.blocks[rows]
        # A turned box counts as an upright one whose volume has the same spread along each axis.
        widths = np.sqrt(blocks.sides**2 @ blocks.grid.axes**2)
        amounts.append(inventory.amounts[rows])
        lows.append(blocks.centres - widths / 2)
        highs.append(lows[-1] + widths)
    start, end = np.vstack(lows).min(axis=0), np.vstack(highs).max(axis=0)
    widest = (np.vstack(highs) - np.vstack(lows)).max(axis=0).round(6)

    slices = []
    for axis, name in enumerate(AXES):
        step = round_up(max((end[axis] - start[axis]) / SWATHS, widest[axis]))
        edges = np.arange(np.floor(start[axis] / step), np.ceil(end[axis] / step) + 1) * step
        index = pd.MultiIndex.from_arrays(
            [[name] * (len(edges) - 1), edges[:-1], edges[1:]], names=["axis", "from", "to"]
        )
        first, second = (
            old.summarise(_shared_out(amount, low[:, axis], high[:, axis], edges).set_axis(index))
            for amount, low, high in zip(amounts, lows, highs, strict=True)
        )
        slices.append(_side_by_side(first, second, old))
    return pd.concat(slices, ignore_index=True)


def _shared_out(amounts: pd.DataFrame, low: Floats, high: Floats, edges: Floats) -> pd.DataFrame:
    """Each slice's sums. No box, from `low` to `high`, is wider than a slice, so it spans two at
    most."""
    count = len(edges) - 1
    slices = np.clip(np.searchsorted(edges, low, "right") - 1, 0, count - 1)
    shares = np.clip((edges[slices + 1] - low) / (high - low), 0, 1).round(9)
    return pd.DataFrame(
        {
            name: np.bincount(slices, amount * shares, count)
            + np.bincount(slices + 1, amount * (1 - shares), count + 1)[:count]
            for name, amount in amounts.items()
        }
    )


def _side_by_side(first: pd.DataFrame, second: pd.DataFrame, inventory: Inventory) -> pd.DataFrame:
    quantities = [inventory.weight_header]
    for metal in inventory.metals:
        quantities += [metal.header, inventory.metal_header(metal)]
    before, after = (
        table[quantities].astype(float).rename_axis(columns="quantity").stack()
        for table in (first, second)
    )
    change = after - before
    columns = before, after, change, 100 * change / before.where(before != 0)
    return pd.concat(columns, axis=1, keys=COMPARED).reset_index()
