"""Columns that are calculated from others, such as a metal equivalent."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.columns.assays import CENSORED
from gossan.columns.expressions.expression import Expression
from gossan.columns.expressions.operations import Value, is_text
from gossan.errors import SettingsError
from gossan.findings import Findings
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.holes.intervals import cut_at_every_edge
from gossan.spatial.holes.named_columns import NamedColumn, available_columns, columns_of

MOST_FORMULAS = 50


def with_calculated(holes: Holes, formulas: Mapping[str, str]) -> Holes:
    """The holes with a column for each formula. A formula may use those before it."""
    if len(formulas) > MOST_FORMULAS:
        raise SettingsError(f"At most {MOST_FORMULAS} columns can be calculated.")
    for name, formula in formulas.items():
        if not name.strip() or name.endswith(CENSORED) or _has_column(holes, name):
            raise SettingsError(f"The name '{name}' is taken. Give the calculated column another.")
        holes = _with_column(holes, name, Expression.parse(formula))
    return holes


def with_calculated_like(
    holes: Holes, fitted: Mapping[str, Any], given: Mapping[str, str] | None = None
) -> Holes:
    """With the columns of a model's fit, whose settings are `fitted`, and then those `given`.

    The model may not need all of its own, so one that cannot be calculated is only a warning.
    """
    earlier, given = fitted.get("calculate", {}), dict(given or {})
    for name, formula in earlier.items():
        if name in given:
            holes = with_calculated(holes, {name: given.pop(name)})
        elif not _has_column(holes, name):
            try:
                holes = with_calculated(holes, {name: formula})
            except SettingsError as error:
                reason = f"The model's {name} could not be calculated. {error}"
                holes = _with_finding(holes, reason, is_doubt=True)
    return with_calculated(holes, given)


def _has_column(holes: Holes, name: str) -> bool:
    return name.casefold() in map(str.casefold, available_columns(holes))


def _with_column(holes: Holes, name: str, formula: Expression) -> Holes:
    columns = columns_of(formula, holes)
    home, table = _home(holes, name, columns)
    inputs = {key: column.on(table, holes) for key, column in columns.items()}
    values = formula.evaluate(inputs, len(table))
    added = pd.DataFrame({name: values}, table.index)
    no_result = holes.no_result
    if is_text(values):
        added = added.astype("str").mask(added == "")
    else:
        censored = {key: column.censored(table, holes) for key, column in columns.items()}
        if (flags := _flags(formula, inputs, censored, values)).count():
            added[name + CENSORED] = flags.array
        unknown = _of_unknown_value(holes, table, columns, inputs, values)
        no_result = pd.concat([no_result, unknown.assign(variable=name)], ignore_index=True)

    # With whole headers, the formula keeps its meaning on data in other units.
    written = formula.written_with({k: c.header for k, c in columns.items() if c.factor == 1})
    known = added[name].count()
    reason = f"{name} = {written}, in {known:,} of {len(table):,} intervals."
    return replace(
        _with_finding(holes, reason, is_doubt=not known),
        tables={**holes.tables, home: pd.concat([table, added], axis=1)},
        no_result=no_result,
        calculated={**holes.calculated, name: written},
    )


def _home(holes: Holes, name: str, columns: Mapping[str, NamedColumn]) -> tuple[str, pd.DataFrame]:
    """The table for the new column, and its name: that of the measurements which it uses.

    Measurements from several tables make a new one, cut at every edge so that none is averaged.
    """
    in_tables = [column for column in columns.values() if column.varies_by == "row"]
    measured = [column.table for column in in_tables if column.header in holes.variables]
    if len(set(measured)) > 1:
        tables = [holes.tables[table][INTERVAL] for table in dict.fromkeys(measured)]
        return f"calculated {name}", cut_at_every_edge(tables)
    if not in_tables:
        return next(iter(holes.tables), ""), holes.assays
    home = measured[0] if measured else in_tables[0].table
    return home, holes.tables[home]


def _flags(
    formula: Expression,
    inputs: Mapping[str, Value],
    censored: Mapping[str, tuple[np.ndarray, np.ndarray]],
    values: Floats,
) -> pd.Series:
    """`>12.5` where a result above range makes the value a lower bound, and `<0.018` where the
    value comes wholly from results below detection. The inputs are moved to see which is so."""

    def moved(below_by: float, above_by: float) -> Floats:
        scaled = dict(inputs)
        for key, (below, above) in censored.items():
            if below.any() or above.any():
                scaled[key] = inputs[key] * np.select([below, above], [below_by, above_by], 1)
        return formula.evaluate(scaled, len(values))

    # A result below detection stands as half of its limit.
    limits = moved(2, 1)
    is_below = (values > 0) & (moved(0, 1) == 0) & np.isclose(limits, 2 * values, atol=0)
    is_above = moved(1, 2) > values
    flags = pd.Series(np.nan, range(len(values)), dtype="str")
    flags[is_below] = [f"<{limit:.12g}" for limit in limits[is_below]]
    flags[is_above] = [f">{value:.12g}" for value in values[is_above]]
    return flags


def _of_unknown_value(
    holes: Holes,
    table: pd.DataFrame,
    columns: Mapping[str, NamedColumn],
    inputs: Mapping[str, Value],
    values: Floats,
) -> pd.DataFrame:
    """hole, from, to of core that was sampled for the formula and has no value: never barren."""
    measured = {key: c.header for key, c in columns.items() if c.header in holes.variables}
    was_sampled = np.zeros(len(table), bool)
    for key in measured:
        was_sampled |= pd.notna(inputs[key])
    awaited = holes.no_result[holes.no_result["variable"].isin(measured.values())]
    return pd.concat([table.loc[was_sampled & np.isnan(values), INTERVAL], awaited[INTERVAL]])


def _with_finding(holes: Holes, reason: str, is_doubt: bool) -> Holes:
    findings = Findings()
    findings.extend(holes.findings)
    findings.add("calculated", reason, "kept", "warning" if is_doubt else "note")
    return replace(holes, findings=findings)
