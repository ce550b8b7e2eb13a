import numpy as np
import pytest
from scipy.signal import periodogram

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
MAINS_HZ = [50, 60, 100, 120]
FOURTH = 2 ** (5 / 12)


def in_a_room(speech, sample_rate, hz, under_db, slope=1):
    """Speech said twice over hum, and the pauses before, between and after, less their edges."""
    second = np.zeros(sample_rate)
    audio = np.r_[second, speech, second, speech, second]
    audio += rms(speech) * 10 ** (-under_db / 20) * mains(hz, len(audio), sample_rate, slope=slope)
    starts = np.arange(3) * (sample_rate + len(speech))
    return audio, [slice(at + sample_rate // 7, at + sample_rate * 19 // 20) for at in starts]


def assert_left_alone(audio, pauses, sample_rate, latency_ms):
    shifted = processed(pyvt.PitchShift(5), audio, sample_rate, latency_ms)
    for pause in pauses:
        assert rms(shifted[pause] - audio[pause]) < 0.01 * rms(audio[pause])


@pytest.mark.parametrize("slope", [0, 1])
@pytest.mark.parametrize("under_db", [15, 30, 60])
@pytest.mark.parametrize("hz", MAINS_HZ)
def test_hum_is_unvoiced(sentence, hz, under_db, slope):
    audio, pauses = in_a_room(sentence.bob, RATE, hz, under_db, slope)
    f0 = np.repeat(pitch(audio, RATE).f0, 80)
    assert not any(f0[pause].any() for pause in pauses)


@pytest.mark.parametrize("latency_ms", LATENCIES_MS)
@pytest.mark.parametrize(
    ("sample_rate", "hz", "under_db"),
    [(8000, 120, 20), (16_000, 60, 50), (44_100, 50, 15), (48_000, 100, 35)],
)
def test_hum_is_not_shifted(sentence, sample_rate, hz, under_db, latency_ms):
    audio, pauses = in_a_room(at_rate(sentence, "alice", sample_rate), sample_rate, hz, under_db)
    assert_left_alone(audio, pauses, sample_rate, latency_ms)


@pytest.mark.parametrize("hz", MAINS_HZ)
def test_hum_in_hiss_is_not_shifted(sentence, hz):
    audio, pauses = in_a_room(sentence.bob, RATE, hz, 30)
    audio += 0.3 * rms(audio[pauses[0]]) * coloured(len(audio), 0)
    assert_left_alone(audio, pauses, RATE, 20)


@pytest.mark.parametrize("hz", MAINS_HZ)
def test_hum_is_still_known_after_a_mute(sentence, hz):
    audio, pauses = in_a_room(sentence.bob, RATE, hz, 20)
    audio[pauses[1].start - RATE // 2 : pauses[1].start - RATE // 20] = 0
    assert_left_alone(audio, pauses, RATE, None)


@pytest.mark.parametrize("latency_ms", [None, 20])
@pytest.mark.parametrize("hz", MAINS_HZ)
def test_hum_keeps_its_pitch_through_a_change_of_voice(sentence, voice, hz, latency_ms):
    audio, pauses = in_a_room(sentence.alice, RATE, hz, 40)
    for processor in pyvt.GenderShift("male"), pyvt.Convert(voice):
        changed = processed(processor, audio, RATE, latency_ms)
        for pause in pauses:
            frequencies, power = periodogram(changed[pause], RATE, "hann")
            on_harmonics = abs(frequencies - hz * np.round(frequencies / hz)) < 4
            assert power[on_harmonics].sum() > 0.95 * power.sum()


@pytest.mark.parametrize("speaker", SPEAKERS)
def test_hum_behind_every_speaker(data, speaker):
    speech, sample_rate = recording(data, speaker)
    for hz, under_db, latency_ms in zip(MAINS_HZ, [15, 50, 20, 35], LATENCIES_MS, strict=True):
        assert_left_alone(*in_a_room(speech, sample_rate, hz, under_db), sample_rate, latency_ms)


@pytest.mark.parametrize("latency_ms", [None, 15])
@pytest.mark.parametrize("hz", [*MAINS_HZ, 110, 180, 240])
@pytest.mark.parametrize(("gain", "vibrato"), [(1, 0), (0.1, 0), (0.01, 0.005)])
def test_a_held_note_is_shifted(sentence, hz, gain, vibrato, latency_ms):
    contour = hz * (1 + vibrato * np.sin(2 * np.pi * 5.3 * np.arange(2 * RATE) / RATE))
    for before in [], sentence.bob:
        audio = np.r_[before, gain * vowel(contour, RATE)]
        shifted = processed(pyvt.PitchShift(5), audio, RATE, latency_ms)[-RATE:]
        assert cents_from(hz * FOURTH, shifted, RATE)[10:-10].max() < 50


@pytest.mark.parametrize("hz", [110, 220])
def test_a_soft_note_over_hum_is_shifted(hz):
    audio = 0.001 * mains(60, 3 * RATE, RATE)
    audio[RATE:] += 0.05 * vowel(np.full(2 * RATE, hz), RATE)
    shifted = pyvt.PitchShift(5)(audio, RATE)[RATE:]
    assert cents_from(hz * FOURTH, shifted, RATE)[10:-10].max() < 50


@pytest.mark.parametrize("hz", [100, 120])
@pytest.mark.parametrize("name", ["soprano-E4", "singing-female", "vignesh"])
def test_a_soft_singer_at_the_pitch_of_buzz_is_voiced(data, name, hz):
    audio, sample_rate = pyvt.read(data / "fullband" / f"{name}.flac")
    f0 = pitch(audio, sample_rate).f0
    halfway = pyvt.PitchShift(6 * np.log2(hz / np.median(f0[f0 > 0])))
    lowered = halfway(halfway(audio, sample_rate), sample_rate)
    loud, soft = (pitch(level * lowered / rms(lowered), sample_rate).f0 for level in (0.3, 0.003))
    assert np.mean(soft[loud > 0] > 0) > 0.9


def test_stretched_hum_keeps_its_pitch():
    stretched = pyvt.TimeStretch(0.7)(0.003 * mains(60, RATE, RATE), RATE)
    assert cents_from(60, 100 * stretched, RATE)[20:-20].max() < 30
