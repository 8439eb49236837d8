"""Settings of the jobs that map a geochemical survey, or make one up."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from gossan.workflows.grades.block_settings import Length
from gossan.workflows.maps.input_settings import GroundSettings, TargetSettings
from gossan.workflows.settings import Argument, CommaList, Input, Shown
from gossan.workflows.synth.settings import DemoSettings
from gossan.workflows.versions.settings import FitSettings

Count = Annotated[int, Field(ge=1, le=512)]


def _checked_patch_size(size: int) -> int:
    # The network halves a patch three times.
    if size not in (8, 16, 32):
        raise ValueError("it must be 8, 16 or 32")
    return size


class LayerSettings(GroundSettings):
    """Grid a geochemical survey's elements, and filter them, as GeoTIFFs."""

    samples: Annotated[Path, Argument(), Input()]
    """CSV, Excel, Parquet, a shapefile, a GeoPackage or GeoJSON, or a folder of tables."""

    elements: Annotated[list[str], CommaList, Field(min_length=1), Shown("Au,Cu")]
    """The pathfinders."""

    reach: Annotated[Length | None, Shown("LENGTH")] = None
    """How far from a sample ground is mapped. By default, one and a half spacings."""

    transform: Literal["log", "clr", "none"] = "log"
    """clr is taken over all the usable elements."""

    interpolation: Literal["idw", "kriging"] = "idw"
    """How the pathfinders are gridded."""

    low_pass: Annotated[Length | None, Shown("WAVELENGTH")] = None
    """Filter out shorter waves. By default, twice the sample spacing."""

    high_pass: Annotated[Length | None, Shown("WAVELENGTH")] = None
    """Filter out longer waves. With --low-pass, a band is kept."""

    order: Annotated[int, Field(ge=1, le=10)] = 2
    """Of the Butterworth filter."""


class ProspectSettings(FitSettings, TargetSettings, LayerSettings):
    """Map prospectivity from stream sediments, rank targets, and score the map on unseen ground."""

    kind = "prospectivity"

    method: Literal[
        "ensemble",
        "ganomaly",
        "pathfinders",
        "trees",
        "regression",
        "faults",
        "weights-of-evidence",
    ] = "ensemble"
    """The ensemble, one of its members alone, or weights of evidence."""

    domain: Literal["spatial", "frequency"] | None = None
    """Whether models see the plain or the filtered layers. By default, filtered only if a cut-off
    is given."""

    compare: bool = False
    """Also score GANomaly in both domains, with and without the fault term."""

    ring: Annotated[Length | None, Shown("LENGTH")] = None
    """The width of a ring around faults. By default, 1 km."""

    rings: Annotated[int, Field(ge=1, le=50)] = 4
    """How many rings there are."""

    alpha: Annotated[float | None, Field(ge=-1, le=5)] = None
    """The α of ρ = C·d^(α−3). By default it is fitted, or is 2.5 with too few occurrences."""

    kernels: Annotated[
        list[Count], CommaList, Field(min_length=1, max_length=3), Shown("A,B,C")
    ] = Field(default_factory=lambda: [16, 32, 64])
    """GANomaly's kernels in each layer. Default: 16,32,64. The paper has 64,128,256."""

    patch: Annotated[int, AfterValidator(_checked_patch_size)] = 8
    """The side of GANomaly's patches, in pixels."""

    steps: Annotated[int, Field(ge=1, le=100_000)] = 300
    """The batches of 128 patches that it is trained on."""

    rate: Annotated[float, Field(gt=0, le=0.1)] = 0.002
    """Adam's greatest learning rate. The paper has 0.0001."""

    networks: Annotated[int, Field(ge=1, le=20)] = 3
    """How many seeds of it are averaged."""

    fold_size: Annotated[Length | None, Shown("LENGTH")] = None
    """The side of a held-out block. By default 20 km, or less in a small survey."""

    buffer: Annotated[float | None, Field(ge=0), Shown("LENGTH")] = None
    """The ground around it that is not learnt from. By default, a quarter of a block."""

    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    """The seed of the networks, trees and folds."""


class SedimentSettings(DemoSettings):
    """Make up a stream-sediment survey with faults and occurrences, and the truth beside it."""

    sample_count: Annotated[int, Field(ge=30, le=100_000)] = 1033
    """The number of samples, which are about 1.5 km apart."""

    halo: Annotated[float, Field(ge=0, le=5)] = 1
    """Scales the deposits' anomalies. At 0 only the faults tell where they are."""

    fault_control: Annotated[float, Field(ge=0, le=1)] = 0.8
    """The share of the deposits that lie on faults."""
