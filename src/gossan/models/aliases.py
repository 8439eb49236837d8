"""Columns that the user says are a model's variables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gossan.columns.assays import CENSORED, find_variable, matching_headers
from gossan.columns.chemistry import analyte, concentration_unit
from gossan.spatial.holes.database import Holes


def aliased(holes: Holes, variables: Sequence[str], aliases: Mapping[str, str]) -> Holes:
    """The holes with each aliased column as the only match for its variable.

    A column keeps the unit and the chemical form that its own header states.
    """
    headers = holes.variables
    new_names: dict[str, str] = {}
    competing: list[str] = []
    for variable, header in aliases.items():
        variable, header = find_variable(variable, variables), find_variable(header, headers)
        model_analyte, data_analyte, unit = (
            analyte(variable),
            analyte(header),
            concentration_unit(header),
        )
        if not (model_analyte and data_analyte and model_analyte.element == data_analyte.element):
            name = f"{model_analyte.species} ({unit})" if model_analyte and unit else variable
            new_names |= {header: name, header + CENSORED: name + CENSORED}
        others = [other for other in headers if other != header]
        competing += [other for other in others if matching_headers(variable, [other])]
    competing += [column + CENSORED for column in competing]
    tables = {
        name: table.drop(
            columns=[column for column in competing if column not in new_names], errors="ignore"
        ).rename(columns=new_names)
        for name, table in holes.tables.items()
    }
    return replace(holes, tables=tables)
