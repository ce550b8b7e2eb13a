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
FIRST_KINDS = [kind for kind in MODELS if kind != "nearest"]
FILES = [
    STORED.with_name(f"version-{version}") / f"{kind}.pyvt"
    for version in range(1, archive.VERSION + 1)
    for kind in (MODELS if version > 1 else FIRST_KINDS)
]
SAME_VOICE = 0.1, 0.3
each_file = pytest.mark.parametrize("path", FILES, ids=lambda p: f"{p.parent.name}-{p.stem}")


@each_file
def test_a_stored_voice_opens_whole(path):
    header, arrays = archive.load(path)
    saved_header, saved_arrays = archive.loads(pyvt.Voice.load(path).to_bytes())
    assert saved_header == header
    assert saved_arrays.keys() == {*arrays, archive.CORE}
    for name, array in arrays.items():
        np.testing.assert_array_equal(saved_arrays[name], array, strict=True)


def distances(path, processor):
    """In pitch and in timbre from the stored output, as shares of the input's distances."""
    audio, rate = pyvt.read(path.with_name("input.flac"))
    stored = pyvt.analysis.mel_cepstra(*pyvt.read(path.with_suffix(".flac")), order=24)

    def distance(signal):
        found = pyvt.analysis.mel_cepstra(signal, rate, order=24)
        voiced = (found.f0 > 0) & (stored.f0 > 0)
        timbre = np.linalg.norm((found.coefficients - stored.coefficients)[voiced, 1:], axis=1)
        return np.array(
            [np.median(abs(np.log(found.f0[voiced] / stored.f0[voiced]))), timbre.mean()]
        )

    return distance(processor(audio, rate)) / distance(audio)


@each_file
def test_a_stored_voice_is_still_that_voice(path):
    """Its samples may change as the engine improves. Half of the conversion doesn't pass."""
    voice = pyvt.Voice.load(path)
    assert (distances(path, pyvt.Convert(voice)) < SAME_VOICE).all()
    assert not (distances(path, pyvt.Convert(voice, amount=0.5)) < SAME_VOICE).all()


@each_file
def test_another_stored_voice_is_not_that_voice(path):
    other = pyvt.Voice.load(STORED / ("gmm.pyvt" if path.stem.startswith("lsp") else "lsp.pyvt"))
    assert not (distances(path, pyvt.Convert(other)) < SAME_VOICE).all()


def test_a_voice_plays_the_block_in_its_file():
    header, arrays = archive.load(FILES[-len(MODELS)])
    block = pyvt.Voice.load(STORED / "lsp.pyvt").block.data
    arrays[archive.CORE] = np.frombuffer(block, np.uint8)
    assert pyvt.Voice.from_bytes(archive.dumps(header, arrays)).block.data == block
    arrays[archive.CORE] = arrays[archive.CORE][:-1]
    with pytest.raises(pyvt.FileError, match="damaged"):
        pyvt.Voice.from_bytes(archive.dumps(header, arrays))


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
