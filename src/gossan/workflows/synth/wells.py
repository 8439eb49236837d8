"""gossan synth wells: boreholes from a recipe, or from one fitted to real wells."""

from pathlib import Path

import pandas as pd

from gossan.columns.curves import names_interpretation
from gossan.errors import SettingsError
from gossan.io.wells.recipe_file import read_recipe, write_recipe
from gossan.spatial.wells.database import Wells
from gossan.synthetic.boreholes import SANDS_AND_CLAYS, Recipe, synthetic_wells
from gossan.synthetic.twins import RecipeFit
from gossan.views.palette import class_colours
from gossan.views.report.page import Section, Table
from gossan.workflows.inputs import describe_other_inputs
from gossan.workflows.outcome import Outcome, title_for
from gossan.workflows.synth.logs import CURVES_SHOWN, count_logs, plot_logs, write_logs
from gossan.workflows.wells.reading import describe_wells, load_wells
from gossan.workflows.wells.settings import BoreholeSettings


def run(settings: BoreholeSettings, folder: Path) -> Outcome:
    copies_layers = settings.beds == "copied"
    if settings.like and settings.parameters:
        raise SettingsError("Give either --like or --parameters.")
    if copies_layers and not settings.like:
        raise SettingsError("--beds copied needs --like, for the wells to copy.")

    likeness = None
    if settings.like:
        wells = load_wells(settings.like, settings, settings.target)
        inputs = Outcome(title_for("Synthetic boreholes", settings.like))
        inputs += describe_wells(wells, settings)
        likeness = RecipeFit.of(wells, settings.target or _label_column(wells), settings.variables)
        recipe = likeness.recipe
    elif settings.parameters:
        recipe = read_recipe(settings.parameters, Recipe)
        inputs = describe_other_inputs([settings.parameters])
    else:
        recipe, inputs = SANDS_AND_CLAYS, Outcome()

    if likeness and copies_layers:
        logs = likeness.twins(settings.seed)
    else:
        logs = synthetic_wells(settings.well_count, settings.length, recipe, settings.seed)

    write_recipe(recipe, folder / "recipe.toml")
    return (
        write_logs(logs, ["lithology"], folder)
        + count_logs(logs)
        + inputs
        + Outcome("Synthetic boreholes")
        + _describe_recipe(recipe)
        + plot_logs(logs, {"lithology": list(recipe.rocks)})
    )


def _label_column(wells: Wells) -> str:
    candidates = [name for name in wells.columns if names_interpretation(name)]
    if len(candidates) != 1:
        raise SettingsError(
            f"Name the labels with --target. Found: {', '.join(candidates or wells.columns)}."
        )
    return candidates[0]


def _describe_recipe(recipe: Recipe) -> Outcome:
    rows = []
    for name, rock in recipe.rocks.items():
        row = {
            "Rock": name,
            "Share of layers": rock.share,
            "Thickness (m)": "{:.3g} to {:.3g}".format(*rock.thickness),
        }
        for curve, (mean, spread) in list(rock.properties.items())[:CURVES_SHOWN]:
            heading = f"ln {curve}" if recipe.probes[curve].log else curve
            row[heading] = f"{mean:.3g} ± {spread:.3g}"
        rows.append(row)
    guide = (
        "Each property is a mean ± a standard deviation, drawn afresh at every step and then "
        "averaged by the probe."
    )
    table = Table(pd.DataFrame(rows), class_colours(list(recipe.rocks)))
    return Outcome(
        notes=["The rock is in the column lithology, and recipe.toml has the parameters."],
        sections=[Section("Rocks", [guide, table])],
    )
