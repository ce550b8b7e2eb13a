"""What the models that render whole recordings share."""

from collections.abc import Callable

import numpy as np

from pyvt._checks import Doubles, Floats
from pyvt._native import FREQUENCIES
from pyvt.analysis.frames import mono


def resample(samples: Floats | Doubles, from_rate: int, to_rate: int) -> Doubles:
    from scipy.signal import resample_poly

    resampled: Doubles = resample_poly(samples.astype(np.float64), to_rate, from_rate)
    return resampled


def amplitudes(envelopes: Floats) -> Floats:
    """The root mean square of the sound that each envelope describes."""
    spans = np.gradient(FREQUENCIES)[: envelopes.shape[1]]
    powers: Doubles = 2 * np.exp(2 * envelopes.astype(np.float64)) @ spans
    return np.sqrt(powers).astype(np.float32)


def vocode(
    vocoder: Callable[[Doubles], Doubles], vocoder_rate: int, audio: Floats, sample_rate: int
) -> Floats:
    """Run a mono vocoder, which may add samples at the end, and give every channel its output."""
    result = np.zeros(audio.shape, np.float32)
    if audio.any():
        made = vocoder(resample(mono(audio, sample_rate), sample_rate, vocoder_rate))
        result[:] = resample(made, vocoder_rate, sample_rate)[: len(audio), None]
    return result
