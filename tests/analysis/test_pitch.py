import numpy as np
import parselmouth
import pysptk
import pytest

import pyvt
from pyvt.analysis import pitch
from tests.processors.signals import noise, vowel

RATE = 16_000


def cents(f0, expected):
    return 1200 * np.abs(np.log2(np.maximum(f0, 1) / expected))


@pytest.mark.parametrize("sample_rate", [8000, 11_025, 44_100, 192_000])
@pytest.mark.parametrize("f0", [55, 123, 440, 1000])
def test_a_steady_vowel(sample_rate, f0):
    found = pitch(vowel(np.full(sample_rate // 2, f0), sample_rate), sample_rate)
    assert cents(found.f0[10:-10], f0).max() < 10


def test_a_glide_is_on_time():
    contour = np.geomspace(100, 300, RATE)
    found = pitch(vowel(contour, RATE), RATE, hop_ms=7)
    expected = np.interp(found.times, np.arange(RATE) / RATE, contour)
    assert np.median(cents(found.f0, expected)) < 10


@pytest.mark.parametrize(("first", "second"), [(200, 400), (60, 120), (400, 200)])
def test_an_octave_leap_is_followed(first, second):
    f0 = pitch(vowel(np.repeat([first, second], RATE), RATE), RATE).f0
    assert cents(f0[20:190], first).max() < 20
    assert cents(f0[215:-10], second).max() < 20


@pytest.mark.parametrize("audio", [[], [1.0], np.zeros(RATE), np.ones(RATE), noise(RATE)])
def test_what_has_no_pitch_is_unvoiced(audio):
    found = pitch(audio, RATE)
    assert len(found.f0) == len(found.times) == -(-len(audio) // 80)
    assert not found.f0.any()


def test_level_and_polarity_change_nothing(sentence):
    expected = pitch(sentence.alice, RATE).f0
    np.testing.assert_allclose(pitch(sentence.alice / -64, RATE).f0, expected, rtol=1e-3)
    opposed = pitch(np.outer(sentence.alice, [1, -1]), RATE).f0
    assert np.isclose(opposed, expected, rtol=0.01).mean() > 0.98


@pytest.mark.parametrize("options", [{"min_hz": 0}, {"min_hz": 300, "max_hz": 200}, {"hop_ms": 0}])
def test_bad_options_are_refused(options):
    with pytest.raises(pyvt.InvalidValueError, match=next(iter(options))):
        pitch(np.zeros(100), RATE, **options)


def ours(audio, rate):
    return pitch(audio, rate, hop_ms=15).f0


def rapt(audio, rate):
    # Its frames start, rather than centre, at their times. This shift scores best.
    return pysptk.rapt(np.pad(audio, (rate // 100, 0)) * 32767, rate, rate * 15 // 1000, 55, 600)


def praat(audio, rate):
    track = parselmouth.Sound(audio, rate).to_pitch(0.005, 55, 600)
    return np.nan_to_num([*map(track.get_value_at_time, np.arange(0, len(audio) / rate, 0.015))])


@pytest.mark.parametrize("snr_db", [np.inf, 10])
def test_errs_less_than_rapt_and_praat(data, snr_db):
    rng, wrong = np.random.default_rng(0), {ours: [], rapt: [], praat: []}
    for path in sorted((data / "pitch").glob("*.flac")):
        audio, rate = pyvt.read(path)
        audio += rng.normal(0, audio.std() * 10 ** (-snr_db / 20), len(audio))
        truth = np.loadtxt(path.with_suffix(".f0ref"))
        for tracker, frames in wrong.items():
            f0 = tracker(audio, rate)[: len(truth)]
            frames.extend(np.abs(f0 - truth[: len(f0)]) > 0.2 * truth[: len(f0)])
    errors = {tracker.__name__: 100 * np.mean(frames) for tracker, frames in wrong.items()}
    print(errors)
    assert errors["ours"] < min(errors["rapt"], errors["praat"])


def test_confidence_falls_as_noise_rises_and_is_zero_where_unvoiced():
    tone = np.sin(2 * np.pi * 180 * np.arange(16_000) / 16_000) * (np.arange(16_000) < 8000)
    noise, means = np.random.default_rng(0).standard_normal(16_000), []
    for level in 0, 0.4, 0.8:
        found = pitch(tone + level * noise, 16_000, hop_ms=10)
        np.testing.assert_array_equal(found.confidence > 0, found.f0 > 0)
        means.append(found.confidence[5:45].mean())
    assert 1 >= means[0] > 0.99 > means[1] > means[2] + 0.05 > 0.5


def test_a_result_can_be_made_without_a_confidence():
    heard = pyvt.analysis.pitch(np.zeros(800), 16_000)
    assert pyvt.analysis.Pitch(heard.times, heard.f0).confidence.size == 0
