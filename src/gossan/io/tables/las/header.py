"""The sections of a LAS file, and the items of its header as they were written."""

import re
from dataclasses import dataclass

from lasio.reader import read_header_line

from gossan.columns.roles import length_unit
from gossan.columns.vocabulary import words
from gossan.errors import InputError

NULL = -999.25

NOT_STATED = (NULL, -999, -999.9, -999.99, -9999, -9999.25, -9999.99, -99999, 9999, 99999)
_NAMES = ("WELL", "UWI", "WN", "HOLE", "HOLEID", "HOLENUMBER", "HOLENAME", "BHID", "WELLNAME")
_NO_NAME = ("", "WELL", "UNIQUE WELL ID", "UNKNOWN", "NONE", "NULL")
_RANGE = ("STRT", "STOP", "STEP", "NULL")

# Version 3 names its sections in full, and has others for core, tops and tests.
_LOG_SECTIONS = {"log_parameter": "P", "log_definition": "C", "log_data": "A"}
_OTHER_SECTION = re.compile(r"\w+_(?:parameter|definition|data)\b")


@dataclass(frozen=True)
class Section:
    kind: str
    """V, W, P, C or A: version, well, parameters, curves or readings. Any other is not read."""

    title: str
    text: str
    first_line: int


@dataclass(frozen=True)
class Item:
    unit: str
    value: str
    description: str


@dataclass(frozen=True)
class Quantity:
    value: float
    unit: str


def split_sections(name: str, text: str) -> list[Section]:
    before, *parts = re.split(r"\n[ \t]*~(.*)", "\n" + text)
    if not parts:
        raise InputError(f"{name} cannot be read as LAS: it has no sections that begin with ~.")
    sections, line = [], before.count("\n") + 1
    for title, body in zip(parts[::2], parts[1::2], strict=True):
        full_name = _OTHER_SECTION.match(title.casefold())
        kind = _LOG_SECTIONS.get(full_name[0], "other") if full_name else title[:1].upper()
        sections.append(Section(kind.strip(), title, body[1:], line + 1))
        line += body.count("\n") + 1
    return sections


def las_length_unit(unit: str) -> str | None:
    if unit.upper() in ("F", "'"):
        return "ft"
    return length_unit(unit) if len(words(unit)) == 1 else None


class Header:
    """The items of the version, well and parameter sections. They are kept as text, because lasio
    would turn the well `007` into 7."""

    def __init__(self, sections: list[Section]) -> None:
        self._items: dict[str, Item] = {}
        for kind in "VWP":
            for section in sections:
                if section.kind == kind:
                    self._read(section)

    def _read(self, section: Section) -> None:
        for line in map(str.strip, section.text.split("\n")):
            if line.startswith("#") or not re.search("[.:]", line):
                continue
            parts = read_header_line(line, section_name="Parameter" if section.kind == "P" else "")
            mnemonic = re.sub(r"[\s_]", "", parts["name"].upper())
            value, description = parts["value"], parts["descr"]
            if section.kind == "W" and self._value_follows_colon(mnemonic, value, description):
                value, description = description, value
            if not self.text(mnemonic):
                self._items[mnemonic] = Item(parts["unit"].strip("[]()"), value, description)

    def _value_follows_colon(self, mnemonic: str, before: str, after: str) -> bool:
        """It does in version 1.2, though files often misstate their version."""
        if before in ("WELL", "UNIQUE WELL ID"):
            return True
        if mnemonic in _RANGE or not self.text("VERS").startswith("1"):
            return False
        only_before_has_digits = re.search(r"\d", before) and not re.search(r"\d", after)
        return not only_before_has_digits or mnemonic in _NAMES

    def item(self, *mnemonics: str) -> Item | None:
        """The first of these that has a value."""
        items = (self._items.get(mnemonic) for mnemonic in mnemonics)
        return next((item for item in items if item and item.value), None)

    def text(self, *mnemonics: str) -> str:
        item = self.item(*mnemonics)
        return item.value if item else ""

    def setting(self, mnemonic: str) -> str:
        """A word such as YES or COMMA. With no space before it, it stands where a unit would."""
        item = self._items.get(mnemonic)
        return (item.value or item.unit).upper() if item else ""

    def unit(self, mnemonic: str) -> str:
        return self._items[mnemonic].unit if mnemonic in self._items else ""

    @property
    def null(self) -> float:
        stated = _quantity(self.setting("NULL"), "", is_depth=True)
        return stated.value if stated else NULL

    @property
    def well(self) -> str | None:
        names = map(self.text, _NAMES)
        return next((name for name in names if name.upper() not in _NO_NAME), None)

    def quantity(self, *mnemonics: str) -> Quantity | None:
        """The first of these that holds a number other than a null."""
        for mnemonic in mnemonics:
            stated = _quantity(self.text(mnemonic), self.unit(mnemonic), mnemonic in _RANGE)
            if stated and stated.value not in (self.null, *NOT_STATED):
                return stated
        return None


def _quantity(text: str, unit: str, is_depth: bool = False) -> Quantity | None:
    """The unit may follow the number, as in `350.5 m`."""
    # Depths are written to the millimetre, but in a position `512,345` has thousands.
    is_grouped = not is_depth and re.match(r"-?[1-9]\d{0,2},\d{3}(?!\d)", text)
    has_thousands = "." in text or text.count(",") > 1 or is_grouped
    digits = text.replace(",", "" if has_thousands else ".")
    parts = re.fullmatch(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(\D*)", digits)
    if not parts or (parts[2] and not las_length_unit(parts[2])):
        return None
    return Quantity(float(parts[1]), parts[2] or unit)
