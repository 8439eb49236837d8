"""The Mosaic paper's boundary step, as its sections 3.1 to 3.3 spell it out."""

from math import gamma

import numpy as np
from skimage.measure import find_contours


def transforms(signal, step):
    """The scales, and the first- and second-order coefficients, by a padded FFT."""
    count = len(signal)
    size = 1 << int(np.ceil(np.log2(3 * count)))
    left = (size - count) // 2
    spectrum = np.fft.fft(np.pad(signal, (left, size - count - left), "symmetric"))
    scales = 2 * step * 2 ** (np.arange(int(4 * np.log2(count / 2)) + 1) / 4)
    stretched = scales[:, None] * 2 * np.pi * np.fft.fftfreq(size, step)
    orders = []
    for order in (1, 2):
        wavelet = (
            (1j * stretched) ** order * np.exp(-(stretched**2) / 2) / np.sqrt(gamma(order + 0.5))
        )
        wavelet *= np.sqrt(2 * np.pi * scales[:, None] / step)
        orders.append(np.fft.ifft(spectrum * wavelet).real[:, left : left + count])
    return scales, *orders


def boundaries(signal, step=1.0):
    """Depth, strength and polarity of each zero path, in order of depth."""
    _, first, second = transforms(signal, step)
    found = []
    for contour in find_contours(second, 0):
        top = contour[:, 0].argmax()
        for path in (contour[: top + 1], contour[top:][::-1]):
            if path[0, 0] == 0:
                along = first[tuple(path.round().astype(int).T)]
                if abs(along[0]) > 1e-6:
                    found.append(
                        ((path[0, 1] + 0.5) * step, np.abs(along).max(), np.sign(along[0]))
                    )
    return np.array(sorted(found))
