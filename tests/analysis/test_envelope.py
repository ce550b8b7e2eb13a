import numpy as np
import pysptk
import pytest
from scipy.signal import freqz, lfilter, resample_poly

from pyvt.analysis import envelope, mel_cepstra

RATE = 16_000


@pytest.mark.parametrize("sample_rate", [8000, 44_100, 192_000])
def test_white_noise_has_its_density(sample_rate):
    found = envelope(np.random.default_rng(0).normal(0, 0.1, 2 * sample_rate), sample_rate)
    power = np.exp(2 * found.log_amplitude[5:-5].astype(float)).mean(axis=0)
    np.testing.assert_allclose(power, 0.01 / sample_rate, rtol=0.25)


@pytest.mark.parametrize("period", [64, 100, 160])
def test_pulses_through_a_filter_give_the_filter(period):
    poles = np.poly(0.85 * np.exp([0.5j, -0.5j, 1.5j, -1.5j]))
    found = envelope(lfilter([1], poles, np.arange(RATE) % period == 0), RATE)
    response = freqz([1], poles, found.frequencies, fs=RATE)[1]
    expected = np.log(np.abs(response) / np.sqrt(period * RATE))
    errors = (found.log_amplitude[60:-10] - expected)[:, found.frequencies > RATE / period]
    assert np.abs(errors).max() < 0.15


def test_mel_cepstra_are_sptks(sentence):
    found, cepstra = envelope(sentence.bob, RATE), mel_cepstra(sentence.bob, RATE, order=24)
    bins = np.linspace(0, RATE / 2, 513)
    rows = np.array([np.interp(bins, found.frequencies, row) for row in found.log_amplitude[::20]])
    expected = pysptk.sp2mc(np.exp(2 * rows), 24, 0.42)
    np.testing.assert_allclose(cepstra.coefficients[::20], expected, atol=0.03)


def test_envelopes_mean_the_same_at_every_rate(sentence):
    low, high = envelope(sentence.bob, RATE), envelope(resample_poly(sentence.bob, 3, 1), 48_000)
    difference = low.log_amplitude[:, :70] - high.log_amplitude[:, :70]
    assert np.median(np.abs(difference)) < 0.03
