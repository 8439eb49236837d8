"""gossan synth wells: boreholes from a recipe, or from one fitted to real wells."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.columns.curves import names_interpretation
from gossan.errors import SettingsError
from gossan.io.results.csv_file import write_csv
from gossan.io.wells.reader import read_wells
from gossan.io.wells.recipe_file import read_recipe, write_recipe
from gossan.spatial.holes.intervals import join_touching
from gossan.spatial.wells.database import Wells
from gossan.synthetic.boreholes import SANDS_AND_CLAYS, Recipe, synthetic_wells
from gossan.synthetic.twins import Likeness
from gossan.views.palette import class_colours
from gossan.views.report.page import Section, Table
from gossan.views.report.strips import StripBuilder
from gossan.workflows.holes.reading import record_hash
from gossan.workflows.outcome import Outcome
from gossan.workflows.wells.reading import open_wells
from gossan.workflows.wells.settings import BoreholeSettings

WELLS_DRAWN = 40


def run(settings: BoreholeSettings, folder: Path) -> Outcome:
    if settings.like and settings.parameters:
        raise SettingsError("Give either --like or --parameters.")
    if settings.layers == "copied" and not settings.like:
        raise SettingsError("--layers copied needs --like, for the wells to copy.")
    outcome, recipe, table = Outcome("Synthetic boreholes"), SANDS_AND_CLAYS, None
    if settings.parameters:
        recipe = read_recipe(settings.parameters, Recipe)
        record_hash(settings.parameters, outcome)
    elif settings.like:
        wells, outcome = open_wells(settings.like, settings, outcome.title, settings.target)
        likeness = Likeness.of(wells, settings.target or _target(wells), settings.variables)
        recipe = likeness.recipe
        table = likeness.twins(settings.seed) if settings.layers == "copied" else None
    if table is None:
        table = synthetic_wells(settings.well_count, settings.length, recipe, settings.seed)
    write_recipe(recipe, folder / "recipe.toml")
    outcome.notes.append("The rock is in the column lithology, and recipe.toml has the parameters.")
    guide = (
        "Each property is a mean ± a standard deviation, drawn afresh at every step and then "
        "averaged by the probe."
    )
    outcome.sections.append(
        Section("Rocks", [guide, Table(_rocks(recipe), class_colours(list(recipe.rocks)))])
    )
    write_logs(table, {"lithology": list(recipe.rocks)}, folder, outcome)
    return outcome


def write_logs(
    table: pd.DataFrame, labels: Mapping[str, list[str]], folder: Path, outcome: Outcome
) -> None:
    """logs.csv, and strip logs of its first wells. `labels` has each label column's classes."""
    curves = list(table.drop(columns=["hole", "depth", "x", "y", "z", *labels], errors="ignore"))
    rounded = {
        name: table[name].round(5 - int(np.log10(table[name].abs().median() or 1)))
        for name in curves
    }
    write_csv(table.assign(**rounded).rename(columns={"depth": "depth_m"}), folder / "logs.csv")
    outcome.notes.insert(
        0, f"{table['hole'].nunique():,} wells and {len(table):,} rows, in logs.csv."
    )
    outcome.metrics |= {"wells": int(table["hole"].nunique()), "rows": len(table)}
    wells = read_wells(
        table[table["hole"].isin(table["hole"].unique()[:WELLS_DRAWN])], target=list(labels)[-1]
    )
    spans = wells.intervals()
    strips = StripBuilder(spans, "m")
    strips.add_curves("Curves", wells.rows[wells.curves[:8]], {})
    for column, classes in labels.items():
        strips.add_legend(column, class_colours(classes))
        beds = join_touching(spans.assign(rock=wells.rows[column]), "rock").dropna()
        strips.add_rocks(column, beds)
    outcome.sections.append(Section("Logs", [strips.build()]))


def _target(wells: Wells) -> str:
    found = [name for name in wells.columns if names_interpretation(name)]
    if len(found) != 1:
        raise SettingsError(
            f"Name the labels with --target. Found: {', '.join(found or wells.columns)}."
        )
    return found[0]


def _rocks(recipe: Recipe) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Rock": name,
            "Share of layers": rock.share,
            "Thickness (m)": "{:.3g} to {:.3g}".format(*rock.thickness),
        }
        | {
            ("ln " * recipe.probes[curve].log + curve): f"{mean:.3g} ± {spread:.3g}"
            for curve, (mean, spread) in list(rock.properties.items())[:8]
        }
        for name, rock in recipe.rocks.items()
    )
