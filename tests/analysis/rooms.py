"""What a microphone hears besides a voice, and ways to tell what a processor made of it."""

import numpy as np
from scipy.signal import resample_poly

import pyvt
from pyvt.analysis import pitch

LATENCIES_MS = [None, 15, 20, 40]  # None is an offline call
SPEAKERS = [
    *(f"speakers/{name}/*" for name in ("bdl", "slt", "SM1", "TM1", "SF1", "TF1")),
    *(f"strangers/{name}/*" for name in (367, 1688, 2609, 3080)),
    *(f"fullband/vctk-p{name}.*" for name in (228, 230, 243, 254)),
]


def rms(audio):
    return np.sqrt(np.mean(np.square(audio, dtype=np.float64)))


def recording(data, speaker):
    """The first eight seconds of the speaker's last file, and their sample rate."""
    audio, sample_rate = pyvt.read(max(data.glob(speaker)))
    return audio[: 8 * sample_rate], sample_rate


def at_rate(sentence, name, sample_rate):
    return resample_poly(getattr(sentence, name), sample_rate, sentence.sample_rate)


def mains(hz, frames, sample_rate, *, slope=1):
    """Hum with an RMS of 1, a little off `hz`, whose harmonic k has an amplitude of k**-slope."""
    phase = 2 * np.pi * 1.0005 * hz * np.arange(frames) / sample_rate
    audio = sum(np.sin(k * phase + k * k) / k**slope for k in range(1, 16))
    return audio / rms(audio)


def coloured(frames, slope, seed=0):
    """Noise with an RMS of 1, whose amplitude falls as frequency**-slope."""
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=frames))
    audio = np.fft.irfft(spectrum / (np.arange(len(spectrum)) + frames / 800) ** slope, frames)
    return audio / rms(audio)


def processed(processor, audio, sample_rate, latency_ms):
    """The result of a call, or of a stream with its delay trimmed."""
    if latency_ms is None:
        return processor(audio, sample_rate)
    frames = np.float32(audio).reshape(len(audio), -1)
    stream = processor.stream(sample_rate, channels=frames.shape[1], latency_ms=latency_ms)
    late = stream.process(np.pad(frames, ((0, stream.latency), (0, 0))))
    return late[stream.latency :].reshape(audio.shape)


def cents_from(expected, audio, sample_rate):
    """How far each frame's F0 is from `expected`. An unvoiced frame is very far."""
    f0 = pitch(audio, sample_rate, min_hz=35, max_hz=1600).f0
    return 1200 * abs(np.log2(np.maximum(f0, 1) / np.maximum(expected, 2)))
