"""Faults reported against other tools, tried on every processor."""

import numpy as np
import parselmouth
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pyvt
from tests.processors.cases import ALL, VOICE
from tests.processors.conformance import CLICK, MOST_GAIN, hostile_signals, neutralised
from tests.processors.signals import decibels, hum, roughness, speech, vowel

RATE = 16_000


def median_f0(audio, sample_rate):
    pitch = parselmouth.Sound(audio.astype(float), sample_rate).to_pitch(pitch_floor=50)
    f0 = pitch.selected_array["frequency"]
    return np.median(f0[f0 > 0])


@pytest.mark.parametrize("shape", [(0,), (1,), (300,), (0, 2), (1, 2), (300, 2), (300, 32)])
@pytest.mark.parametrize("name", ALL)
def test_short_audio(name, shape, make):
    processor = make(name)
    audio = np.resize(speech(RATE)[2000:], shape)
    result = processor(audio, RATE)
    assert result.shape == (round(shape[0] / getattr(processor, "speed", 1)), *shape[1:])
    assert result.dtype == np.float32
    assert (abs(result) <= MOST_GAIN * abs(speech(RATE)).max()).all()


@pytest.mark.parametrize("name", ALL)
def test_layout_and_type_change_nothing(name, make):
    processor = make(name)
    whole = (speech(RATE, 2)[:4000] * 2**15).astype(np.int16)
    audio = whole / np.float32(2**15)
    expected = processor(audio, RATE)
    for other in (whole, np.asfortranarray(audio, np.float64), np.repeat(audio, 2, axis=0)[::2]):
        assert_array_equal(processor(other, RATE), expected, strict=True)
    assert_array_equal(processor(audio.T, RATE, channels_first=True), expected.T)


@pytest.mark.parametrize("name", ALL)
def test_channels_first_is_never_guessed(name, make):
    with pytest.raises(pyvt.InvalidValueError, match="channels_first=True"):
        make(name)(np.zeros((2, 48_000)), 48_000)


@pytest.mark.parametrize("image", [(1, 0), (0, 1), (1, -1), (1, 0.5)])
@pytest.mark.parametrize("name", [*VOICE, "TimeStretch"])
def test_stereo_keeps_its_image_and_is_changed_as_mono_is(name, image, make, sentence):
    processor, rate = make(name), sentence.sample_rate
    mono, stereo = processor(sentence.alice, rate), processor(np.outer(sentence.alice, image), rate)
    louder = stereo[:, np.argmax(image)]
    assert_allclose(stereo, np.outer(louder, image), atol=1e-3)
    assert abs(decibels(louder) - decibels(mono)) < 1
    if name != "Whisper":
        assert median_f0(louder, rate) == pytest.approx(median_f0(mono, rate), rel=0.03)


@pytest.mark.parametrize("name", [*VOICE, "TimeStretch"])
def test_a_dc_offset_neither_buzzes_nor_changes_the_voice(name, make, sentence):
    processor, rate = make(name), sentence.sample_rate
    audio = np.pad(sentence.alice, rate)
    clean, offset = (pyvt.HighPass(30)(processor(audio + dc, rate), rate) for dc in (0, 0.2))
    spoken = slice(rate // 2, -rate // 2)
    assert abs(decibels(offset[spoken]) - decibels(clean[spoken])) < 1
    assert decibels(offset[-rate // 2 : -rate // 4]) < -60
    if name != "Whisper":
        assert median_f0(offset, rate) == pytest.approx(median_f0(clean, rate), rel=0.03)


@pytest.mark.parametrize("latency_ms", [None, 40, 20])
@pytest.mark.parametrize("sample_rate", [8_000, 11_025, 48_000])
@pytest.mark.parametrize("f0", [60, 200])
@pytest.mark.parametrize("semitones", [-1, 5, 12])
def test_pitch_is_right_at_low_rates_and_on_a_low_voice(semitones, f0, sample_rate, latency_ms):
    audio = vowel(np.full(sample_rate // 2, f0), sample_rate)
    result = pyvt.PitchShift(semitones)(audio, sample_rate, latency_ms=latency_ms)
    assert median_f0(result, sample_rate) == pytest.approx(f0 * 2 ** (semitones / 12), rel=0.01)
    assert abs(decibels(result) - decibels(audio)) < 3


@pytest.mark.parametrize("latency_ms", [None, 40, 20])
@pytest.mark.parametrize("semitones", [-24, 24])
@pytest.mark.parametrize("ratio", [0.5, 2])
@pytest.mark.parametrize("speed", [0.25, 4])
def test_extreme_settings_on_a_low_voice(speed, ratio, semitones, latency_ms, voice):
    audio = speech(RATE, f0=55)
    effects = [pyvt.PitchShift(semitones, range_ratio=4), pyvt.FormantShift(ratio)]
    chain = pyvt.Chain([pyvt.Convert(voice), *effects, *effects, pyvt.TimeStretch(speed)])
    result = chain(audio, RATE, latency_ms=latency_ms)
    assert len(result) == round(RATE / speed)
    assert 0.01 < abs(result).max() / abs(audio).max() < MOST_GAIN


@pytest.mark.parametrize("latency_ms", [None, 40, 20])
@pytest.mark.parametrize("sample_rate", [8_000, 44_100])
@pytest.mark.parametrize("name", VOICE)
def test_neutral_settings_give_back_any_signal(name, sample_rate, latency_ms, make):
    hostile = hostile_signals(sample_rate, 2)
    others = [hostile[kind] for kind in ("full-scale noise", "DC", "silence", "impulses")]
    audio = np.concatenate([speech(sample_rate, 2, f0=60), *others, speech(sample_rate, 2)])
    result = neutralised(make(name))(audio, sample_rate, latency_ms=latency_ms)
    assert_allclose(result, audio, atol=1e-3, rtol=0)


def test_a_speed_of_1_gives_back_the_input():
    assert_allclose(pyvt.TimeStretch()(speech(RATE, 2), RATE), speech(RATE, 2), atol=1e-3, rtol=0)


@pytest.mark.parametrize("latency_ms", [40, 20])
@pytest.mark.parametrize(
    ("name", "parameter", "values"),
    [
        ("PitchShift", "semitones", (-2, 0, 2)),
        ("FormantShift", "ratio", (0.9, 1, 1.1)),
        ("GenderShift", "amount", (0.3, 0, 0.3)),
        ("Convert", "amount", (0.3, 0, 0.3)),
    ],
)
def test_a_sweep_through_neutral_is_smooth(name, parameter, values, latency_ms, make):
    processor, rate = neutralised(make(name)), 48_000
    first, neutral, last = values
    setattr(processor, parameter, first)
    stream, audio = processor.stream(rate, latency_ms=latency_ms), hum(rate, seconds=3)
    path = np.interp(
        np.arange(300), [30, 60, 70, 100, 130], [first, neutral, neutral, last, neutral]
    )
    parts = []
    for value, block in zip(path, np.split(audio, len(path)), strict=True):
        setattr(processor, parameter, value)
        parts.append(stream.process(block))
    result = np.concatenate([*parts, stream.flush()])[stream.latency :]
    assert roughness(result[rate // 4 : -rate // 10]) < CLICK * roughness(audio)
    # A crossfade to the dry signal would cancel in places.
    levels = [decibels(part) for part in np.split(result, 60)[5:-2]]
    assert min(levels) > decibels(audio) - 3
    assert_allclose(result[-rate // 2 :], audio[-rate // 2 :], atol=1e-3, rtol=0)
