"""Moves all of an envelope's formants by one ratio, as a longer or shorter vocal tract would."""

import numpy as np

from pyvt._checks import Floats
from pyvt.analysis.grid import band_hz
from pyvt.kernels import dfw
from pyvt.voices.corpus.take import Take

KNEE = 0.75  # share of the band that the ratio scales; the rest stretches to fit
FORMANTS_PER_PITCH = 0.45  # log ratios: between a woman's rise over a man and a child's


def formant_ratio(pairs: list[tuple[Take, Take]]) -> float:
    """A guess, from their pitch, at the ratio of the target's formants to the source's."""
    rises = [np.median(target.log_f0) - np.median(source.log_f0) for source, target in pairs]
    return float(np.exp(FORMANTS_PER_PITCH * np.clip(np.median(rises), -1, 1)))


def warp_matrix(ratio: float, band: int) -> Floats:
    """The matrix that scales the frequencies of an envelope's first `band` points."""
    grid = band_hz(band)
    knee = KNEE * grid[-1] / max(1, ratio)
    return dfw(np.eye(band), [knee], [knee * ratio], 16_000, grid_hz=grid)
