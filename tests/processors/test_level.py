"""Voice processors keep loudness, leave pauses alone, and add no noise to singing."""

import numpy as np
import pytest
from parselmouth import Sound, praat
from scipy.signal import butter, sosfilt, welch

import pyvt
from pyvt import Chain, Convert, FormantShift, FrequencyWarp, GenderShift, PitchShift, Whisper
from tests.analysis.rooms import SPEAKERS, coloured, mains, processed, recording, rms
from tests.processors.signals import decibels, vowel

RATE = 16_000
EFFECTS = [
    Chain([PitchShift(14), FormantShift(1.4)]),
    Chain([PitchShift(-10), FormantShift(0.7)]),
    PitchShift(24),
    FormantShift(0.5),
    FormantShift(2),
    FrequencyWarp([500, 1500], [900, 1800]),
    GenderShift("female"),
    GenderShift("male"),
    Whisper(),
]
OCTAVES_HZ = [60, 125, 250, 500, 1000, 2000, 4000, 7000]


def assert_as_loud(audio, rate, voice):
    for processor in [*EFFECTS, Convert(voice), Chain([Convert(voice), *EFFECTS[:2]])]:
        for latency_ms in None, 20:
            gain_db = decibels(processed(processor, audio, rate, latency_ms)) - decibels(audio)
            assert abs(gain_db) < 1, (processor, latency_ms)


@pytest.mark.parametrize("name", ["alice", "bob"])
@pytest.mark.parametrize("band_hz", [(20, 7900), (300, 3400)])
def test_loudness_is_kept(name, band_hz, sentence, voice):
    band = butter(6, band_hz, "bandpass", fs=RATE, output="sos")
    assert_as_loud(sosfilt(band, getattr(sentence, name)), RATE, voice)


@pytest.mark.parametrize("speaker", [*SPEAKERS, "fullband/singing-female.*", "fullband/vignesh.*"])
def test_real_voices_keep_their_loudness(speaker, data, voice):
    assert_as_loud(*recording(data, speaker), voice)


def rise_db(before, after, rate):
    """Of the octave that rises most."""
    hz, power = welch(np.array([before, after]), rate, nperseg=rate // 16)
    bands = np.add.reduceat(power, np.searchsorted(hz, OCTAVES_HZ), axis=1)[:, :-1]
    return 10 * np.log10(bands[1] / bands[0]).max()


@pytest.mark.parametrize("latency_ms", [None, 20])
@pytest.mark.parametrize("snr_db", [15, 35])
@pytest.mark.parametrize("room", ["hiss", "rumble", "fan", "hum"])
def test_no_band_of_a_pause_rises(room, snr_db, latency_ms, sentence, voice):
    said = np.pad(sentence.alice, (RATE, 0))
    speech = np.concatenate([said, said, np.zeros(RATE)])
    frames = len(speech)
    noise = {
        "hiss": coloured(frames, 0),
        "rumble": coloured(frames, 1),
        "fan": coloured(frames, 0.5) * (1 + 0.4 * np.sin(np.arange(frames) * 2 * np.pi * 9 / RATE)),
        "hum": mains(60, frames, RATE) + 0.1 * coloured(frames, 0),
    }[room]
    audio = speech + noise * rms(sentence.alice) * 10 ** (-snr_db / 20)
    for processor in Convert(voice), GenderShift("male"):
        made = processed(processor, audio, RATE, latency_ms)
        for start in np.arange(3) * len(said):
            pause = slice(start, start + 9 * RATE // 10)
            assert rise_db(audio[pause], made[pause], RATE) < 1


@pytest.mark.parametrize("latency_ms", [None, 20])
@pytest.mark.parametrize("name", [228, 230, 243, 254])
def test_the_room_before_real_speech_is_not_raised(name, latency_ms, data, voice):
    audio, rate = pyvt.read(data / f"fullband/vctk-p{name}.flac")
    loud = np.flatnonzero(abs(audio) > 0.1 * abs(audio).max())[0] - rate // 8
    made = processed(Convert(voice), audio, rate, latency_ms)
    assert rise_db(audio[:loud], made[:loud], rate) < 1


@pytest.mark.parametrize("latency_ms", [None, 20])
@pytest.mark.parametrize("seconds", [0.4, 3])
def test_a_whisper_does_not_pass_for_a_pause(seconds, latency_ms, voice, sentence):
    whisper = np.pad(Whisper()(sentence.alice, RATE)[3200:][: int(seconds * RATE)], (RATE, 0))
    audio = whisper + 1e-4 * coloured(len(whisper), 0)
    made = processed(Convert(voice), audio, RATE, latency_ms)
    heard, changed = ((x.reshape(-1, 320) ** 2).sum(axis=1) for x in (audio, made - audio))
    assert heard[changed < 0.03 * heard].sum() < 0.1 * heard.sum()


def harmonicity(sound):
    values = sound.to_harmonicity_cc().values
    return values[values > -200].mean()


def assert_as_clear_as_praat(audio, rate):
    sound = Sound(np.float64(audio), rate)
    theirs = praat.call(sound, "Change gender", 75, 600, 1.25, 0, 1, 1)
    ours = Sound(np.float64(FormantShift(1.25)(audio, rate)), rate)
    assert harmonicity(ours) >= harmonicity(theirs)


@pytest.mark.parametrize("singer", ["soprano-E4", "singing-female", "vignesh"])
def test_a_formant_shift_leaves_singers_as_clear_as_praat_does(singer, data):
    assert_as_clear_as_praat(*pyvt.read(data / f"fullband/{singer}.flac"))


def test_a_formant_shift_keeps_a_held_note_clear():
    note = vowel(np.full(2 * RATE, 330), RATE)
    note += 0.02 * rms(note) * coloured(len(note), 0.5)
    before, after = (Sound(np.float64(x), RATE) for x in (note, FormantShift(1.25)(note, RATE)))
    assert harmonicity(after) > harmonicity(before) - 4  # A plain warp loses over 6 dB.
