"""Formant tracks of whole recordings."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyvt import _checks
from pyvt._checks import Doubles, Floats
from pyvt._native import FORMANTS, measure_resonances, track_formants
from pyvt.analysis._speech import speech_and_silence
from pyvt.analysis.frames import frame_centres, mono

SPACINGS_HZ = (960.0, 1130.0, 1300.0)  # between formants, in vocal tracts from 18 to 13.5 cm long
EVIDENCE_MS = 5.0  # the hop at which a frame's costs count in full
BLOCK_FRAMES = 20_000  # tracked at once, to bound memory
MARGIN_FRAMES = 400  # of context around a block: further frames don't sway a reading
HEADROOM = np.arange(96, 100, dtype=np.float32) / 100  # shares of Nyquist that F1 to F4 may reach


@dataclass(frozen=True)
class Formants:
    """`frequencies` and `bandwidths` are `(frames, 4)` in Hz, at `times` in seconds.

    Both are NaN in digital silence. `speech` is False there and in pauses. Your own tracker may
    leave it out.
    """

    times: Doubles
    frequencies: Floats
    bandwidths: Floats
    speech: NDArray[np.bool_] | None = None


def formants(
    audio: ArrayLike,
    sample_rate: int,
    *,
    hop_ms: float | None = None,
    channels_first: bool = False,
) -> Formants:
    """Track four formants and their bandwidths, for a man, a woman or a child.

    Digital silence has NaN, and every other frame has four rising frequencies. Where `speech` is
    False they are the room's, so measure `frequencies[speech]`.

    Parameters
    ----------
    hop_ms
        The spacing of frames. The default gives the frames of `pitch`.

    Examples
    --------
    >>> formants(np.zeros(16_000), 16_000, hop_ms=10).frequencies.shape
    (100, 4)
    """
    sample_rate = _checks.sample_rate(sample_rate)
    signal = mono(audio, sample_rate, channels_first)
    centres = frame_centres(len(signal), sample_rate, hop_ms)
    spacings, weight = np.array(SPACINGS_HZ, np.float32), (hop_ms or EVIDENCE_MS) / EVIDENCE_MS
    poles = measure_resonances(signal, sample_rate, centres, spacings)
    tracks = np.empty((2, len(centres), FORMANTS), np.float32)
    for start in range(0, len(centres), BLOCK_FRAMES):
        lead, end = min(start, MARGIN_FRAMES), start + BLOCK_FRAMES
        block = track_formants(poles[start - lead : end + MARGIN_FRAMES], spacings, weight)
        tracks[:, start:end] = block[:, lead : lead + BLOCK_FRAMES]
    speech, silence = speech_and_silence(signal, sample_rate, centres)
    tracks[:, silence] = np.nan
    frequencies = np.minimum(tracks[0], HEADROOM * (sample_rate / 2))
    return Formants(centres / sample_rate, frequencies, tracks[1], speech)
