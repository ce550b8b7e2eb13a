"""Whole processes: start-up, memory and threads."""

import subprocess
import sys

import numpy as np
import pytest
import soundfile
from harness import RATE, pairs, speech, voice, wide

import pyvt
from pyvt import demo

# A child's peak memory starts at its parent's, so the measured process needs a small parent.
PARENT = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
MAXRSS_PER_MB = 1e6 if sys.platform == "darwin" else 1e6 / 1024


def python(*args):
    command = [sys.executable, *map(str, args)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def run(*args):
    """The seconds and the peak megabytes of `pyvt ARGS...`."""
    elapsed, peak = python("-c", PARENT, sys.executable, "-m", "pyvt", *args).split()
    return float(elapsed), int(peak) / MAXRSS_PER_MB


def write_folder(folder, takes):
    folder.mkdir()
    for i, audio in enumerate(takes):
        pyvt.write(folder / f"{i}.wav", audio, RATE)
    return folder


def write_stereo(path, minutes):
    """At 48 kHz."""
    minute = np.column_stack([speech(60, 48_000)] * 2)
    with soundfile.SoundFile(path, "w", 48_000, 2) as file:
        for _ in range(minutes):
            file.write(minute)
    return path


@pytest.fixture
def voice_file(tmp_path):
    voice().save(tmp_path / "bob.pyvt")
    return tmp_path / "bob.pyvt"


def test_import(figure):
    code = (
        "import numpy, time; t = time.perf_counter(); import pyvt; print(time.perf_counter() - t)"
    )
    least = min(float(python("-c", code)) for _ in range(5))
    figure("import pyvt, after NumPy", f"{1000 * least:.0f} ms", "under 50 ms")


def test_one_sentence(figure, voice_file, tmp_path):
    sentence = demo.HELD_OUT_ALICE / demo.SENTENCE
    runs = [run("convert", voice_file, sentence, "-o", tmp_path / f"{i}.wav") for i in range(3)]
    figure("pyvt convert on one sentence", f"{min(runs)[0]:.2f} s", "under 0.5 s")


@pytest.mark.wide
def test_an_hour(figure, voice_file, tmp_path):
    files = write_stereo(tmp_path / "hour.wav", 60), tmp_path / "out.wav"
    elapsed, peak = run("convert", voice_file, files[0], "-o", files[1])
    assert soundfile.info(files[1]).duration == 3600
    for path in files:
        path.unlink()
    figure("pyvt convert on an hour of 48 kHz stereo", f"{elapsed:.1f} s")
    figure("the same: peak memory", f"{peak:.0f} MB", "under 200 MB")


@pytest.mark.parametrize(("minutes", "aim_s"), [(3, 5), wide(60, 90)])
def test_learn(figure, tmp_path, monkeypatch, minutes, aim_s):
    for library in "OMP", "OPENBLAS":
        monkeypatch.setenv(f"{library}_NUM_THREADS", "1")
    recording = write_stereo(tmp_path / "talk.wav", minutes)
    elapsed, peak = run("learn", recording, "-o", tmp_path / "alice.pyvt")
    recording.unlink()
    assert pyvt.Voice.load(tmp_path / "alice.pyvt").report.speech_seconds > 55 * min(minutes, 15)
    job = f"pyvt learn on {minutes} minutes of 48 kHz stereo"
    figure(job, f"{elapsed:.1f} s", f"under {aim_s} s")
    figure(f"{job}: peak memory", f"{peak:.0f} MB", "under 1000 MB")


@pytest.mark.wide
def test_500_pairs(figure, tmp_path):
    folders = map(write_folder, [tmp_path / "alice", tmp_path / "bob"], pairs(500))
    _, peak = run("train", *folders, "-o", tmp_path / "bob.pyvt")
    figure("pyvt train on 500 pairs: peak memory", f"{peak:.0f} MB", "under 1000 MB")


@pytest.mark.wide
def test_a_folder_on_two_threads(figure, voice_file, tmp_path):
    folder = write_folder(tmp_path / "in", [speech(30)] * 120)
    one, two = (run("convert", voice_file, folder, "-o", tmp_path / j, "-j", j)[0] for j in "12")
    for path in (tmp_path / "1").glob("*.wav"):
        assert path.read_bytes() == (tmp_path / "2" / path.name).read_bytes()
    figure("pyvt convert on a folder: speed on two threads", f"{one / two:.2f}x", "at least 1.7x")
