"""The one channel that analysis hears, and where its frames lie."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyvt import _checks
from pyvt._checks import Floats
from pyvt._native import downmix, hop_length


def mono(audio: ArrayLike, sample_rate: int, channels_first: bool = False) -> Floats:
    frames = _checks.audio_frames(audio, channels_first)
    _checks.finite("audio", frames)
    return frames[:, 0] if frames.shape[1] == 1 else downmix(frames, sample_rate)


def frame_centres(length: int, sample_rate: int, hop_ms: float | None) -> NDArray[np.intp]:
    """In samples. The default spacing is the engine's."""
    if hop_ms is None:
        return np.arange(0, length, hop_length(sample_rate))
    step = _checks.number("hop_ms", hop_ms, 0.5, 1000) * sample_rate / 1000
    return np.arange(0, length - 0.5, step).round().astype(np.intp)


def nearest_hops(centres: NDArray[np.intp], sample_rate: int, count: int) -> NDArray[np.intp]:
    """Which of the engine's `count` frames is nearest to each centre."""
    hop = hop_length(sample_rate)
    return np.minimum((centres + hop // 2) // hop, count - 1)
