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
    """A Butterworth filter for rasters, which keeps a band of wavelengths.

    At a cut-off, half the power passes, which is 0.707 of the amplitude.

    Parameters
    ----------
    shortest : float, optional
        The shortest wavelength to keep, in the map's unit of length. Alone, it gives a low-pass
        filter.
    longest : float, optional
        The longest wavelength to keep, in the same unit. Alone, it gives a high-pass filter.
    order : int
        A higher order gives a sharper cut-off.

    Examples
    --------
    >>> import gossan
    >>> import numpy as np
    >>> low_pass = gossan.Butterworth(shortest=5000)
    >>> wavelengths = np.array([20_000, 5000, 1000])
    >>> low_pass.gain(1 / wavelengths).round(3).tolist()
    [0.998, 0.707, 0.04]
    >>> stripes = np.tile([9.0, 11.0], (50, 25))
    >>> round(float(low_pass.filtered(stripes, cell=500)[25, 25]), 1)
    10.0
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
    ) -> Butterworth:
        """With no cut-off given, a low-pass at the shortest wave that the samples can show."""
        if not (shortest or longest):
            shortest = two_figures(2 * spacing, metre)
        return cls(shortest or None, longest or None, order)

    @property
    def name(self) -> str:
        if self.shortest and self.longest:
            return "bandpass"
        return "lowpass" if self.shortest else "highpass"

    def gain(self, frequency: np.ndarray) -> np.ndarray:
        """The share of the amplitude that passes. `frequency` is one over the wavelength."""
        power = np.ones_like(frequency)
        with np.errstate(divide="ignore", over="ignore"):
            if self.shortest:
                power /= 1 + (frequency * self.shortest) ** (2 * self.order)
            if self.longest:
                power /= 1 + (frequency * self.longest) ** (-2.0 * self.order)
        return np.asarray(np.sqrt(power))

    def filtered(self, raster: np.ndarray, cell: float) -> np.ndarray:
        """Filter a raster whose cells are `cell` wide. Blanks (NaN) stay blank.

        A cosine transform is used. It is the Fourier transform of the raster beside its mirror
        images, so nothing wraps round the edges.
        """
        POSITIVE.check(cell=cell)
        raster = np.asarray(raster)
        if raster.ndim != 2 or not raster.size or np.isinf(raster).any():
            raise InputError("A raster has rows and columns of finite numbers, or NaN for blanks.")
        waves = fft.dctn(fill_from_nearest(raster), overwrite_x=True, workers=parallel.workers())
        down, across = (np.arange(n, dtype=np.float32) / (2 * n * cell) for n in raster.shape)
        for rows in parallel.slices(len(down), 256):
            waves[rows] *= self.gain(np.hypot(down[rows, None], across))
        result = fft.idctn(waves, overwrite_x=True, workers=parallel.workers())
        result[np.isnan(raster)] = np.nan
        return np.asarray(result)


def fill_from_nearest(raster: np.ndarray) -> np.ndarray:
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
    def of(cls, raster: np.ndarray, cell: float) -> Spectrum:
        """The raster fades out towards its edges, and is taken as its mean in any blanks."""
        inside = np.pad(~np.isnan(raster), 1).astype(np.float32)
        width = max(min(raster.shape) // 8, 3)
        share_inside = ndimage.uniform_filter(inside, width, mode="constant")[1:-1, 1:-1]
        fade = (2 * share_inside - 1).clip(0.01)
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
        used = count > 0
        frequency_sum = np.bincount(ring, frequency, bins + 2)[1:-1][used]
        power_sum = np.bincount(ring, self.power.ravel(), bins + 2)[1:-1][used]
        return pd.DataFrame(
            {"wavelength": count[used] / frequency_sum, "power": power_sum / count[used]}
        )
