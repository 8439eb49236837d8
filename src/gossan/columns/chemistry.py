"""Elements and oxides, and what a header such as `Au [ppb]` or `Si02` says of them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from gossan.columns.vocabulary import KNOWN, folded

# Only elements that laboratories report, so that `No`, `At` and `Am` stay ordinary words.
ELEMENTS = {
    "Ag": "silver", "Al": "aluminium", "As": "arsenic", "Au": "gold", "B": "boron", "Ba": "barium",
    "Be": "beryllium", "Bi": "bismuth", "Br": "bromine", "C": "carbon", "Ca": "calcium",
    "Cd": "cadmium", "Ce": "cerium", "Cl": "chlorine", "Co": "cobalt", "Cr": "chromium",
    "Cs": "caesium", "Cu": "copper", "Dy": "dysprosium", "Er": "erbium", "Eu": "europium",
    "F": "fluorine", "Fe": "iron", "Ga": "gallium", "Gd": "gadolinium", "Ge": "germanium",
    "Hf": "hafnium", "Hg": "mercury", "Ho": "holmium", "I": "iodine", "In": "indium",
    "Ir": "iridium",
    "K": "potassium", "La": "lanthanum", "Li": "lithium", "Lu": "lutetium", "Mg": "magnesium",
    "Mn": "manganese", "Mo": "molybdenum", "Na": "sodium", "Nb": "niobium", "Nd": "neodymium",
    "Ni": "nickel", "Os": "osmium", "P": "phosphorus", "Pb": "lead", "Pd": "palladium",
    "Pr": "praseodymium", "Pt": "platinum", "Rb": "rubidium", "Re": "rhenium", "Rh": "rhodium",
    "Ru": "ruthenium", "S": "sulphur", "Sb": "antimony", "Sc": "scandium", "Se": "selenium",
    "Si": "silicon", "Sm": "samarium", "Sn": "tin", "Sr": "strontium", "Ta": "tantalum",
    "Tb": "terbium", "Te": "tellurium", "Th": "thorium", "Ti": "titanium", "Tl": "thallium",
    "Tm": "thulium", "U": "uranium", "V": "vanadium", "W": "tungsten", "Y": "yttrium",
    "Yb": "ytterbium", "Zn": "zinc", "Zr": "zirconium",
}  # fmt: skip

OXIDES = (
    "SiO2", "TiO2", "Al2O3", "Fe2O3", "FeO", "Fe3O4", "MnO", "MnO2", "Mn3O4", "MgO", "CaO", "Na2O",
    "K2O", "P2O5", "Cr2O3", "V2O5", "NiO", "CoO", "CuO", "ZnO", "PbO", "BaO", "SrO", "Li2O", "Rb2O",
    "Cs2O", "BeO", "B2O3", "SO3", "CO2", "ZrO2", "HfO2", "Nb2O5", "Ta2O5", "SnO2", "WO3", "U3O8",
    "ThO2", "Sc2O3", "Y2O3", "La2O3", "CeO2", "Ce2O3", "Pr2O3", "Pr6O11", "Nd2O3", "Sm2O3", "Eu2O3",
    "Gd2O3", "Tb4O7", "Dy2O3", "Ho2O3", "Er2O3", "Tm2O3", "Yb2O3", "Lu2O3",
)  # fmt: skip

# Of the elements in those oxides.
ATOMIC_WEIGHTS = {
    "O": 15.999, "Al": 26.982, "B": 10.81, "Ba": 137.33, "Be": 9.0122, "C": 12.011, "Ca": 40.078,
    "Ce": 140.12, "Co": 58.933, "Cr": 51.996, "Cs": 132.91, "Cu": 63.546, "Dy": 162.50,
    "Er": 167.26, "Eu": 151.96, "Fe": 55.845, "Gd": 157.25, "Hf": 178.49, "Ho": 164.93, "K": 39.098,
    "La": 138.91, "Li": 6.94, "Lu": 174.97, "Mg": 24.305, "Mn": 54.938, "Na": 22.990, "Nb": 92.906,
    "Nd": 144.24, "Ni": 58.693, "P": 30.974, "Pb": 207.2, "Pr": 140.91, "Rb": 85.468, "S": 32.06,
    "Sc": 44.956, "Si": 28.085, "Sm": 150.36, "Sn": 118.71, "Sr": 87.62, "Ta": 180.95, "Tb": 158.93,
    "Th": 232.04, "Ti": 47.867, "Tm": 168.93, "U": 238.03, "V": 50.942, "W": 183.84, "Y": 88.906,
    "Yb": 173.05, "Zn": 65.38, "Zr": 91.224,
}  # fmt: skip

PPM_PER_UNIT = {"%": 1e4, "ppm": 1.0, "ppb": 1e-3, "g/kg": 1e3, "oz/t": 34.285714}

_UNIT_SPELLINGS = {
    "%": r"wt\.? ?%|%|(?:wt)?pct|percent|perc|per|pc",
    "ppm": r"ppm|g[/_ ]?t|gpt|mg[/_ ]?kg|[uµμ]g[/_ ]g|г[/_ ]т|мг/кг",
    "ppb": r"ppb|[uµμ]g[/_ ]?kg|ng[/_ ]g|mg/t",
    "g/kg": r"g/kg",
    "oz/t": r"oz[/_ ]?(?:ton|st|t)|opt",
}
_ANY_UNIT = "|".join(_UNIT_SPELLINGS.values())

# Beside an element, these words mark something worked out from its assay, or said about it.
_NOT_AN_ASSAY = frozenset({
    "eq", "equiv", "equivalent", "ratio", "rec", "recovery", "cut", "cap", "capped", "topcut",
    "length", "len", "flag", "method", "code", "id", "no", "censored", "limit", "dl", "lod", "err",
    "error", "sd", "log", "ln", "est", "calc", "number", "index", "type", "coord", "collar", "utm",
    "local", "wave", "m", "ft", "mid", "from", "to", "date", "depth", "value", "accum",
    "weight", "mass", "domain", "zone", "vg", "visual", "vis", "batch", "unit", "units", "uom",
    "qual", "qualifier", "lor", "mdl", "ldl", "udl",
})  # fmt: skip

# CuT, CuS, AuFA and Au1. Other elements would make words, such as Alt and Lat.
_RUN_ON = re.compile(r"^(cu|au|ag|zn|pb|ni)(t|tot|s|sol|cn|ox|fa|aa|\d)(?![^\W_])")

_ISOTOPE = re.compile(r"(?<![a-z])d\d\d|δ|delta|‰|permil|isotop|epsilon")

# Beside an element, these words mark a part of it, such as acid-soluble copper.
_PARTIAL = frozenset({
    "sol", "soluble", "acid", "cn", "cyanide", "leach", "ox", "oxide", "sulph", "sulf", "sulphide",
    "sulfide", "res", "residual", "org", "organic", "react", "reactive", "avail", "mag", "conc",
    "dtr", "tail", "tails", "coarse", "fine", "fines", "plus", "minus", "lump", "xrf", "pxrf", "ss",
    "niton", "sec", "seq", "partial",
})  # fmt: skip

_SPECIES = (
    {symbol.casefold(): symbol for symbol in ELEMENTS}
    | {name: symbol for symbol, name in ELEMENTS.items()}
    | {name: symbol for symbol, names in KNOWN["elements"].items() for name in names.split()}
    | {"aluminum": "Al", "sulfur": "S", "cesium": "Cs", "silica": "SiO2", "alumina": "Al2O3"}
    | {oxide.casefold(): oxide for oxide in OXIDES}
    | {oxide.replace("O", "0").casefold(): oxide for oxide in OXIDES if oxide[-1].isdigit()}
    | {oxide.replace("O", "0").casefold(): oxide for oxide in ("Na2O", "K2O", "MgO", "CaO", "MnO")}
    | {"fe2o3t": "Fe2O3", "tfe2o3": "Fe2O3", "feot": "FeO", "fet": "Fe", "tfe": "Fe", "tcu": "Cu"}
)


@dataclass(frozen=True)
class Analyte:
    """What was assayed (`TiO2`), its element (`Ti`), and the unit, if the header gives one."""

    species: str
    element: str
    unit: str | None

    @property
    def element_share(self) -> float:
        """The element's share of the species, by weight."""
        if self.species == self.element:
            return 1.0
        atoms = re.findall(r"([A-Z][a-z]?)(\d*)", self.species)
        weights = [ATOMIC_WEIGHTS[symbol] * int(count or 1) for symbol, count in atoms]
        return weights[0] / sum(weights)


@lru_cache(4096)
def concentration_unit(header: str) -> str | None:
    """The unit that a header states: `%`, `ppm`, `ppb` or `oz/t`."""
    return _split_unit(header)[1]


@lru_cache(4096)
def analyte(header: str) -> Analyte | None:
    """Read a header as an assay, or return None when it is something else."""
    text, unit = _split_unit(header)
    words = re.findall(r"[^\W_]+", text)
    # `Or` is gold only as the first word.
    found = [_SPECIES[w] for at, w in enumerate(words) if w in _SPECIES and not (at and w == "or")]
    # `I` is more often a numeral or a block's index, so it needs a unit and no other species.
    if "i" in words and (unit is None or len(found) > 1):
        found = [species for species in found if species != "I"]
        words = ["numeral" if word == "i" else word for word in words]
    if not found or "/" in text or _NOT_AN_ASSAY.intersection(words) or _ISOTOPE.search(text):
        return None
    # Two species make a ratio or a sum. A species after another word needs a unit to vouch for it.
    if len(set(found)) > 1 or (words[0] not in _SPECIES and unit is None):
        return None
    if "wt" in words and unit is None:
        return None
    element = re.findall("[A-Z][a-z]?", found[0])[0]
    return Analyte(found[0], element, unit)


def conversion(source: str, target: str) -> float | None:
    """The factor from one assay's unit and chemical form to another's; None if a unit is unknown.

    An oxide with no unit is in per cent, as laboratories report them.
    """
    old, new = analyte(source), analyte(target)
    if old is None or new is None:
        return None
    units = [assay.unit or ("%" if assay.species != assay.element else "") for assay in (old, new)]
    if not all(units):
        return None
    return PPM_PER_UNIT[units[0]] / PPM_PER_UNIT[units[1]] * (old.element_share / new.element_share)


def qualifiers(header: str) -> tuple[str, ...]:
    """What an assay's header says beyond its species and unit, such as the method."""
    return tuple(w for w in re.findall(r"[^\W_]+", _split_unit(header)[0]) if w not in _SPECIES)


def is_partial(header: str) -> bool:
    """Whether a column cannot stand in for the total: a leach, a fraction or a field reading."""
    return bool(_PARTIAL.intersection(qualifiers(header)))


def _split_unit(header: str) -> tuple[str, str | None]:
    text = re.sub(r"^(?:ley|teor|teneur|grade)[ _]+(?:de |en )?", "", folded(header).strip())
    text = _RUN_ON.sub(lambda said: f"{said[1]} {'sol' if said[2] == 's' else said[2]}", text)
    match = re.search(rf"(?:(?<![^\W_])(?:{_ANY_UNIT})(?![^\W_])|%)", text)
    if match is None:
        joined = re.fullmatch(rf"(\w+?)({_ANY_UNIT})", text)
        if joined is None or joined[1] not in _SPECIES or text in _SPECIES:
            return text, None
        rest, spelling = joined[1], joined[2]
    else:
        rest, spelling = f"{text[: match.start()]} {text[match.end() :]}", match[0]
    return rest, next(u for u, form in _UNIT_SPELLINGS.items() if re.fullmatch(form, spelling))
