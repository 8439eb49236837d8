"""One registered version, as a listing knows it."""

from dataclasses import dataclass
from datetime import datetime

from gossan.registry.names import CHAMPION, Reference


@dataclass(frozen=True, repr=False)
class Version:
    """`seal` is the checksum of the version's list of checksums."""

    name: str
    number: int
    kind: str
    aliases: tuple[str, ...]
    registered: datetime
    holes: int
    metrics: dict[str, float]
    run_id: str
    seal: str

    def as_meant_by(self, text: object) -> str:
        """The version, with how a name or alias led to it, as in "rocks/2 (the champion)"."""
        reference = Reference.parse(text)
        if reference.version is not None:
            return str(self)
        alias = reference.alias or (CHAMPION if CHAMPION in self.aliases else None)
        return f"{self} (the {alias or 'newest; there is no champion'})"

    def __repr__(self) -> str:
        return f"{self.name}/{self.number}"
