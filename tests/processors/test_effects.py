import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import butter, sosfilt

from pyvt import Gain, HighPass, Limiter, NoiseGate
from tests.processors.signals import decibels, hum, noise, speech

RATES = [8_000, 44_100, 192_000]


def test_gain():
    assert_array_equal(Gain()(noise(100), 8_000), noise(100))
    assert_allclose(Gain(-20)(noise(100), 8_000), noise(100) / 10, rtol=1e-6)


def test_a_change_is_a_straight_ramp_of_20_ms():
    gain = Gain()
    stream = gain.stream(48_000)
    gain.gain_db = -20
    expected = np.interp(np.arange(1, 2001), [0, 960], [1, 0.1])
    assert_allclose(stream.process(np.ones(2000)), expected, rtol=1e-6)


@pytest.mark.parametrize("sample_rate", RATES)
@pytest.mark.parametrize("cutoff_hz", [1, 70, 3000, 20_000])
def test_high_pass_is_scipy_s_butterworth(cutoff_hz, sample_rate):
    audio = noise(5000, 2) + 0.5
    sections = butter(2, min(cutoff_hz, 0.45 * sample_rate), "high", fs=sample_rate, output="sos")
    assert_allclose(HighPass(cutoff_hz)(audio, sample_rate), sosfilt(sections, audio, 0), atol=1e-6)


@pytest.mark.parametrize("sample_rate", RATES)
def test_the_gate_passes_speech_and_silences_what_is_below_its_threshold(sample_rate):
    floor = noise(sample_rate // 2, 2, level=0.003)
    assert -56 < decibels(floor) < -54
    talk = hum(sample_rate, 2, seconds=0.5) * [0, 1]
    audio = (np.tile(floor, (3, 1)) + np.concatenate([0 * talk, talk, 0 * talk])).astype("f4")
    before, during, after = np.split(NoiseGate(-50)(audio, sample_rate), 3)
    onset = sample_rate // 50
    assert not before.any()
    assert_array_equal(during[onset:], np.split(audio, 3)[1][onset:])
    assert after[: sample_rate // 10].all()
    assert not after[sample_rate // 4 :].any()


@pytest.mark.parametrize("sample_rate", RATES)
@pytest.mark.parametrize("ceiling_db", [0, -1, -7.3, -60])
@pytest.mark.parametrize("level", [1.5, 1e3, 1e9])
@pytest.mark.filterwarnings("ignore:audio has a peak")
def test_no_sample_passes_the_ceiling(level, ceiling_db, sample_rate):
    spikes = level * noise(sample_rate // 2, 2, level=1) ** 15
    peak = float(abs(Limiter(ceiling_db)(spikes, sample_rate)).max())
    assert 0.99 <= peak / 10 ** (ceiling_db / 20) <= 1


def test_the_limiter_leaves_quiet_audio_alone_even_after_loud():
    quiet = speech(16_000, 2)
    assert_array_equal(Limiter()(quiet, 16_000), quiet)
    result = Limiter()(np.concatenate([100 * quiet, quiet]), 16_000)
    assert_array_equal(result[-8_000:], quiet[-8_000:])


def test_the_limiter_turns_a_low_tone_down_without_distorting_it():
    tone = np.sin(2 * np.pi * 60 * np.arange(48_000) / 48_000)[:, None] * [4, 1]
    assert_allclose(Limiter(0)(tone, 48_000)[4800:-4800], tone[4800:-4800] / 4, atol=1e-4)
