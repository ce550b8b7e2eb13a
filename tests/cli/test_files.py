"""The command line's dealings with files, errors and signals, on effects that need no voice."""

import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

import pyvt
from pyvt.cli import COMMANDS, progress

PYVT = [sys.executable, "-m", "pyvt"]


@pytest.fixture
def inputs(tmp_path, sentence):
    (tmp_path / "in").mkdir()
    for name in "a.wav", "b.flac":
        pyvt.write(tmp_path / "in" / name, sentence.alice, sentence.sample_rate)
    pyvt.save_preset(pyvt.Gain(20), tmp_path / "loud.json")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(cli, command):
    result = cli(command, "--help")
    assert result.status == 0
    assert f"pyvt {command}" in result.out.partition("Example")[2]
    assert f"  {command} " in cli("--help").out


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("nonsense", 2, "No such command"),
        ("apply in", 2, "'--output'"),
        ("apply in -o out --gender robot", 2, "female"),
        ("apply in -o out --pitch 99", 1, "semitones"),
        ("apply in -o out --preset in/a.wav", 1, "a.wav"),
        ("apply gone.wav -o out.wav", 1, "gone.wav: No such file"),
        ("apply in/a.wav -o out.m4a", 1, "end its name in"),
        ("apply in/a.wav -o in/b.flac/out.wav", 1, "can't make the folder"),
        ("apply in/a.wav -o out.wav --pitch 1 --latency-ms 1", 1, "the least"),
        ("apply in -o in --overwrite", 1, "would overwrite the input"),
        ("convert in/a.wav in -o out", 1, "not a pyvt voice"),
        ("train in gone -o v.pyvt", 1, "gone: No such file"),
        ("train in in -o in/a.wav", 1, "isn't a voice"),
        ("train in in -o in", 1, "is a folder"),
        ("info new\nline\x1b[2J.wav", 1, r"new\nline\x1b[2J.wav"),
    ],
)
def test_an_error_is_one_line(cli, inputs, command, status, message):
    result = cli(*command.split(" "))
    assert (result.status, result.out) == (status, "")
    [line] = result.err.splitlines()
    assert message in line


def test_a_batch_goes_on_and_resumes(cli, inputs):
    Path("in/bad.m4a").write_bytes(bytes(99))
    command = ["apply", "in", "-o", "out", "--preset", "loud.json", "--jobs", "2"]
    result = cli(*command)
    assert (result.status, result.out) == (1, "out: 2 written, 0 already done, 1 failed\n")
    assert "ffmpeg" in result.err
    assert 0.9 < np.abs(pyvt.read("out/a.wav")[0]).max() < 0.99
    Path("in/bad.m4a").unlink()
    result = cli(*command)
    assert (result.status, result.out) == (0, "out: 0 written, 2 already done, 0 failed\n")
    assert cli("apply", "in", "-o", "out").status == 1
    assert cli("apply", "in", "-o", "out", "--overwrite").status == 0
    np.testing.assert_array_equal(pyvt.read("out/a.wav")[0], pyvt.read("in/a.wav")[0])


def test_info_describes_files_and_the_installation(cli, inputs):
    assert "SIMD level" in cli("info").out
    audio, preset = cli("info", "in/b.flac", "loud.json").out.splitlines()
    assert "FLAC PCM_16, 16000 Hz, 1 channel" in audio
    assert "Gain(gain_db=20)" in preset


def test_long_work_shows_progress_in_a_log(cli, inputs, monkeypatch):
    monkeypatch.setattr(progress, "LOG_INTERVAL_S", 0)
    assert cli("apply", "in", "-o", "out").err.endswith("Processing: 100%\n")


def test_a_terminal_gets_a_progress_bar(tmp_path, inputs, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    subprocess.run([*PYVT, "apply", "in", "-o", "out"], cwd=tmp_path, stderr=terminal, check=True)
    os.close(terminal)
    with os.fdopen(screen, "rb") as shown:
        assert b"Processing" in shown.read1()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_no_half_file(tmp_path, sentence, stop):
    soundfile.write(tmp_path / "long.wav", np.tile(sentence.alice, 200), sentence.sample_rate)
    older = tmp_path / "out.opus"  # Opus is slow to encode, so the signal comes in time.
    older.write_text("older")
    with subprocess.Popen(
        [*PYVT, "apply", "long.wav", "-o", older],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # Jobs may ignore it.
    ) as process:
        while process.poll() is None and not list(tmp_path.glob(".*.part")):
            time.sleep(0.01)
        process.send_signal(stop)
        assert process.stderr.read().strip() == "pyvt: interrupted"
    assert process.returncode == 130
    assert sorted(path.name for path in tmp_path.iterdir()) == ["long.wav", "out.opus"]
    assert older.read_text() == "older"
