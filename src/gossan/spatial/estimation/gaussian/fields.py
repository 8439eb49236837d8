"""Gaussian random fields, as sums of waves drawn from GSTools' spectra (its randomisation method).

The waves are summed here, eight points at a time, because a block model needs billions of them.
"""

from dataclasses import dataclass, replace
from functools import cache

import gstools
import numpy as np
import pandas as pd
from scipy.integrate import cumulative_trapezoid
from scipy.special import ndtri

from gossan.arrays import Floats
from gossan.compiled import unmanaged
from gossan.spatial.compiled import simd
from gossan.spatial.compiled.simd import WIDTH
from gossan.spatial.ellipsoids import to_sphere
from gossan.spatial.points import SAME_PLACE
from gossan.spatial.variograms.model import Structure, StructureKind, Variogram

WAVES = 400
"""For each structure of each field."""


@dataclass(frozen=True)
class Fields:
    """Independent random fields with one variogram.

    Attributes
    ----------
    waves
        By field and wave: cycles per unit of length along x, y and z; phase; and amplitude.
    noise_seeds
        Each field's seed for its nugget.
    """

    waves: Floats
    nugget: float
    noise_seeds: np.ndarray

    @classmethod
    def draw(cls, model: Variogram, count: int, seed: int) -> Fields:
        """`count` independent fields. Each is the same however many others are drawn."""
        streams = np.random.default_rng(seed).spawn(count)
        no_waves = np.empty((0, 5))
        waves = [
            np.vstack([no_waves, *(_waves(structure, rng) for structure in model.structures)])
            for rng in streams
        ]
        noise_seeds = np.array([rng.integers(2**63) for rng in streams], np.uint64)
        return cls(np.array(waves), model.nugget, noise_seeds)

    def averaged(self, sides: Floats) -> Fields:
        """The fields' exact means over a box with these sides, centred on each point."""
        waves = self.waves.copy()
        waves[..., 4] *= np.sinc(waves[..., :3] * sides).prod(axis=-1)
        return replace(self, waves=waves)

    def smooth(self, points: Floats) -> Floats:
        """A column per field: the structures' part, without the nugget."""
        padded = np.ascontiguousarray(np.pad(points, ((0, -len(points) % WIDTH), (0, 0))).T)
        values = np.empty((len(self.waves), padded.shape[1]))
        _sum_waves(padded, self.waves, values)
        return np.ascontiguousarray(values[:, : len(points)].T)

    def noise(self, points: Floats) -> Floats:
        """The nugget's part. It depends only on position, so a target at a sample shares it."""
        steps = pd.DataFrame(np.round(points / SAME_PLACE).astype(np.int64))
        place_hashes = pd.util.hash_pandas_object(steps, index=False).to_numpy()
        hashes = pd.util.hash_array((place_hashes[:, None] ^ self.noise_seeds).ravel()).reshape(
            len(points), -1
        )
        uniform = ((hashes >> 12) + 0.5) / 2**52
        return np.asarray(ndtri(uniform) * np.sqrt(self.nugget))


def _waves(structure: Structure, rng: np.random.Generator) -> Floats:
    # One wavenumber from each equal slice of the spectrum, so that every field has all its scales.
    wavenumbers = np.interp(
        (np.arange(WAVES) + rng.random(WAVES)) / WAVES, *_spectrum(structure.kind)
    )
    directions = rng.normal(size=(WAVES, 3))
    directions *= (wavenumbers / (2 * np.pi) / np.linalg.norm(directions, axis=1))[:, None]
    amplitude = np.full(WAVES, np.sqrt(2 * structure.sill / WAVES))
    return np.column_stack(
        [directions @ to_sphere(structure.ranges, structure.angles), rng.random(WAVES), amplitude]
    )


@cache
def _spectrum(kind: StructureKind) -> tuple[Floats, Floats]:
    """The cumulative share of variance by wavenumber, for a range of 1."""
    model = Variogram(0, [Structure(kind, 1, 1)]).to_gstools()
    if kind == "spherical":
        # The same model, whose spectrum GSTools knows in closed form.
        model = gstools.HyperSpherical(dim=3)
    wavenumbers = np.geomspace(1e-2, 1e4, 40_000)
    shares = cumulative_trapezoid(model.spectral_rad_pdf(wavenumbers), wavenumbers, initial=0)
    return shares / shares[-1], wavenumbers


@unmanaged
def _sum_waves(points: Floats, waves: Floats, values: Floats) -> None:
    stride = points.shape[1]
    for field in range(len(waves)):
        for at in range(0, stride, WIDTH):
            x, y, z = (
                simd.load(points, at),
                simd.load(points, stride + at),
                simd.load(points, 2 * stride + at),
            )
            total = simd.broadcast(0.0)
            for index in range(waves.shape[1]):
                wave = waves[field, index]
                total += wave[4] * simd.cos_turns(x * wave[0] + wave[3] + y * wave[1] + z * wave[2])
            simd.store(values, field * stride + at, total)
