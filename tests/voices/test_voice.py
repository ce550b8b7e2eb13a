"""Voices as values and as files."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

import pyvt
from pyvt.voices import archive
from pyvt.voices.voice import MODELS

STORED = Path(__file__).with_name("version-1")


@pytest.mark.parametrize("kind", MODELS)
def test_a_version_1_voice_opens_whole_and_sounds_as_it_did(kind):
    voice = pyvt.Voice.load(STORED / f"{kind}.pyvt")
    assert voice.to_bytes() == (STORED / f"{kind}.pyvt").read_bytes()
    audio, rate = pyvt.read(STORED / "input.flac")
    made, expected = pyvt.Convert(voice)(audio, rate), pyvt.read(STORED / f"{kind}.flac")[0]
    # Instruction sets round differently, which shifts the phase of grains but not their sound.
    made, expected = (pyvt.analysis.envelope(x, rate) for x in (made, expected))
    assert np.isclose(made.f0, expected.f0, rtol=0.01).mean() > 0.95
    loud = expected.log_amplitude > -11
    assert np.abs(made.log_amplitude - expected.log_amplitude)[loud].mean() < 0.05


def test_training_repeats_and_tells_its_progress(alice, bob, voice):
    steps = []
    again = pyvt.train(alice, bob, method="gmm", jobs=2, progress=lambda *step: steps.append(step))
    assert again.to_bytes() == voice.to_bytes()
    finished = [stage for stage, done, total in steps if done == total]
    assert finished == ["analysing", "aligning", "fitting"]


def test_copies_and_files_convert_alike(voice, voice_file, sentence):
    expected = pyvt.Convert(voice)(sentence.alice, 16_000)
    for twin in (
        pyvt.Voice.load(voice_file),
        copy.deepcopy(voice),
        pickle.loads(pickle.dumps(voice)),
    ):
        assert twin.report == voice.report
        np.testing.assert_array_equal(pyvt.Convert(twin)(sentence.alice, 16_000), expected)


@pytest.mark.parametrize(
    "damage",
    [
        lambda header, arrays: header.update(kind="os.system"),
        lambda header, arrays: header.update(report=[]),
        lambda header, arrays: header["model"].update({"speakers.band": 10**9}),
        lambda header, arrays: header["model"].update({"speakers.min_hz": 0}),
        lambda header, arrays: header["model"].update(lag_hops="3"),
        lambda header, arrays: arrays.pop("decoder"),
        lambda header, arrays: arrays.update(encoder=arrays["encoder"][:, 1:]),
        lambda header, arrays: arrays["decoder"].fill(np.nan),
        lambda header, arrays: arrays["gmm.covariances"].fill(-1),
    ],
)
def test_a_model_that_makes_no_sense_is_refused(damage):
    header, arrays = archive.load(STORED / "gmm.pyvt")
    damage(header, arrays)
    with pytest.raises(pyvt.FileError, match="damaged"):
        pyvt.Voice.from_bytes(archive.dumps(header, arrays))


@pytest.mark.parametrize("frames", [0, 1, 16_000])
def test_silence_trains_nothing(frames):
    with pytest.raises(pyvt.TrainingError):
        pyvt.train(np.zeros(frames), np.zeros(frames), sample_rate=16_000)


def test_an_unknown_method_is_refused(alice, bob):
    with pytest.raises(pyvt.InvalidValueError, match="dfw-gmm"):
        pyvt.train(alice, bob, method="neural")
