"""How a learned voice converts, by measures that need no model of listeners."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.signal import butter, resample_poly, sosfilt
from threadpoolctl import threadpool_limits

import pyvt
from pyvt import Chain, Convert, FormantShift, PitchShift, demo
from pyvt.evaluation import evaluate
from pyvt.voices import archive
from pyvt.voices.methods import nearest
from tests.processors.signals import decibels, noise, vowel
from tests.processors.test_calibration import cents
from tests.processors.test_voice import f0_of

RATE = 16_000


def cepstra(audio, rate=RATE):
    return pyvt.analysis.mel_cepstra(audio, rate, order=20).coefficients[:, 1:]


def distance(a, b, voiced):
    return np.linalg.norm((cepstra(a) - cepstra(b))[voiced], axis=1).mean()


def median_f0(audio):
    f0 = f0_of(audio)
    return np.median(f0[f0 > 0])


def test_new_sentences_come_nearer_the_target(learned):
    found = evaluate(learned, demo.HELD_OUT_ALICE, demo.HELD_OUT_BOB)
    assert found.after.distortion_db < 0.85 * found.before.distortion_db
    assert found.after.f0_error_cents < 0.5 * found.before.f0_error_cents


@pytest.mark.parametrize("pair", ["bdl slt", "slt bdl", "SM1 TM1", "SF1 TF1"])
def test_real_speakers_come_nearer_the_target(data, pair):
    source, target = (sorted((data / "speakers" / name).glob("*.flac")) for name in pair.split())
    voice = pyvt.learn(target[:50])
    assert len(voice.to_bytes()) < 6e6
    found = evaluate(voice, source[50:60], target[50:60])
    assert found.after.distortion_db < found.before.distortion_db


@pytest.mark.parametrize("latency_ms", [None, 40, 15])
@pytest.mark.parametrize(("semitones", "ratio"), [(-12, 0.85), (4, 1.15)])
def test_it_is_one_voice_whoever_speaks(learned, sentence, semitones, ratio, latency_ms):
    other = Chain([PitchShift(semitones), FormantShift(ratio)])(sentence.alice, RATE)
    other = sosfilt(butter(1, 1500, fs=RATE, output="sos"), other)  # and another microphone
    made = [Convert(learned)(x, RATE, latency_ms=latency_ms) for x in (sentence.alice, other)]
    voiced = pyvt.analysis.pitch(sentence.alice, RATE).f0 > 0
    assert distance(*made, voiced) < 0.6 * distance(sentence.alice, other, voiced)
    assert median_f0(made[1]) == pytest.approx(learned.report.target_f0_hz, rel=0.1)
    assert decibels(made[1]) == pytest.approx(decibels(other), abs=1.5)


@pytest.mark.parametrize("rate", [8000, 11_025, 44_100])
def test_other_rates_give_the_same_voice(learned, sentence, rate):
    made = Convert(learned)(resample_poly(sentence.alice, rate, RATE), rate)
    signals = resample_poly(made, RATE, rate), Convert(learned)(sentence.alice, RATE)
    other, usual, source = (
        pyvt.analysis.envelope(x, RATE).log_amplitude[:, :56] for x in (*signals, sentence.alice)
    )
    assert np.abs(other - usual).mean() < 0.5 * np.abs(source - usual).mean()


def test_quiet_input_gives_the_same_voice(learned, sentence):
    loud, quiet = (Convert(learned)(sentence.alice * g, RATE) / g for g in (1, 10**-1.5))
    assert decibels(loud - quiet) < decibels(loud) - 30


def test_a_calibration_is_right_from_the_first_word(learned, alice, sentence):
    said = np.pad(sentence.alice, (0, RATE - len(sentence.alice) % 160))
    me, twice = pyvt.calibrate(alice), np.tile(said, 2)
    made = Convert(learned, speaker=me)(twice, RATE, latency_ms=40)
    assert abs(np.median(cents(*np.split(made, 2))[:25])) < 5
    # The profile counts, and without one it is measured.
    wrong = pyvt.Speaker(me.pitch_hz, me.profile[::-1])
    voiced = pyvt.analysis.pitch(twice, RATE).f0 > 0
    followed, misled = (
        distance(made, Convert(learned, speaker=speaker)(twice, RATE, latency_ms=40), voiced)
        for speaker in (pyvt.Speaker(me.pitch_hz), wrong)
    )
    assert 0 < followed < 0.6 * misled


@pytest.mark.parametrize("latency_ms", [None, 40])
@pytest.mark.parametrize("level", [0, 1e-4, 1e-2])
def test_pauses_stay_pauses(learned, sentence, level, latency_ms):
    audio = np.pad(sentence.alice, 3 * RATE)
    audio += noise(len(audio), level=1)[:, 0] * level
    made = Convert(learned)(audio, RATE, latency_ms=latency_ms)
    for pause in slice(5 * RATE // 2), slice(-5 * RATE // 2, None):
        assert decibels(made[pause] - audio[pause]) < max(decibels(audio[pause]) - 20, -120)


def test_a_cough_is_not_made_a_word(learned, sentence):
    cough = sosfilt(butter(1, (300, 2500), "bandpass", fs=RATE, output="sos"), noise(4000)[:, 0])
    cough *= 8 * np.exp(-np.arange(4000) / 1200)
    audio = np.concatenate([sentence.alice, np.zeros(4000), cough, np.zeros(4000)])
    audio += noise(len(audio), level=1e-4)[:, 0]
    made = Convert(learned)(audio, RATE)
    assert distance(made[-8000:-4000], cough, slice(None)) < 0.2
    assert decibels(made[-8000:-4000]) == pytest.approx(decibels(cough), abs=2)


def test_a_melody_keeps_its_intervals_and_a_held_note_its_vowel(learned):
    notes = np.repeat([0, 4, 7, 12, 7, 0], RATE)
    vibrato = 0.4 * np.sin(2 * np.pi * 5.5 * np.arange(len(notes)) / RATE)
    sung = vowel(196 * 2 ** ((notes + vibrato) / 12), RATE)
    made = Convert(learned)(sung, RATE)
    assert np.ptp(np.quantile(cents(sung, made), [0.1, 0.9])) < 50
    before, after = (np.diff(cepstra(x)[250:380:10], axis=0) for x in (sung, made))
    assert np.linalg.norm(after) < 1.5 * np.linalg.norm(before)


def test_a_laugh_keeps_its_bursts_and_its_height(learned, sentence):
    time = np.arange(len(sentence.alice)) / RATE
    bursts = np.clip(4 * np.sin(2 * np.pi * 4.5 * time), 0, 1)
    laugh = PitchShift(8)(sentence.alice, RATE) * bursts
    audio = np.concatenate([sentence.alice, sentence.alice, laugh])
    made = Convert(learned)(audio + noise(len(audio), level=1e-4)[:, 0], RATE)[-len(laugh) :]
    assert median_f0(made) > 1.3 * learned.report.target_f0_hz
    gaps = np.sin(2 * np.pi * 4.5 * time) < -0.7
    assert decibels(made[gaps]) < decibels(made[bursts == 1]) - 30


def test_a_voice_holds_its_own_encoder(learned, sentence, monkeypatch):
    expected = Convert(learned)(sentence.alice, RATE)
    monkeypatch.setattr(nearest, "encoder_block", None)
    for core in True, False:
        voice = pyvt.Voice.from_bytes(learned.to_bytes(core=core))
        assert_array_equal(Convert(voice)(sentence.alice, RATE), expected)


def test_the_number_of_blas_threads_changes_no_byte(bob):
    with threadpool_limits(1):
        alone = pyvt.learn(bob).to_bytes()
    with threadpool_limits(2):
        assert pyvt.learn(bob).to_bytes() == alone


def test_the_largest_voice_is_under_6_mb(bob):
    speech = [pyvt.read(path)[0] for path in sorted(bob.iterdir())]
    voice = pyvt.learn(3 * speech, sample_rate=RATE)
    assert voice.model.table[:4].view("<i4") == nearest.MOST_ENTRIES
    assert len(voice.to_bytes()) < 6e6


@pytest.mark.parametrize(
    "damage",
    [
        lambda arrays: arrays.update(encoder=arrays["encoder"][:-1]),
        lambda arrays: arrays.update(table=arrays["table"].astype(float)),
        lambda arrays: arrays["table"][:4].fill(255),
        lambda arrays: arrays.update(tunings=arrays["tunings"][:1]),
        lambda arrays: arrays["decoder"].fill(np.inf),
    ],
)
def test_a_model_that_makes_no_sense_is_refused(learned, damage):
    header, arrays = archive.loads(learned.to_bytes(core=False))
    damage(arrays)
    with pytest.raises(pyvt.FileError, match="damaged"):
        pyvt.Voice.from_bytes(archive.dumps(header, arrays))
