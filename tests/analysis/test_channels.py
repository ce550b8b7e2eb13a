import numpy as np
import pytest
from scipy.ndimage import uniform_filter1d

import pyvt
from pyvt.analysis import pitch
from tests.analysis.rooms import (
    LATENCIES_MS,
    SPEAKERS,
    at_rate,
    cents_from,
    coloured,
    mains,
    processed,
    recording,
    rms,
)
from tests.processors.signals import vowel

RATE = 16_000
SHIFT, FOURTH = pyvt.PitchShift(5), 2 ** (5 / 12)
OTHERS = {
    "white": lambda frames: coloured(frames, 0),
    "pink": lambda frames: coloured(frames, 0.5),
    "brown": lambda frames: coloured(frames, 1),
    "late": lambda frames: coloured(frames, 0.5) * (np.arange(frames) > frames / 2),
    "hum": lambda frames: mains(60, frames, RATE),
    "buzz": lambda frames: mains(100, frames, RATE, slope=0),
    "tone": lambda frames: np.sin(0.2 * np.arange(frames)),
}


def missed(speech, shifted, sample_rate, latency_ms):
    """The share of the frames that are shifted in `speech` alone that aren't in `shifted`.

    Frames 30 dB under the speech are its room, and don't count.
    """
    found = pitch(speech, sample_rate)
    power = uniform_filter1d(speech**2, sample_rate // 50)[np.intp(found.times * sample_rate)]
    wanted = found.f0 * FOURTH * (power > 1e-3 * rms(speech) ** 2)
    alone = processed(SHIFT, speech, sample_rate, latency_ms)
    right = cents_from(wanted, alone, sample_rate) < 100
    return np.mean(cents_from(wanted, shifted, sample_rate)[right] > 100)


def missed_beside(speech, others, place, sample_rate, latency_ms):
    audio = np.stack([*others[:place], speech, *others[place:]], axis=1)
    shifted = processed(SHIFT, audio, sample_rate, latency_ms)
    return missed(speech, shifted[:, place], sample_rate, latency_ms)


@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize("gain", [1, 10])
@pytest.mark.parametrize("other", OTHERS)
def test_the_voice_leads(sentence, other, gain, place):
    sound = gain * rms(sentence.bob) * OTHERS[other](len(sentence.bob))
    assert missed_beside(sentence.bob, [sound], place, RATE, None) < 0.05


@pytest.mark.parametrize("latency_ms", LATENCIES_MS)
@pytest.mark.parametrize("sample_rate", [8000, 44_100])
def test_the_voice_leads_among_many(sentence, sample_rate, latency_ms):
    speech = at_rate(sentence, "alice", sample_rate)
    others = [3 * rms(speech) * coloured(len(speech), seed / 4, seed) for seed in range(5)]
    assert missed_beside(speech, others, 3, sample_rate, latency_ms) < 0.05


@pytest.mark.parametrize("speaker", SPEAKERS)
def test_every_speaker_leads(data, speaker):
    """Most of what is missed is the start of the first syllable, which shows where to listen."""
    speech, sample_rate = recording(data, speaker)
    for i, latency_ms in enumerate(LATENCIES_MS):
        sound = (1 + i) * rms(speech) * coloured(len(speech), i / 3)
        assert missed_beside(speech, [sound], i % 2, sample_rate, latency_ms) < 0.07


@pytest.mark.parametrize("latency_ms", [None, 20])
def test_two_microphones_take_turns(sentence, latency_ms):
    audio = np.r_[np.outer(sentence.alice, [1, 0]), np.outer(sentence.bob, [0, 1])]
    shifted = processed(SHIFT, audio, RATE, latency_ms)
    assert missed(audio.sum(axis=1), shifted.sum(axis=1), RATE, latency_ms) < 0.05


def test_analysis_hears_the_voice(sentence):
    speech = sentence.alice
    expected = pitch(speech, RATE).f0
    found = pitch(np.c_[3 * rms(speech) * coloured(len(speech), 0.5), speech], RATE).f0
    assert np.isclose(found, expected, rtol=0.05)[expected > 0].mean() > 0.95


@pytest.mark.parametrize("latency_ms", LATENCIES_MS)
@pytest.mark.parametrize("polarity", [1, -1])
@pytest.mark.parametrize(
    ("sample_rate", "hz", "seconds"), [(8000, 150, 0.3), (16_000, 90, 1), (48_000, 300, 0.05)]
)
def test_a_pan_is_smooth(sample_rate, hz, seconds, polarity, latency_ms):
    note = vowel(np.full(2 * sample_rate, hz), sample_rate)
    angle = np.interp(np.arange(len(note)) / sample_rate, [0.5, 0.5 + seconds], [0, np.pi / 2])
    gains = np.c_[np.cos(angle), polarity * np.sin(angle)]
    shifted = processed(SHIFT, note[:, None] * gains, sample_rate, latency_ms)
    assert cents_from(hz * FOURTH, (shifted * gains).sum(axis=1), sample_rate)[30:-20].max() < 20
