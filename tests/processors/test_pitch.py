"""SetPitch, PitchCorrect, Harmony, Vibrato and Roughness, as Praat's tracker hears them."""

import numpy as np
import parselmouth
import pytest
from numpy.testing import assert_allclose
from parselmouth.praat import call
from scipy.signal import butter, sosfiltfilt

import pyvt
from pyvt import Chain, Curve, Harmony, PitchCorrect, Roughness, SetPitch, Vibrato
from tests.processors.signals import decibels, vowel

RATE = 16_000
TIME = np.arange(2 * RATE) / RATE
LATENCIES = pytest.mark.parametrize("latency_ms", [None, 20])


def hz(note):
    return 440 * 2 ** ((note - 69) / 12)


def sung(notes):
    """Two seconds at these MIDI notes, which are for each sample or share the time."""
    return vowel(hz(np.repeat(notes, len(TIME) // np.size(notes))), RATE)


def track(audio, rate=RATE):
    """Times, and MIDI notes with NaN for unvoiced."""
    pitch = parselmouth.Sound(audio.astype(float), rate).to_pitch(0.005, 70, 900)
    f0 = pitch.selected_array["frequency"]
    return pitch.xs(), 69 + 12 * np.log2(np.where(f0 > 0, f0, np.nan) / 440)


def notes_at(audio, times):
    return np.interp(times, *track(audio))


def vibrato_depth(notes):
    notes = notes[np.isfinite(notes)]
    return np.sqrt(2) * sosfiltfilt(butter(2, [3, 10], "band", fs=200, output="sos"), notes).std()


@LATENCIES
def test_an_edited_contour_is_met(sentence, latency_ms):
    heard = pyvt.analysis.pitch(sentence.bob, RATE)
    wanted = heard.f0 * 2 ** (heard.times / 6)
    times, notes = track(
        SetPitch(Curve(heard.times, wanted))(sentence.bob, RATE, latency_ms=latency_ms)
    )
    voiced = wanted > 0
    cents = 1200 * np.log2(hz(notes) / np.interp(times, heard.times[voiced], wanted[voiced]))
    assert np.nanmedian(abs(cents)) < 10


def test_zeros_leave_the_pitch_alone_and_pull_nothing_down():
    contour = Curve([0, 0.5, 1, 1.5, 2], [hz(60), 0, 0, hz(62), hz(62)])
    made = SetPitch(contour)(sung(55), RATE)
    assert_allclose(
        notes_at(made, [0.1, 0.47, 0.6, 0.9, 1.03, 1.9]), [60, 60, 55, 55, 62, 62], 1e-3
    )


def test_a_live_note_neither_rises_from_zero_nor_falls_to_it():
    keyboard = SetPitch(0)
    stream, parts = keyboard.stream(RATE), np.split(sung(57), 4)
    made = [
        stream.process(part) for part, keyboard.f0_hz in zip(parts, [0, 262, 0, 247], strict=True)
    ]
    notes = track(np.concatenate(made))[1][20:]
    assert notes.min() > 56.8
    assert notes.max() == pytest.approx(60, abs=0.2)


def test_a_later_shift_of_range_centres_on_the_new_contour():
    made = Chain([SetPitch(Curve([0.9, 1.1], hz(np.array([58, 62])))), pyvt.PitchShift(0, 2)])
    assert_allclose(notes_at(made(sung(50), RATE), [0.7, 1.7]), [56, 64], atol=0.05)


@LATENCIES
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [57, 58, 61, 66]),
        ({"key": "Eb", "scale": "major"}, [58, 58, 60, 67]),
        ({"key": "a", "scale": [12, 7]}, [57, 57, 64, 64]),
        ({"tuning_hz": hz(69.5)}, [57.5, 58.5, 60.5, 66.5]),
        ({"amount": 0.5}, [57.2, 58.15, 60.85, 66.1]),
    ],
)
def test_hard_correction_meets_each_note_soon(options, expected, latency_ms):
    audio = sung([57.4, 58.3, 60.7, 66.2])
    made = PitchCorrect(retune_ms=0, **options)(audio, RATE, latency_ms=latency_ms)
    for after in 0.13, 0.45:
        assert_allclose(notes_at(made, np.arange(4) / 2 + after), expected, atol=0.03)


@LATENCIES
@pytest.mark.parametrize(
    ("centre", "depth", "rate_hz"),
    [(60.5, 0.03, 9), (60.5, 0.2, 2.5), (60.5, 0.6, 6), (60.3, 1, 5)],
)
def test_it_does_not_flutter(centre, depth, rate_hz, latency_ms):
    audio = sung(centre + depth * np.sin(2 * np.pi * rate_hz * TIME))
    notes = track(PitchCorrect(retune_ms=0)(audio, RATE, latency_ms=latency_ms))[1][60:]
    assert np.count_nonzero(np.diff(notes.round())) <= 1
    assert abs(notes[-20] - centre) < 0.55


@pytest.mark.parametrize("start", [59, 61.5])
def test_a_scoop_ends_on_the_nearest_note(start):
    audio = sung(np.interp(TIME, [0.1, 0.3], [start, 60 + 0.42 * np.sign(start - 60)]))
    assert_allclose(notes_at(PitchCorrect(retune_ms=0)(audio, RATE), [0.8, 1.9]), 60, atol=0.02)


def test_slow_correction_centres_the_note_and_keeps_vibrato_and_slides():
    slow = PitchCorrect(retune_ms=150)
    notes = track(slow(sung(60.35 + 0.7 * np.sin(2 * np.pi * 5 * TIME)), RATE))[1][150:350]
    assert notes.mean() == pytest.approx(60, abs=0.05)
    assert vibrato_depth(notes) == pytest.approx(0.7, rel=0.1)
    slide = Curve([0.5, 1], [55, 62])
    times, notes = track(slow(sung(slide(TIME)), RATE))
    assert_allclose(notes, slide(times), atol=0.2)


def test_key_and_scale_change_live_and_at_once():
    correct = PitchCorrect("C", [0], retune_ms=0)
    stream, parts = correct.stream(RATE), np.split(sung(61.2), 4)
    changes = [("C", [0]), ("D", [0]), ("C", "minor"), (11, [0])]
    made = [
        stream.process(part)
        for part, (correct.key, correct.scale) in zip(parts, changes, strict=True)
    ]
    assert_allclose(notes_at(np.concatenate(made), np.arange(4) / 2 + 0.1), [60, 62, 62, 59], 1e-3)
    assert (correct.key, correct.scale) == ("B", (0,))


@pytest.mark.parametrize("name", ["singing-female", "soprano-E4", "vignesh"])
@pytest.mark.parametrize("cents", [-40, 0, 40])
@pytest.mark.slow
def test_real_singing_is_corrected(name, cents, data):
    audio, rate = pyvt.read(data / f"fullband/{name}.flac")
    rate = round(rate * 2 ** (cents / 1200))
    for latency_ms in None, 20:
        hard, slow = (
            track(PitchCorrect(retune_ms=ms)(audio, rate, latency_ms=latency_ms), rate)[1]
            for ms in (0, 150)
        )
        assert np.nanmedian(abs(hard - hard.round())) < 0.05
        assert vibrato_depth(slow) > 0.8 * vibrato_depth(track(audio, rate)[1])


@LATENCIES
@pytest.mark.parametrize(
    ("steps", "expected"), [(2, [59, 60, 62, 69]), (-3, [50, 52, 54, 60]), (7, [67, 69, 71, 78])]
)
def test_harmony_counts_steps_of_the_scale_and_keeps_the_singer_s_tuning(
    steps, expected, latency_ms
):
    made = Harmony(steps, "G")(sung([55.2, 57.2, 59.2, 66.2]), RATE, latency_ms=latency_ms)
    assert_allclose(notes_at(made, np.arange(4) / 2 + 0.15) - 0.2, expected, atol=0.03)


def test_harmony_after_correction_is_in_tune():
    made = Chain([PitchCorrect(retune_ms=0), Harmony(2)])(sung([59.7, 62.3]), RATE)
    assert_allclose(notes_at(made, [0.5, 1.5]), [64, 65], atol=0.02)


@pytest.mark.parametrize("before", [[], [pyvt.Limiter()]])
@LATENCIES
def test_vibrato_s_phase_is_the_integral_of_its_rate(before, latency_ms):
    chain = Chain([*before, Vibrato(Curve([0, 2], [3, 7]), semitones=0.8)])
    times, notes = track(chain(sung(60), RATE, latency_ms=latency_ms))
    assert_allclose(notes[9:], 60 + 0.8 * np.sin(2 * np.pi * (3 * times + times**2))[9:], atol=0.1)


def test_roughness_adds_jitter_and_shimmer_and_keeps_pitch_and_level():
    audio, found = sung(50), []
    for amount in 0, 0.2, 0.5:
        made = Roughness(amount)(audio, RATE)
        sound = parselmouth.Sound(made.astype(float), RATE)
        pulses, limits = (
            call(sound, "To PointProcess (periodic, cc)", 90, 300),
            (0, 0, 1e-4, 0.02, 1.3),
        )
        jitter = call(pulses, "Get jitter (local)", *limits)
        found.append([jitter, call([sound, pulses], "Get shimmer (local)", *limits, 1.6)])
        assert 1 / call(pulses, "Get mean period", *limits) == pytest.approx(hz(50), rel=0.005)
        assert decibels(made) == pytest.approx(decibels(audio), abs=0.5)
    assert (np.diff(found, axis=0) > [0.005, 0.03]).all()


def test_growl_adds_the_octave_below():
    audio = vowel(np.full(RATE, 200), RATE)
    made = Roughness(0, growl=1)(audio, RATE)
    power = abs(np.fft.rfft(made * np.hanning(RATE))) ** 2
    between, on = (sum(power[k - 9 : k + 9].sum() for k in range(f, 3000, 200)) for f in (100, 200))
    assert between > 0.2 * on
    assert decibels(made) == pytest.approx(decibels(audio), abs=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"key": "H"}, "such as C"),
        ({"key": "Am"}, "name alone"),
        ({"key": ""}, "such as C"),
        ({"key": 12}, "0 to 11"),
        ({"scale": "sad"}, "one of chromatic"),
        ({"scale": []}, "list of semitones"),
        ({"scale": 5}, "list of semitones"),
        ({"scale": [0, 3.5]}, "whole number"),
        ({"scale": Curve([0], [1])}, "no Curve"),
        ({"steps": 1.5}, "whole number"),
    ],
)
def test_bad_music_is_refused(options, message):
    with pytest.raises(pyvt.InvalidValueError, match=message):
        Harmony(**options)
