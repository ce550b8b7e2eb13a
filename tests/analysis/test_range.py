import numpy as np
import pytest

import pyvt
from pyvt.analysis import pitch
from tests.analysis.rooms import LATENCIES_MS, cents_from, processed
from tests.processors.signals import vowel

pytestmark = [
    pytest.mark.parametrize("sample_rate", [8000, 11_025, 16_000, 44_100, 48_000]),
    pytest.mark.parametrize("hz", [50, 1100]),
]


def tone_and_vowel(hz, sample_rate):
    tone = 0.3 * np.sin(2 * np.pi * hz * np.arange(sample_rate) / sample_rate)
    return tone, vowel(np.full(sample_rate, hz), sample_rate)


def test_an_end_is_tracked(hz, sample_rate):
    for audio in tone_and_vowel(hz, sample_rate):
        f0 = pitch(audio, sample_rate).f0[15:-15]
        np.testing.assert_allclose(f0, hz, rtol=0.01)
        assert 50 <= f0.min() <= f0.max() <= 1100


@pytest.mark.parametrize("semitones", [-4, 4])
def test_an_end_is_shifted(hz, sample_rate, semitones):
    for audio in tone_and_vowel(hz, sample_rate):
        for latency_ms in LATENCIES_MS:
            shifted = processed(pyvt.PitchShift(semitones), audio, sample_rate, latency_ms)
            assert cents_from(hz * 2 ** (semitones / 12), shifted, sample_rate)[30:-20].max() < 30
