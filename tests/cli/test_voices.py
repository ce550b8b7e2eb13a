"""The commands that learn, train and convert."""

from pathlib import Path

import numpy as np
import pytest
import soundfile
from scipy.signal import resample_poly

import pyvt


def median_f0(path):
    f0 = pyvt.analysis.pitch(*pyvt.read(path)).f0
    return np.median(f0[f0 > 0])


@pytest.fixture
def me(tmp_path, sentence):
    pyvt.write(tmp_path / "me.wav", sentence.alice, sentence.sample_rate, subtype="FLOAT")
    return tmp_path / "me.wav"


def test_demo_converts_and_keeps_older_files(cli):
    Path("pyvt-demo").mkdir()
    assert cli("demo").status == 0
    assert not list(Path("pyvt-demo").iterdir())
    source, converted, target = (
        median_f0(f"pyvt-demo-2/{name}.wav") for name in ("source", "converted", "target")
    )
    assert converted == pytest.approx(target, rel=0.2)
    assert converted != pytest.approx(source, rel=0.2)


def test_train_makes_the_librarys_voice(cli, alice, bob, voice_file):
    result = cli("train", alice, bob, "-o", "new/bob.pyvt", "--jobs", 2)
    assert result.status == 0
    assert Path("new/bob.pyvt").read_bytes() == voice_file.read_bytes()
    assert result.out.splitlines()[0] in cli("info", "new/bob.pyvt").out


def test_learn_makes_the_librarys_voice(cli, bob, learned):
    result = cli("learn", bob, "-o", "new/bob.pyvt")
    assert result.status == 0
    assert Path("new/bob.pyvt").read_bytes() == learned.to_bytes()
    assert result.out.splitlines()[0] in cli("info", "new/bob.pyvt").out


def test_learn_takes_several_targets_and_harms_none(cli, me, alice):
    Path("notes.txt").write_text("not sound")
    result = cli("learn", me, alice / "01.ogg", "notes.txt", "-o", "alice.pyvt")
    assert "in 2 recordings" in result.out
    assert "left out notes.txt: not audio" in result.out
    assert "overwrite the input" in cli("learn", me, "-o", me).err
    assert "isn't a voice" in cli("learn", alice, "-o", me).err
    assert "no usable recording" in cli("learn", "notes.txt", "-o", "none.pyvt").err
    assert not Path("none.pyvt").exists()


def test_train_points_to_learn(cli, alice, bob):
    assert "pyvt learn" in cli("train", alice / "01.ogg", bob / "02.ogg", "-o", "bob.pyvt").err


def test_convert_equals_the_library_and_resumes(cli, me, voice, voice_file):
    command = ["convert", voice_file, me, "-o", "out/", "--latency-ms", 30, "--amount"]
    assert cli(*command, 0.5).status == 0
    expected = pyvt.Convert(voice, amount=0.5)(*pyvt.read(me), latency_ms=30)
    np.testing.assert_array_equal(pyvt.read("out/me.wav")[0], expected)
    assert "1 already done" in cli(*command, 0.5).out
    assert "--overwrite" in cli(*command, 0.6).err


def test_apply_equals_the_library(cli, me):
    options = ["--gender", "male", "--pitch", "-2", "--formant", "1.1", "--speed", "1.25"]
    assert cli("apply", me, "-o", "out.wav", *options).status == 0
    effects = [pyvt.GenderShift("male"), pyvt.PitchShift(-2), pyvt.FormantShift(1.1)]
    expected = pyvt.Chain([*effects, pyvt.TimeStretch(1.25)])(*pyvt.read(me))
    np.testing.assert_array_equal(pyvt.read("out.wav")[0], expected)


@pytest.mark.slow
def test_an_hour_of_48_khz_stereo_takes_under_200_mb(tmp_path, sentence, voice_file, peak_memory):
    speech = np.outer(resample_poly(sentence.alice, 3, 1), [1, 0.5])
    hour, out = tmp_path / "hour.wav", tmp_path / "out.wav"
    with soundfile.SoundFile(hour, "w", 48_000, 2) as file:
        while file.frames < 3600 * 48_000:
            file.write(speech)
    peak = peak_memory("convert", voice_file, hour, "-o", out)
    assert soundfile.info(out).frames == soundfile.info(hour).frames
    hour.unlink()
    out.unlink()
    assert peak < 200e6


@pytest.mark.slow
def test_learning_from_an_hour_of_48_khz_holds_only_a_part(tmp_path, bob, peak_memory):
    speech = resample_poly(np.concatenate([pyvt.read(p)[0] for p in sorted(bob.iterdir())]), 3, 1)
    hour = tmp_path / "hour.wav"
    with soundfile.SoundFile(hour, "w", 48_000, 1) as file:
        while file.frames < 3600 * 48_000:
            file.write(speech / 2)
    peak = peak_memory("learn", hour, "-o", tmp_path / "bob.pyvt")
    hour.unlink()
    report = pyvt.Voice.load(tmp_path / "bob.pyvt").report
    assert 850 < report.speech_seconds <= 900
    assert report.left_out == ()
    assert peak < 4 * 3600 * 48_000  # the bytes of the audio as float32
