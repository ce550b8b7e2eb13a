"""Each voice effect does what it says, as Praat hears it."""

from pathlib import Path

import numpy as np
import pytest
from parselmouth import Sound
from scipy.signal import periodogram

import pyvt
from tests.processors.signals import decibels, noise, vowel

RATE = 16_000


def f0_of(audio, rate=RATE, floor=55, ceiling=900):
    track = Sound(np.asarray(audio, float).ravel(), rate).to_pitch(0.01, floor, ceiling)
    return track.selected_array["frequency"]


def voiced(f0):
    return f0[f0 > 0]


def second_formant(audio):
    """Where the harmonics between the first and the third formant peak."""
    audio = audio[RATE // 4 : RATE * 3 // 4]
    hz, power = periodogram(audio, RATE, "hann")
    between = (hz > 950) & (hz < 1950)
    return hz[between][power[between].argmax()]


def shift_errors(audio, rate, semitones, latency_ms=None):
    """In cents, for the voiced frames. One that loses its voicing is far off."""
    ratio = 2 ** (semitones / 12)
    shifted = pyvt.PitchShift(semitones)(audio, rate, latency_ms=latency_ms)
    before, after = (f0_of(x, rate, 40, 900 * max(1, ratio)) for x in (audio, shifted))
    measurable = before * ratio > 60  # Praat loses track of a moving pitch below this
    return 1200 * np.abs(np.log2(np.maximum(after, 1)[measurable] / before[measurable] / ratio))


@pytest.mark.parametrize("latency_ms", [None, 40])
@pytest.mark.parametrize("semitones", [-12, -5, 5, 12])
def test_pitch_shift_is_in_tune_and_as_loud(sentence, semitones, latency_ms):
    assert np.median(shift_errors(sentence.alice, RATE, semitones, latency_ms)) < 10
    shifted = pyvt.PitchShift(semitones)(sentence.alice, RATE, latency_ms=latency_ms)
    assert decibels(shifted) == pytest.approx(decibels(sentence.alice), abs=1)


@pytest.mark.parametrize("semitones", [-12, -5, 5, 12])
@pytest.mark.parametrize(
    "pattern",
    ["speakers/*/*051.flac", "fullband/vctk*", "fullband/si*", "fullband/so*", "fullband/vi*"],
)
def test_pitch_shift_is_in_tune_on_real_speech_and_song(data, pattern, semitones):
    errors = [shift_errors(*pyvt.read(path), semitones) for path in data.glob(pattern)]
    errors = np.concatenate(errors)
    print(pattern, semitones, np.median(errors), np.mean(errors < 100))
    assert np.median(errors) < 10
    assert np.mean(errors < 100) > 0.8


def test_pitch_shift_keeps_the_formants():
    audio = vowel(np.full(RATE, 100), RATE)
    shifted = pyvt.PitchShift(5)(audio, RATE)
    assert second_formant(shifted) == pytest.approx(second_formant(audio), rel=0.03)


@pytest.mark.parametrize("ratio", [0, 0.5, 2])
def test_range_ratio_scales_the_intonation(ratio):
    audio = vowel(150 * 1.1 ** np.sin(np.arange(4 * RATE) * 12 / RATE), RATE)
    scaled = pyvt.PitchShift(range_ratio=ratio)(audio, RATE)
    before, after = (np.log(voiced(f0_of(x[2 * RATE :]))).std() for x in (audio, scaled))
    assert after / before == pytest.approx(ratio, abs=0.15)


@pytest.mark.parametrize(
    ("processor", "ratio"),
    [
        (pyvt.FormantShift(0.85), 0.85),
        (pyvt.FormantShift(1.2), 1.2),
        (pyvt.FrequencyWarp([600, 1300, 2500], [600, 1690, 2500]), 1.3),
    ],
)
def test_formants_move_and_pitch_stays(processor, ratio):
    audio = vowel(np.full(RATE, 100), RATE)
    moved = processor(audio, RATE)
    assert second_formant(moved) == pytest.approx(ratio * second_formant(audio), rel=0.04)
    assert np.median(f0_of(moved)) == pytest.approx(100, rel=0.002)


@pytest.mark.parametrize(
    ("to", "f0", "new_f0", "ratio"),
    [("female", 90, 215, 1.25), ("female", 130, 215, 1.25), ("male", 190, 100, 0.8)],
)
def test_gender_shift_adapts_to_the_speaker(to, f0, new_f0, ratio):
    audio = vowel(np.full(2 * RATE, f0), RATE)
    shifted = pyvt.GenderShift(to)(audio, RATE)[RATE:]
    assert np.median(f0_of(shifted)) == pytest.approx(new_f0, rel=0.03)
    assert second_formant(shifted) == pytest.approx(ratio * 1300, rel=0.08)


@pytest.mark.parametrize("earlier_hz", [210, 1000])
def test_gender_shift_soon_follows_a_new_speaker(earlier_hz):
    audio = np.append(
        3 * vowel(np.full(3 * RATE, earlier_hz), RATE), vowel(np.full(3 * RATE, 110), RATE)
    )
    shifted = pyvt.GenderShift("female")(audio, RATE)[-RATE:]
    assert np.median(f0_of(shifted)) == pytest.approx(215, rel=0.15)


def test_whisper_keeps_both_spaced_microphones(sentence):
    whispered = pyvt.Whisper()(np.c_[sentence.bob, np.roll(sentence.bob, 12)], RATE)
    assert decibels(whispered[:, 0]) == pytest.approx(decibels(whispered[:, 1]), abs=1)


def test_gender_shift_leaves_a_voice_that_is_there_already():
    audio = vowel(np.full(2 * RATE, 260), RATE)
    np.testing.assert_allclose(
        pyvt.GenderShift("female")(audio, RATE)[RATE:-800], audio[RATE:-800], atol=1e-3
    )


def test_whisper_has_no_pitch_and_keeps_the_level_of_noise(sentence):
    whispered = pyvt.Whisper()(sentence.bob, RATE)
    assert len(voiced(f0_of(whispered, ceiling=300))) < 0.1 * len(voiced(f0_of(sentence.bob)))
    hiss = noise(RATE)
    assert decibels(pyvt.Whisper()(hiss, RATE)) == pytest.approx(decibels(hiss), abs=1)


@pytest.mark.parametrize("speed", [0.25, 0.8, 1.3, 4])
def test_time_stretch_keeps_pitch_and_moves_time(speed):
    audio = np.pad(vowel(np.full(2 * RATE, 137), RATE), RATE)
    stretched = pyvt.TimeStretch(speed)(audio, RATE)
    assert np.median(voiced(f0_of(stretched))) == pytest.approx(137, rel=0.003)
    start, end = np.flatnonzero(np.abs(stretched) > 0.1)[[0, -1]] * speed / RATE
    assert (start, end) == pytest.approx((1, 3), abs=0.06)


@pytest.mark.parametrize("speed", [0.25, 0.5, 2])
def test_stretched_noise_has_no_pitch(speed):
    assert (f0_of(pyvt.TimeStretch(speed)(noise(2 * RATE), RATE)) > 0).mean() < 0.05


@pytest.mark.parametrize(
    "make",
    [
        lambda: pyvt.GenderShift("robot"),
        lambda: pyvt.FrequencyWarp([500, 400], [500, 600]),
        lambda: pyvt.FrequencyWarp([500], [500, 600]),
        lambda: pyvt.FrequencyWarp([np.nan], [500]),
        lambda: pyvt.Convert("bob.pyvt"),
    ],
)
def test_bad_settings_are_refused(make):
    with pytest.raises(pyvt.InvalidValueError):
        make()


@pytest.mark.parametrize("stored", [False, True])
def test_convert_rises_with_its_input_and_keeps_sung_intervals(stored, voice):
    if stored:
        voice = pyvt.Voice.load(Path(__file__).parents[1] / "voices/version-1/gmm.pyvt")
    notes = 100 * 2 ** (np.arange(0, 42, 2) / 12)
    made = [pyvt.Convert(voice)(vowel(np.full(RATE // 2, hz), RATE), RATE) for hz in notes]
    steps = 12 * np.diff(np.log2([np.median(voiced(f0_of(x, RATE, 45, 1200))) for x in made]))
    assert steps.min() > 0
    assert steps[-3:] == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize("hz", [380, 400, 450, 600])
def test_a_converted_high_note_keeps_its_fundamental(hz, alice, bob):
    voice = pyvt.train(sorted(bob.iterdir())[:6], sorted(alice.iterdir())[:6])
    made = pyvt.Convert(voice)(vowel(np.full(RATE, hz), RATE), RATE)[RATE // 4 :]
    f0 = np.median(voiced(f0_of(made, RATE, 200, 1500)))
    frequencies, power = periodogram(made, RATE, "hann")
    first, second = (power[abs(frequencies / f0 - k) < 0.1].sum() for k in (1, 2))
    assert first > second / 50
