"""Test audio, and ways to feed it to a stream."""

from functools import cache

import numpy as np
from scipy.signal import lfilter

FORMANTS_HZ = (600, 1300, 2500, 3400)


def spread(mono, channels):
    """Read-only float32 frames, each channel quieter than the last."""
    frames = (mono[:, None] * 0.7 ** np.arange(channels)).astype(np.float32)
    frames.flags.writeable = False
    return frames


def noise(frames, channels=1, level=0.1):
    return np.random.default_rng(0).uniform(-level, level, (frames, channels)).astype(np.float32)


def vowel(f0, sample_rate):
    """Harmonics of `f0`, which is given for each sample, through four formants."""
    phase = 2 * np.pi * np.cumsum(f0) / sample_rate
    audio = sum(np.cos(k * phase) / k for k in range(1, int(3800 / f0.max())))
    for hz in FORMANTS_HZ:
        pole = np.exp((-100 + 2j * hz) * np.pi / sample_rate)
        audio = lfilter([1], [1, -2 * pole.real, abs(pole) ** 2], audio)
    return 0.3 * audio / abs(audio).max()


@cache
def speech(sample_rate, channels=1, f0=120):
    """A second of two gliding vowels with a hiss between them, over a faint noise floor."""
    time = np.arange(sample_rate) / sample_rate
    voiced = np.interp(time, [0.05, 0.08, 0.35, 0.4, 0.55, 0.58, 0.9, 0.95], [0, 1, 1, 0] * 2)
    hissed = np.interp(time, [0.4, 0.42, 0.5, 0.52], [0.003, 0.3, 0.3, 0.003])
    contour = f0 * (1.08 + 0.08 * np.sin(2 * np.pi * 1.3 * time))
    mono = voiced * vowel(contour, sample_rate) + hissed * noise(sample_rate)[:, 0]
    return spread(mono, channels)


def hum(sample_rate, channels=1, seconds=1.0):
    """A voiced sound so smooth that any click stands out."""
    phase = 2 * np.pi * 131 * np.arange(round(seconds * sample_rate)) / sample_rate
    fade = np.minimum(phase / 30, 1)
    return spread(0.2 * fade * sum(np.sin(k * phase) / k**2 for k in (1, 2, 3, 4)), channels)


def in_blocks(stream, audio, sizes):
    """What the stream makes of `audio`, cut to `sizes` over and over."""
    cuts = np.cumsum(np.resize(sizes, (len(audio) // sum(sizes) + 1) * len(sizes)))
    return np.concatenate([stream.process(b) for b in np.split(audio, cuts[cuts < len(audio)])])


def decibels(audio):
    return 10 * np.log10(np.mean(np.square(audio, dtype=np.float64)) + 1e-30)


def roughness(audio):
    """The largest step between neighbouring samples."""
    return abs(np.diff(audio, axis=0)).max()
