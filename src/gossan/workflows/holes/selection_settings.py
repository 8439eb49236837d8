"""Settings that pick part of the data, and add columns to it."""

import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import BeforeValidator, Field

from gossan.errors import SettingsError
from gossan.workflows.settings import Settings, Shown

_FORMULA = re.compile(r"([^=<>!]+)=(?!=)(.+)", re.DOTALL)


@dataclass(frozen=True)
class Repeatable:
    """Marks an option whose values add up when the command line has it more than once."""


def _hole_names(value: object) -> object:
    if not isinstance(value, str | int | list):
        return value
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return [name.strip() for name in text.split(",") if name.strip()]


def _one_condition(value: object) -> object:
    """Several conditions must all hold. A table gives the words for each column."""
    if isinstance(value, dict):
        value = [f"{column}={words}" for column, words in value.items()]
    if isinstance(value, list):
        # Expressions need numpy and pandas, which the command's help does not wait for.
        from gossan.columns.expressions.conditions import all_of

        value = all_of([str(text) for text in value])
    return value.strip() or None if isinstance(value, str) else value


def _formulas(value: object) -> object:
    if not isinstance(value, str | list):
        return value
    formulas = {}
    for text in [value] if isinstance(value, str) else value:
        for item in _outside_brackets(str(text)):
            if not (formula := _FORMULA.fullmatch(item)):
                raise ValueError(f"'{item}' is not of the form NAME=FORMULA")
            name = formula[1].strip().strip("`")
            if name in formulas:
                raise ValueError(f"{name} is given twice")
            formulas[name] = formula[2].strip()
    return formulas


def _outside_brackets(text: str) -> list[str]:
    """The parts between those commas that are in no brackets or quotes."""
    parts, depth = [""], 0
    for token in re.findall(r"""'[^']*'|"[^"]*"|`[^`]*`|.""", text, re.DOTALL):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if token == "," and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts if part.strip()]


class WhereSettings(Settings):
    where: Annotated[
        str | None, BeforeValidator(_one_condition), Repeatable(), Shown("CONDITION")
    ] = None
    """Keep only the core, or for a map the occurrences, where this is true. Write COLUMN=WORD,WORD
    or an expression such as "type == 'DD' and z > 200"."""


class SelectionSettings(WhereSettings):
    exclude_holes: Annotated[
        list[str], BeforeValidator(_hole_names), Repeatable(), Shown("HOLE,HOLE")
    ] = Field(default_factory=list)
    """Drill holes to leave out. In a name, * stands for anything."""

    calculate: Annotated[dict[str, str], BeforeValidator(_formulas), Shown("NAME=FORMULA")] = Field(
        default_factory=dict
    )
    """Columns to add to drill holes, such as "ZnEq=Zn+0.8*Pb". They can be variables."""

    def refuse_unless_for(self, data_type: str) -> None:
        """Stop at an option that would do nothing to "holes", "wells" or a "survey"."""
        taken = {"holes": SelectionSettings, "survey": WhereSettings}.get(data_type, Settings)
        for name in SelectionSettings.model_fields:
            if name not in taken.model_fields and getattr(self, name):
                raise SettingsError(f"--{name.replace('_', '-')} needs a model of drill holes.")
