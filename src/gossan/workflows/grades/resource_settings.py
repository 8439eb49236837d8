"""Settings that say which blocks are counted: cut-offs, and a metal equivalent."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from gossan.columns.quantities import split_grade, split_price
from gossan.workflows.settings import CommaList, Pairs, Settings, Shown


def _grade(value: object) -> object:
    """A bare grade becomes a number, and one with a unit stays as it was written."""
    number, unit = split_grade(str(value))
    return str(value) if unit else number


def _factor_or_price(value: object) -> object:
    number, weight = split_price(str(value))
    return value if weight else number


def _per_cent(value: object) -> object:
    return value.strip().removesuffix("%") if isinstance(value, str) else value


Grade = Annotated[float | str, BeforeValidator(_grade)]
FactorOrPrice = Annotated[float | str, BeforeValidator(_factor_or_price)]
PerCent = Annotated[float, Field(gt=0, le=100), BeforeValidator(_per_cent)]


class CutoffSettings(Settings):
    cutoff: Annotated[list[Grade] | None, CommaList, Shown("GRADES")] = None
    """A cut-off for each variable in turn, in its column's unit or with one, as in 0.5%,1g/t. By
    default, one that a tenth of the blocks pass."""


class ResourceSettings(CutoffSettings):
    cutoffs: Annotated[
        Annotated[list[Grade], Field(max_length=50)] | None, CommaList, Shown("GRADES")
    ] = None
    """The cut-offs of the resource table, on the first variable or the equivalent. By default, a
    few round ones about the main cut-off."""

    equivalent: Annotated[dict[str, FactorOrPrice], Pairs, Shown("Cu=9500/t,Au=2400/oz")] = Field(
        default_factory=dict
    )
    """Cut the resource table on a metal equivalent. Give prices per t, kg, lb, oz or g, with the
    main metal first, or factors, as in Cu=1,Au=0.8."""

    recovery: Annotated[dict[str, PerCent], Pairs, Shown("Cu=90,Au=70")] = Field(
        default_factory=dict
    )
    """The recovery of each metal that has a price, in per cent. By default they are equal."""
