"""A metal equivalent: several grades as the one grade that would be worth as much."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from gossan.columns.assays import find_variable
from gossan.columns.chemistry import PPM_PER_UNIT
from gossan.columns.quantities import GRAMS_PER_WEIGHT, split_price
from gossan.errors import SettingsError
from gossan.models.grades.metals import Metal, metals_of

UNIT_ENDINGS = {"%": "_pct", "ppm": "_ppm", "ppb": "_ppb", "g/kg": "_g/kg", "oz/t": "_opt"}


@dataclass(frozen=True)
class Equivalent:
    """The sum of each grade times its factor, in the unit of the `main` metal."""

    main: Metal
    factors: dict[str, float]

    @property
    def metal(self) -> Metal:
        name = f"{self.main.name}Eq"
        return Metal(name + UNIT_ENDINGS.get(self.main.unit or "", ""), name, self.main.unit)

    @property
    def formula(self) -> str:
        terms = (
            header if factor == 1 else f"{factor:,.5g} × {header}"
            for header, factor in self.factors.items()
        )
        return f"{self.metal.header} = {' + '.join(terms)}"

    def grades(self, table: pd.DataFrame) -> pd.Series:
        """A missing grade adds nothing. A row with none has no equivalent."""
        terms = table[list(self.factors)].astype(float) * pd.Series(self.factors)
        return terms.sum(axis=1, min_count=1)


def read_equivalent(
    given: Mapping[str, float | str], recovery: Mapping[str, float], variables: Sequence[str]
) -> Equivalent | None:
    """From a factor for each metal, or from a price for each and any recoveries."""
    metals = dict(zip(variables, metals_of(variables), strict=True))
    terms = {
        header: split_price(str(term))
        for header, term in _by_header(given, variables, "--equivalent").items()
    }
    prices = {
        header: price / GRAMS_PER_WEIGHT[weight]
        for header, (price, weight) in terms.items()
        if weight
    }
    if recovery and not prices:
        raise SettingsError("--recovery needs prices, as in --equivalent Cu=9500/t,Au=2400/oz.")
    if not terms:
        return None
    if not prices:
        equivalent = _from_factors({header: term[0] for header, term in terms.items()}, metals)
    elif len(prices) == len(terms):
        equivalent = _from_prices(prices, _by_header(recovery, variables, "--recovery"), metals)
    else:
        raise SettingsError(
            "--equivalent mixes prices and factors. Give every price its weight, as in 9500/t."
        )
    if len(equivalent.factors) < 2:
        raise SettingsError("--equivalent needs two or more metals.")
    if equivalent.metal.header in variables:
        raise SettingsError(
            f"{equivalent.metal.header} is one of --variables, so --equivalent cannot make it too."
        )
    return equivalent


def _by_header[Value](
    given: Mapping[str, Value], variables: Sequence[str], option: str
) -> dict[str, Value]:
    try:
        return {find_variable(name, variables): value for name, value in given.items()}
    except SettingsError as error:
        raise SettingsError(f"{option} can name only metals in --variables. {error}") from None


def _from_factors(factors: dict[str, float], metals: Mapping[str, Metal]) -> Equivalent:
    """The main metal is the first whose factor is 1, or else the first variable."""
    main = next((header for header in factors if factors[header] == 1), next(iter(metals)))
    if factors.get(main, 1) > 1:
        raise SettingsError(
            "No factor of --equivalent is 1, so they look like prices. Give each its weight, as in "
            "9500/t or 2400/oz."
        )
    return Equivalent(metals[main], {main: 1.0} | factors)


def _from_prices(
    per_gram: Mapping[str, float], recovery: Mapping[str, float], metals: Mapping[str, Metal]
) -> Equivalent:
    """Each factor is what a unit of that grade earns, over what one of the first metal's does."""
    if recovery and recovery.keys() != per_gram.keys():
        raise SettingsError(f"Give --recovery for just these metals: {', '.join(per_gram)}.")
    if recovery and min(recovery.values()) <= 1:
        raise SettingsError("--recovery is in per cent. Write 90, and not 0.9.")
    earnings = {}
    for header, price in per_gram.items():
        unit = metals[header].unit
        if unit is None:
            raise SettingsError(
                f"The header {header} states no unit, so its price cannot be used. Put the unit "
                f"in the header, as in {header}_ppm, or give --equivalent as factors."
            )
        earnings[header] = PPM_PER_UNIT[unit] * price * recovery.get(header, 100)
    main = next(iter(earnings))
    return Equivalent(metals[main], {name: earnings[name] / earnings[main] for name in earnings})
