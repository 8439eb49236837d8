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
    names: dict[str, str] = {}
    rivals: list[str] = []
    for variable, header in aliases.items():
        variable, header = find_variable(variable, variables), find_variable(header, headers)
        ours, theirs, unit = analyte(variable), analyte(header), concentration_unit(header)
        if not (ours and theirs and ours.element == theirs.element):
            name = f"{ours.species} ({unit})" if ours and unit else variable
            names |= {header: name, header + CENSORED: name + CENSORED}
        others = [other for other in headers if other != header]
        rivals += [other for other in others if matching_headers(variable, [other])]
    rivals += [rival + CENSORED for rival in rivals]
    tables = {
        name: table.drop(columns=[r for r in rivals if r not in names], errors="ignore").rename(
            columns=names
        )
        for name, table in holes.tables.items()
    }
    return replace(holes, tables=tables)
