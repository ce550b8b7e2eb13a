"""The engine's own features, for whole recordings."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyvt import _checks
from pyvt._checks import Doubles, Floats
from pyvt._native import (
    ALPHA,
    MAX_F0_HZ,
    MIN_F0_HZ,
    SPEECH_POINTS,
    measure_envelopes,
    track_with_confidence,
)
from pyvt.analysis.frames import frame_centres, mono, nearest_hops
from pyvt.analysis.grid import cepstral_basis, frequencies
from pyvt.errors import InvalidValueError


@dataclass(frozen=True)
class Pitch:
    """`f0` in Hz at `times` in seconds, with 0 for unvoiced.

    `confidence`, from 0 to 1, is how well the sound repeats at that period. It is 0 if unvoiced,
    and empty if you make one of these without it.
    """

    times: Doubles
    f0: Floats
    confidence: Floats = field(default_factory=lambda: np.empty(0, np.float32), kw_only=True)


@dataclass(frozen=True)
class Envelope(Pitch):
    """`log_amplitude` is `(frames, points)`: ln of the amplitude per root Hz at `frequencies`."""

    frequencies: Doubles
    log_amplitude: Floats


@dataclass(frozen=True)
class MelCepstra(Pitch):
    """`coefficients` is `(frames, order + 1)`, the level first."""

    coefficients: Floats


def _track(
    signal: Floats, sample_rate: int, hop_ms: float | None, min_hz: float, max_hz: float
) -> tuple[NDArray[np.intp], Floats, Floats]:
    """Frame centres in samples, and the F0 and confidence there."""
    min_hz = _checks.number("min_hz", min_hz, 30, 2000)
    if _checks.number("max_hz", max_hz, 30, 2000) <= min_hz:
        raise InvalidValueError(f"max_hz must be above min_hz, which is {min_hz:g}")
    f0, confidence = track_with_confidence(signal, sample_rate, min_hz, max_hz)
    np.clip(f0, min_hz, max_hz, out=f0, where=f0 > 0)  # The tracker reaches a little further.
    centres = frame_centres(len(signal), sample_rate, hop_ms)
    if hop_ms is None:
        return centres, f0, confidence
    nearest = nearest_hops(centres, sample_rate, len(f0))
    return centres, f0[nearest], confidence[nearest]


def pitch(
    audio: ArrayLike,
    sample_rate: int,
    *,
    hop_ms: float | None = None,
    min_hz: float = MIN_F0_HZ,
    max_hz: float = MAX_F0_HZ,
    channels_first: bool = False,
) -> Pitch:
    """Track pitch and voicing.

    Parameters
    ----------
    hop_ms
        The spacing of frames. The default is the engine's: 5 ms, or just under at some rates.
    min_hz, max_hz
        The range of F0 to search.

    Examples
    --------
    >>> tone = np.sin(2 * np.pi * 220 * np.arange(16_000) / 16_000)
    >>> round(float(pitch(tone, 16_000).f0[100]))
    220
    """
    sample_rate = _checks.sample_rate(sample_rate)
    signal = mono(audio, sample_rate, channels_first)
    centres, f0, confidence = _track(signal, sample_rate, hop_ms, min_hz, max_hz)
    return Pitch(centres / sample_rate, f0, confidence=confidence)


def envelope(
    audio: ArrayLike,
    sample_rate: int,
    *,
    hop_ms: float | None = None,
    min_hz: float = MIN_F0_HZ,
    max_hz: float = MAX_F0_HZ,
    channels_first: bool = False,
) -> Envelope:
    """Measure the pitch-adaptive spectral envelope, on a mel-like grid up to 24 kHz.

    The options are those of `pitch`.

    Examples
    --------
    >>> envelope(np.zeros(16_000), 16_000).log_amplitude.shape
    (200, 80)
    """
    sample_rate = _checks.sample_rate(sample_rate)
    signal = mono(audio, sample_rate, channels_first)
    centres, f0, confidence = _track(signal, sample_rate, hop_ms, min_hz, max_hz)
    grid = frequencies(sample_rate)
    rows = measure_envelopes(signal, sample_rate, len(grid), centres, f0)
    return Envelope(centres / sample_rate, f0, grid, rows, confidence=confidence)


def mel_cepstra(
    audio: ArrayLike,
    sample_rate: int,
    *,
    order: int = 39,
    alpha: float = ALPHA,
    hop_ms: float | None = None,
    min_hz: float = MIN_F0_HZ,
    max_hz: float = MAX_F0_HZ,
    channels_first: bool = False,
) -> MelCepstra:
    """Describe the envelope up to 8 kHz by mel-cepstra, the same at any rate from 16 kHz.

    Parameters
    ----------
    order
        The last coefficient, from 1 to 48.
    alpha
        The all-pass constant of the frequency warp, as at 16 kHz.

    The other options are those of `pitch`.

    Examples
    --------
    >>> mel_cepstra(np.zeros(48_000), 48_000, order=24).coefficients.shape
    (200, 25)
    """
    order, alpha = _checks.integer("order", order, 1, 48), _checks.number("alpha", alpha, 0, 0.6)
    measured = envelope(
        audio,
        sample_rate,
        hop_ms=hop_ms,
        min_hz=min_hz,
        max_hz=max_hz,
        channels_first=channels_first,
    )
    points = min(SPEECH_POINTS, len(measured.frequencies))
    basis, _ = cepstral_basis(points, order, alpha)
    rows = measured.log_amplitude[:, :points] @ basis.astype(np.float32)
    return MelCepstra(measured.times, measured.f0, rows, confidence=measured.confidence)
