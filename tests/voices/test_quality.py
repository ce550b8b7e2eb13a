"""A quick guard on how the default voice sounds, by measures that need no model of listeners."""

import numpy as np
import pytest
from parselmouth import Sound
from scipy.signal import resample_poly, welch

import pyvt
from pyvt import demo
from pyvt.evaluation import evaluate
from tests.processors.signals import decibels, noise

RATE = 16_000


def harmonicity_db(audio):
    values = Sound(np.asarray(audio, float), RATE).to_harmonicity().values
    return values[values > 0].mean()


@pytest.mark.parametrize(("sentences", "share"), [(1, 0.93), (24, 0.75)])
def test_new_sentences_come_nearer_the_target(alice, bob, sentences, share):
    voice = pyvt.train(*(sorted(folder.iterdir())[:sentences] for folder in (alice, bob)))
    found = evaluate(voice, demo.HELD_OUT_ALICE, demo.HELD_OUT_BOB)
    assert found.after.distortion_db < share * found.before.distortion_db
    assert found.after.f0_error_cents < 0.5 * found.before.f0_error_cents


@pytest.mark.parametrize("pair", ["bdl slt", "slt bdl", "SM1 TM1", "SF1 TF1"])
def test_real_speakers_come_nearer_the_target(data, pair):
    source, target = (sorted((data / "speakers" / name).glob("*.flac")) for name in pair.split())
    voice = pyvt.train(source[:50], target[:50])
    assert voice.report.left_out == ()
    found = evaluate(voice, source[50:60], target[50:60])
    assert found.after.distortion_db < 0.9 * found.before.distortion_db


@pytest.mark.parametrize("latency_ms", [None, 40, 20])
def test_it_is_as_loud_as_the_input_and_nearly_as_clear_as_the_target(voice, sentence, latency_ms):
    made = pyvt.Convert(voice)(sentence.alice, RATE, latency_ms=latency_ms)
    assert decibels(made) == pytest.approx(decibels(sentence.alice), abs=2)
    assert harmonicity_db(made) > harmonicity_db(sentence.bob) - 3


def test_quiet_input_gives_the_same_voice(voice, sentence):
    loud, quiet = (pyvt.Convert(voice)(sentence.alice * g, RATE) / g for g in (1, 10**-1.5))
    assert decibels(loud - quiet) < decibels(loud) - 40


@pytest.mark.parametrize("lead", [0, RATE])
def test_noisy_pauses_get_no_louder_and_have_no_pitch(voice, sentence, lead):
    audio = np.pad(sentence.alice, 2 * RATE)
    audio = np.pad(audio + noise(len(audio), level=0.17 * sentence.alice.std())[:, 0], (lead, 0))
    made = pyvt.Convert(voice)(audio, RATE)
    for pause in slice(lead, lead + 2 * RATE), slice(-2 * RATE, None):
        assert decibels(made[pause]) < decibels(audio[pause])
        assert not Sound(made[pause], RATE).to_pitch().selected_array["frequency"].any()


@pytest.mark.parametrize("rate", [8000, 11_025, 48_000])
def test_other_rates_give_the_same_voice(voice, sentence, rate):
    made = pyvt.Convert(voice)(resample_poly(sentence.alice, rate, RATE), rate)
    signals = resample_poly(made, RATE, rate), pyvt.Convert(voice)(sentence.alice, RATE)
    other, usual, source = (
        pyvt.analysis.envelope(x, RATE).log_amplitude[:, :56] for x in (*signals, sentence.alice)
    )
    assert np.abs(other - usual).mean() < 0.5 * np.abs(source - usual).mean()


def test_there_is_no_seam_above_the_trained_band(voice, sentence):
    audio = resample_poly(sentence.alice, 3, 1)
    audio += noise(len(audio), level=0.2)[:, 0] * np.abs(audio)
    (hz, before), (_, after) = (
        welch(x, 48_000) for x in (audio, pyvt.Convert(voice)(audio, 48_000))
    )
    gain_db = 10 * np.log10(after / before)[(hz > 7400) & (hz < 20_000)]
    assert np.abs(np.diff(gain_db)).max() < 2
    assert gain_db.min() > -20
