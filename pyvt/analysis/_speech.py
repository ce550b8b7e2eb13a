"""Which frames of a recording hold speech."""

import numpy as np
from numpy.typing import NDArray

from pyvt._checks import Floats
from pyvt._native import MAX_F0_HZ, MIN_F0_HZ, hop_length, track_pitch
from pyvt.analysis.frames import nearest_hops

Mask = NDArray[np.bool_]

WINDOW_HOPS = 5  # over which a level is taken: about the formants' window
ROOM_PERCENTILE = 5  # of the levels that aren't digital silence: even fluent speech has closures
ABOVE_ROOM = 10**1.2  # 12 dB in power, which steady noise doesn't reach
BELOW_PEAK = 10**-4.5  # 45 dB: the faintest consonants


def speech_and_silence(
    signal: Floats, sample_rate: int, centres: NDArray[np.intp]
) -> tuple[Mask, Mask]:
    """Speech is voicing, and other sound that stands out from the room, such as a whisper.

    Silence is digital: nothing moves in the frame's whole window.
    """
    hop = hop_length(sample_rate)
    f0 = track_pitch(signal, sample_rate, MIN_F0_HZ, MAX_F0_HZ)
    padded = np.pad(signal, (hop // 2, hop), "edge" if len(signal) else "constant")
    hops = padded[: len(f0) * hop].reshape(-1, hop)
    slopes = hops[:, 1:] - hops[:, :-1]  # Without DC and rumble.
    energy = np.einsum("ij,ij->i", slopes, slopes, dtype=np.float64)
    if not energy.any():
        return np.zeros(len(centres), bool), np.ones(len(centres), bool)
    levels = np.convolve(energy, np.ones(WINDOW_HOPS))[WINDOW_HOPS // 2 :][: len(f0)]
    room = np.percentile(levels[energy > 0], ROOM_PERCENTILE)
    stands_out = levels > max(ABOVE_ROOM * room, BELOW_PEAK * levels.max())
    speech = (energy > 0) & ((f0 > 0) | stands_out)
    nearest = nearest_hops(centres, sample_rate, len(f0))
    return speech[nearest], levels[nearest] == 0
