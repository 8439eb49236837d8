"""The resource table: its cut-offs, resources.csv, and its page in the report."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from gossan.errors import SettingsError
from gossan.io.results.csv_file import write_csv
from gossan.models.grades.confidence_classes import BEYOND_RANGE
from gossan.models.grades.cutoffs import cutoffs_about, read_cutoff
from gossan.models.grades.equivalent import Equivalent, read_equivalent
from gossan.models.grades.inventory import TOTAL, Inventory
from gossan.models.grades.metals import Metal, metals_of, three_figures
from gossan.spatial.blocks.grid import Blocks
from gossan.views.grades.resource_tables import resource_table
from gossan.views.report.page import Links, Section, Table
from gossan.workflows.grades.resource_settings import CutoffSettings, ResourceSettings
from gossan.workflows.outcome import Outcome, joined, note, warning

FILE = "resources.csv"

NOT_CLASSIFIED = (
    "The confidence classes are not a code-compliant classification (JORC, NI 43-101 or any "
    "other), and these figures are not a Mineral Resource. Each is rounded to three figures, so "
    "rows may not add up to their total."
)


def given_cutoffs(
    settings: CutoffSettings, composites: pd.DataFrame, variables: Sequence[str]
) -> dict[str, float]:
    """The main cut-offs that were given, in their columns' units. Bad settings stop the job.

    Where --cutoff has none for the resource table's metal, the lowest positive one of --cutoffs is.
    """
    given = settings.cutoff or []
    if len(given) > len(variables):
        raise SettingsError(
            "--cutoff has more grades than there are variables. For several cut-offs on one "
            "variable, use krige's --cutoffs."
        )
    metals = metals_of(variables)
    cutoffs = {
        metal.header: read_cutoff(
            cutoff, metal, composites[metal.header].to_numpy(float), "--cutoff"
        )
        for metal, cutoff in zip(metals, given, strict=False)
    }
    if not isinstance(settings, ResourceSettings):
        return cutoffs
    equivalent = read_equivalent(settings.equivalent, settings.recovery, variables)
    if equivalent:
        main, listed = (
            equivalent.main,
            _listed(settings, equivalent.metal, equivalent.grades(composites)),
        )
    else:
        main, listed = metals[0], _listed(settings, metals[0], composites[variables[0]])
    if listed:
        cutoffs.setdefault(main.header, min([cutoff for cutoff in listed if cutoff > 0] or listed))
    return cutoffs


def _listed(
    settings: ResourceSettings, metal: Metal, grades: pd.Series | None = None
) -> list[float]:
    """--cutoffs in the metal's unit, checked against any `grades`."""
    known = pd.Series(grades, dtype=float).to_numpy()
    return [read_cutoff(cutoff, metal, known, "--cutoffs") for cutoff in settings.cutoffs or ()]


def write_resources(
    blocks: Blocks,
    variables: Sequence[str],
    main_cutoffs: dict[str, float],
    lower_bounds: Collection[str],
    length_unit: str | None,
    settings: ResourceSettings,
    folder: Path,
) -> Outcome:
    """An equivalent takes the main cut-off of the metal that it is expressed in."""
    equivalent = read_equivalent(settings.equivalent, settings.recovery, variables)
    inventory = _inventory(blocks, variables, equivalent, length_unit)
    cut_on = inventory.metals[0]
    main = main_cutoffs[equivalent.main.header if equivalent else cut_on.header]
    if equivalent and equivalent.factors.keys() & set(lower_bounds):
        lower_bounds = [cut_on.header, *lower_bounds]

    grades = inventory.blocks.values[cut_on.header].to_numpy(float)[inventory.counted]
    cutoffs = sorted({main, *(_listed(settings, cut_on) or cutoffs_about(main, grades))})
    table = inventory.table(cutoffs)

    _write_table(table, inventory, lower_bounds, folder)

    # Cut-offs are recorded as they were given, since a unit may be what let one through.
    given = settings.cutoff or []
    recorded = [*given, *(main_cutoffs[name] for name in variables[len(given) :])]
    remarks = _describe_equivalent(equivalent, settings) + _describe_gaps(inventory, main)
    return (
        _describe_totals(table, inventory, main, lower_bounds)
        + remarks
        + Outcome(
            sections=[_section(table, inventory, main, lower_bounds, remarks.notes)],
            chosen={"cutoff": recorded},
        )
    )


def _inventory(
    blocks: Blocks, variables: Sequence[str], equivalent: Equivalent | None, length_unit: str | None
) -> Inventory:
    metals = metals_of(variables)
    if equivalent is None:
        return Inventory(blocks, metals, length_unit)
    values = blocks.values.assign(**{equivalent.metal.header: equivalent.grades(blocks.values)})
    return Inventory(replace(blocks, values=values), [equivalent.metal, *metals], length_unit)


def _write_table(
    table: pd.DataFrame, inventory: Inventory, lower_bounds: Collection[str], folder: Path
) -> None:
    amounts = table.columns.drop(["cutoff", "domain", "confidence"])
    written = table.assign(**table[amounts].map(lambda amount: float(f"{amount:.7g}")))
    written.insert(0, "cutoff_on", inventory.metals[0].header)
    if lower_bounds:
        written["lower_bounds"] = "; ".join(lower_bounds)
    write_csv(written, folder / FILE)


def _all_domains(table: pd.DataFrame) -> pd.DataFrame:
    """The rows that add up the domains, which come last."""
    return table[table["domain"] == table["domain"].iloc[-1]]


def _describe_totals(
    table: pd.DataFrame, inventory: Inventory, main: float, lower_bounds: Collection[str]
) -> Outcome:
    by_class = _all_domains(table).query("cutoff == @main").set_index("confidence")
    by_class = by_class.drop(columns=["cutoff", "domain"])
    total, cut_on = by_class.loc[TOTAL], inventory.metals[0]
    contents = [
        _grade_and_metal(total, metal, inventory, metal.header in lower_bounds)
        for metal in inventory.metals
        if pd.notna(total[metal.header])
    ]
    passing = "nothing"
    if contents:
        passing = (
            f"{inventory.weight_text(total[inventory.weight_header])} at {', '.join(contents)}"
        )
    notes = [f"At a cut-off of {cut_on.grade_text(main)} there is {passing}; see {FILE}."]
    if BEYOND_RANGE in by_class.index:
        beyond = inventory.weight_text(by_class.loc[BEYOND_RANGE, inventory.weight_header])
        notes.append(f"Another {beyond} above the cut-off is {BEYOND_RANGE}, and is in no total.")
    metrics = {
        "cutoff_on": cut_on.header,
        "cutoff": main,
        **total.dropna().to_dict(),
        "by_confidence": {
            name: row.dropna().to_dict() for name, row in by_class.drop(TOTAL).iterrows()
        },
    }
    return Outcome(notes=notes, metrics={"resources": metrics})


def _grade_and_metal(
    total: pd.Series, metal: Metal, inventory: Inventory, is_lower_bound: bool
) -> str:
    text = metal.grade_text(three_figures(total[metal.header]))
    asides = []
    if inventory.is_weighed(metal):
        asides.append(inventory.metal_text(metal, total[inventory.metal_header(metal)]))
    if is_lower_bound:
        asides.append("lower bounds")
    return f"{text} ({'; '.join(asides)})" if asides else text


def _describe_equivalent(equivalent: Equivalent | None, settings: ResourceSettings) -> Outcome:
    if equivalent is None:
        return Outcome()
    sentence = equivalent.formula
    if any(isinstance(term, str) for term in settings.equivalent.values()):
        prices = ", ".join(f"{name} {price}" for name, price in settings.equivalent.items())
        recoveries = ", ".join(f"{name} {share:g}%" for name, share in settings.recovery.items())
        sentence += f", from prices of {prices} and "
        sentence += f"recoveries of {recoveries}" if recoveries else "equal recoveries"
    metrics = {"resources": {"equivalent_factors": equivalent.factors}}
    return note(f"{sentence}. A grade that a block lacks adds nothing.") + Outcome(metrics=metrics)


def _describe_gaps(inventory: Inventory, main: float) -> Outcome:
    """What the blocks above the main cut-off lack: a grade, or a density."""
    parts, total = [], inventory.total(main)
    for metal in inventory.metals:
        coverage = total[inventory.coverage_header(metal)]
        if coverage < 100:
            reason = (
                f"{metal.name} has no estimate in {three_figures(100 - coverage):g}% of what is "
                "above the cut-off. Its grade and metal are those of the rest."
            )
            parts.append(warning("resources", reason))
    if inventory.has_tonnes:
        lacking = inventory.blocks.values["density"].isna() & inventory.passing(main)
        if count := int((lacking & inventory.counted).sum()):
            reason = f"{count:,} block(s) above the cut-off have no density, and add no tonnes."
            parts.append(warning("resources", reason))
    return joined(parts)


def _section(
    table: pd.DataFrame,
    inventory: Inventory,
    main: float,
    lower_bounds: Collection[str],
    remarks: Sequence[str],
) -> Section:
    is_main, is_total = table["cutoff"] == main, table["confidence"] == TOTAL
    is_all_domains = table.index.isin(_all_domains(table).index)
    at_main = f"At a cut-off of {inventory.metals[0].grade_text(main)}"
    views = [
        ("Above each cut-off, in all domains:", "cutoff", is_total & is_all_domains),
        (f"{at_main}, by domain:", "domain", is_main & is_total),
        (f"{at_main}, by confidence:", "confidence", is_main & is_all_domains),
    ]
    blocks: list[str | Table | Links] = [NOT_CLASSIFIED, *remarks]
    for caption, by, rows in views:
        if by == "cutoff" or rows.sum() > 1:
            blocks += [caption, resource_table(table[rows], by, inventory, lower_bounds)]
    if (table["confidence"] == BEYOND_RANGE).any():
        blocks.append(f"Blocks that are {BEYOND_RANGE} of the drilling are in no total.")
    if not inventory.has_tonnes:
        blocks.append("Tonnes and metal need --density and a known unit of length.")
    return Section("Resource table", [*blocks, Links({"Every row (CSV)": FILE})])
