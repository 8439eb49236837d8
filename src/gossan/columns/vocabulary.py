"""Headers as plain words, and the table of those that are known."""

import re
import tomllib
import unicodedata
from importlib.resources import files

KNOWN = tomllib.loads(files(__package__).joinpath("headers.toml").read_text(encoding="utf-8"))

# A Russian keyboard gives `Сu` and `Х` with Cyrillic letters that look Latin.
_LATIN = str.maketrans("авекмнорстух", "abekmhopctyx")


def folded(text: str) -> str:
    """Without case or accents, and with plain letters and digits."""
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFC", text).replace("й", "\0"))
    plain = "".join(part for part in parts.casefold() if not unicodedata.combining(part))
    return re.sub(r"[^\W_]+", _in_one_alphabet, plain.replace("\0", "й"))


def words(header: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(header))


def spaced_words(header: str) -> list[str]:
    """The same, with `ResultValue` as two words. `SiO2` and `AuFA` stay whole."""
    return words(re.sub(r"(?<=[a-zA-Z][a-z])(?=[A-Z][a-z]{2})", " ", header))


def _in_one_alphabet(word: re.Match[str]) -> str:
    latin = word[0].translate(_LATIN)
    mixed = word[0] in ("х", "у") or re.search("[a-z]", word[0])
    return latin if mixed and latin.isascii() else word[0]
