"""Which log curve a mnemonic names, and what its unit is worth."""

import re
from dataclasses import dataclass

from gossan.columns.roles import key, names_rock

# Each quantity's units, in its first. Gamma tools' units have no fixed ratio, so each stands alone.
_UNITS: dict[str, dict[str, tuple[float, str]]] = {
    "ohm.m": {"ohm.m": (1, "ohmm ohmmetre ohmmeter ohms ohm омм ом ωm ohmm2m")},
    "mV": {"mV": (1, "mv мв millivolts"), "V": (1000, "v в volts")},
    "API": {"API": (1, "api gapi apiu apigr")},
    "µR/h": {"µR/h": (1, "urh μrh urhr μrhr mkrh mcrh мкрч мкрчас"), "mR/h": (1000, "mrh мрч")},
    "cps": {"cps": (1, "cps импс импсек"), "cpm": (1 / 60, "cpm импмин")},
    "g/cm3": {"g/cm3": (1, "gcm3 gcc gc3 gmcc гсм3 tm3"), "kg/m3": (1e-3, "kgm3 km3 кгм3")},
    "µs/ft": {
        "µs/ft": (1, "usft usf μsft usecft"),
        "µs/m": (0.3048, "usm μsm usecm мксм"),
    },
    "v/v": {"v/v": (1, "vv m3m3 frac dec decp ft3ft3 cfcf"), "%": (0.01, "% pu pct percent")},
    "in": {"in": (1, "in inch inches"), "mm": (1 / 25.4, "mm мм"), "cm": (1 / 2.54, "cm см")},
}
_SPELT = {
    spelling: (name, quantity, worth)
    for quantity, units in _UNITS.items()
    for name, (worth, spellings) in units.items()
    for spelling in spellings.split()
}
_WORTH = {name: (quantity, worth) for name, quantity, worth in _SPELT.values()}


@dataclass(frozen=True)
class Family:
    """One measurement. `telling` has the units that a well's median alone gives away."""

    spellings: str
    logarithmic: bool = False
    telling: tuple[tuple[str, float, float], ...] = ()


# The earlier spelling wins. Russian ones are also typed with Latin look-alikes.
FAMILIES = {
    "resistivity": Family(
        "rdep rt ar ks кс kc kс кc rd ild lld rild rlld resd at90 res resistivity rk рк бк bk", True
    ),
    "medium resistivity": Family("rmed ilm rilm resm at30", True),
    "shallow resistivity": Family("rsha lls rlls sfl sflu ress at10", True),
    "flushed-zone resistivity": Family("rxo msfl rxoz", True),
    "microresistivity": Family("rmic mll", True),
    "SP": Family("sp ps пс пc selfpotential spontaneouspotential"),
    "gamma": Family("gr gk гк гk gamma gammaray naturalgamma gam ngam grc gredtc гамма"),
    "density": Family(
        "rhob rhoz den dens zden density ггкп", telling=(("g/cm3", 1, 6), ("kg/m3", 1000, 6000))
    ),
    "neutron": Family("nphi tnph npor neu cnl", telling=(("v/v", 0, 1), ("%", 2, 100))),
    "sonic": Family("dtc dt dtco ac sonic ак"),
    "shear sonic": Family("dts dtsm"),
    "photoelectric": Family("pef pe pefz"),
    "caliper": Family("cali cal caliper hcal ds дс кав", telling=(("in", 2, 36), ("mm", 50, 1000))),
}
_FAMILY = {word: name for name, family in FAMILIES.items() for word in family.spellings.split()}

_STRATIGRAPHY = re.compile(r"^(?:group|gp|fm|member|rp)$|formation|horizon|strat|горизонт|свита")
_INTERPRETED = re.compile(
    r"^lit\d*$|lith|lito|facies|geochem|redox|oxid|roz|zpo|зпо|окисл|геохим|^kf$|^кф$|^kpp|^кпп|^крр|^p_"
)


def _plain(unit: str) -> str:
    return re.sub(r"[^\w%]|_", "", unit.casefold().replace("³", "3"))


def unit_named(text: str) -> str | None:
    """The usual spelling of a unit that is known."""
    return _SPELT.get(_plain(text), (None,))[0]


def unit_factor(unit: str, wanted: str) -> float | None:
    """What turns `unit` into `wanted`; None where nothing does."""
    (quantity, worth), (wanted_quantity, wanted_worth) = (
        _WORTH.get(name, (_plain(name), 1)) for name in (unit, wanted)
    )
    return worth / wanted_worth if quantity == wanted_quantity else None


def split_unit(header: str) -> tuple[str, str | None]:
    """`GR (API)`, `GR, API` and `GR_API` are the curve `GR` in API.

    Only in square brackets can a unit be one that is not known.
    """
    if bracketed := re.fullmatch(r"(.+) \[([^[]*)\]", header):
        return bracketed[1], unit_named(bracketed[2]) or bracketed[2] or None
    for mark in re.finditer(r"[\s_,(\[]+", header):
        if mark.start() and (unit := unit_named(header[mark.end() :])):
            name = header[: mark.start()]
            # `Cu_pct` and `depth_in` are names in their own right.
            if family_of(name) or mark[0] != "_":
                return name, unit
    return header, None


def family_of(name: str) -> str | None:
    return _FAMILY.get(key(name))


def preference(name: str) -> int:
    """Lower for the curve that best stands for its family."""
    return list(_FAMILY).index(key(name))


def names_stratigraphy(header: str) -> bool:
    return bool(_STRATIGRAPHY.search(key(header))) and not names_interpretation(header)


def names_interpretation(header: str) -> bool:
    """Whether a column is somebody's reading of the rock, and not a measurement."""
    return names_rock(header) or bool(_INTERPRETED.search(key(header)))
