"""Rasters in the frequency domain: Butterworth filters, and the power spectrum."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import fft, ndimage

from gossan import parallel
from gossan.errors import InputError, SettingsError
from gossan.spatial.maps.lattice import two_figures
from gossan.spatial.requirements import COUNT, POSITIVE

ORDER = 2


@dataclass(frozen=True)
class Butterworth:
    """Keeps the wavelengths from `shortest` to `longest`, as lengths on the ground.

    Give `shortest` alone for a low-pass filter, and `longest` alone for a high-pass one. At a
    cut-off, half the power passes, which is 0.707 of the amplitude.
    """

    shortest: float | None = None
    longest: float | None = None
    order: int = ORDER

    def __post_init__(self) -> None:
        POSITIVE.or_none.check(shortest=self.shortest, longest=self.longest)
        COUNT.check(order=self.order)
        if self.shortest and self.longest and self.shortest >= self.longest:
            raise SettingsError("The low-pass wavelength must be shorter than the high-pass one.")

    @classmethod
    def for_spacing(
        cls,
        spacing: float,
        shortest: float | None,
        longest: float | None,
        order: int = ORDER,
        metre: float = 1.0,
    ) -> "Butterworth":
        """With no cut-off given, a low-pass at the shortest wave that the samples can show."""
        if not (shortest or longest):
            shortest = two_figures(2 * spacing, metre)
        return cls(shortest or None, longest or None, order)

    @property
    def name(self) -> str:
        return "highpass" if not self.shortest else "bandpass" if self.longest else "lowpass"

    def gain(self, frequency: np.ndarray) -> np.ndarray:
        """Of amplitude. `frequency` is one over the wavelength, 2π/√(Kx² + Ky²)."""
        power = np.ones_like(frequency)
        with np.errstate(divide="ignore", over="ignore"):
            if self.shortest:
                power /= 1 + (frequency * self.shortest) ** (2 * self.order)
            if self.longest:
                power /= 1 + (frequency * self.longest) ** (-2.0 * self.order)
        return np.asarray(np.sqrt(power))

    def filtered(self, raster: np.ndarray, cell: float) -> np.ndarray:
        """The cosine transform is the Fourier transform of the raster beside its mirror images, so
        nothing wraps round. Blanks are filled for it, and blanked again."""
        POSITIVE.check(cell=cell)
        raster = np.asarray(raster)
        if raster.ndim != 2 or not raster.size or np.isinf(raster).any():
            raise InputError("A raster has rows and columns of finite numbers, or NaN for blanks.")
        waves = fft.dctn(extended(raster), overwrite_x=True, workers=parallel.workers())
        down, across = (np.arange(n, dtype=np.float32) / (2 * n * cell) for n in raster.shape)
        for rows in parallel.slices(len(down), 256):
            waves[rows] *= self.gain(np.hypot(down[rows, None], across))
        result = fft.idctn(waves, overwrite_x=True, workers=parallel.workers())
        result[np.isnan(raster)] = np.nan
        return np.asarray(result)


def extended(raster: np.ndarray) -> np.ndarray:
    """Each blank takes the nearest value, so that the mask's edge is no step."""
    blank = np.isnan(raster)
    if not blank.any():
        return raster.copy()
    nearest = ndimage.distance_transform_edt(blank, return_distances=False, return_indices=True)
    return np.asarray(raster[tuple(nearest)])


@dataclass(frozen=True)
class Spectrum:
    """`power` is R² + I², with the longest waves in the middle, and sums to the variance.

    `east` and `north` are the frequencies of its columns and rows, in cycles per unit of length.
    """

    power: np.ndarray
    east: np.ndarray
    north: np.ndarray

    @classmethod
    def of(cls, raster: np.ndarray, cell: float) -> "Spectrum":
        """The raster fades out towards its edges, and is taken as its mean in any blanks."""
        inside = np.pad(~np.isnan(raster), 1).astype(np.float32)
        fade = (
            2
            * ndimage.uniform_filter(inside, max(min(raster.shape) // 8, 3), mode="constant")[
                1:-1, 1:-1
            ]
            - 1
        ).clip(0.01)
        power = np.abs(fft.fft2(np.nan_to_num(raster - np.nanmean(raster)) * fade)) ** 2
        power *= np.nanvar(raster) / (power.sum() or 1)
        north, east = (fft.fftshift(fft.fftfreq(n, cell)) for n in raster.shape)
        return cls(fft.fftshift(power), east, -north)

    def radial(self, bins: int = 40) -> pd.DataFrame:
        """wavelength and mean power, in rings."""
        frequency = np.hypot(self.north[:, None], self.east).ravel()
        edges = np.geomspace(
            frequency[frequency > 0].min() * 0.999, np.abs(self.east).max(), bins + 1
        )
        ring = np.digitize(frequency, edges)
        count = np.bincount(ring, minlength=bins + 2)[1:-1]
        sums = [
            np.bincount(ring, one, bins + 2)[1:-1][count > 0]
            for one in (frequency, self.power.ravel())
        ]
        return pd.DataFrame(
            {"wavelength": count[count > 0] / sums[0], "power": sums[1] / count[count > 0]}
        )
