"""Settings that say which blocks are made."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from gossan.workflows.settings import CommaList, Input, Settings, Shown

Length = Annotated[float, Field(gt=0)]


def sized(*sizes: int) -> AfterValidator:
    def check(numbers: list[float] | None) -> list[float] | None:
        if numbers is not None and len(numbers) not in sizes:
            raise ValueError(f"give {' or '.join(map(str, sizes))} numbers, not {len(numbers)}")
        return numbers

    return AfterValidator(check)


class GridSettings(Settings):
    block: Annotated[list[Length] | None, CommaList, sized(3), Shown("DX,DY,DZ")] = None
    """The size of a block. By default, about half the spacing between holes."""

    reach: Annotated[Length | None, Shown("LENGTH")] = None
    """How far from a sample ground is modelled. By default, about the spacing between them,
    and all the ground between fences."""

    extent: Annotated[list[float] | None, CommaList, sized(6), Shown("X0,X1,Y0,Y1,Z0,Z1")] = None
    """Make blocks only in this box."""

    origin: Annotated[list[float] | None, CommaList, sized(3), Shown("X,Y,Z")] = None
    """A corner of a block, to match an existing model."""

    rotation: Annotated[float, Field(ge=-360, le=360), Shown("DEGREES")] = 0
    """The bearing of the blocks' y axis, clockwise from north."""

    topography: Annotated[Path | None, Input(), Shown("FILE")] = None
    """The ground, as a raster, a mesh or a table of x, y, z. By default, the collars' envelope."""
