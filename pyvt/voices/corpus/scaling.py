"""Moves all of an envelope's formants by one ratio, as a longer or shorter vocal tract would."""

import numpy as np

from pyvt._checks import Floats
from pyvt.analysis.grid import band_hz
from pyvt.kernels import dfw

KNEE = 0.75  # share of the band that the ratio scales; the rest stretches to fit


def warp_matrix(ratio: float, band: int) -> Floats:
    """The matrix that scales the frequencies of an envelope's first `band` points."""
    grid = band_hz(band)
    knee = KNEE * grid[-1] / max(1, ratio)
    return dfw(np.eye(band), [knee], [knee * ratio], 16_000, grid_hz=grid)
