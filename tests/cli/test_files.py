"""The command line's dealings with files, errors and signals, on effects that need no voice."""

import os
import pty
import shlex
import shutil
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
        ("apply gone.wav -o out.wav --pitch 1", 1, "gone.wav: No such file"),
        ("apply in/a.wav -o out.wma", 1, "end its name in"),
        ("apply in/a.wav -o in/b.flac/out.wav --pitch 1", 1, "can't make the folder"),
        ("apply in/a.wav -o out.wav --pitch 1 --latency-ms 1", 1, "the least"),
        ("apply in -o in --overwrite --pitch 1", 1, "would overwrite the input"),
        ("apply in -o out", 2, "no effect was given"),
        ("apply in/a.wav -o out.wav", 2, "no effect was given"),
        ("apply in/a.wav -o out.mp3 --bitrate high", 2, "kbit/s"),
        ("apply in/a.wav -o loop.wav --pitch 1", 1, "symbolic links"),
        ("apply in/a.wav -o loop.wav/out/ --pitch 1", 1, "loop.wav"),
        ("apply in/a.wav -o preset.wav --preset preset.wav", 1, "would overwrite the input"),
        ("train in in -o loop.wav", 1, "symbolic links"),
        ("train take.pyvt in/a.wav -o take.pyvt", 1, "would overwrite the input"),
        ("train . in -o take.pyvt", 1, "isn't a voice"),
        ("info fifo", 1, "a pipe"),
        ("apply fifo -o out.wav --pitch 1", 1, "a pipe"),
        ("convert in/a.wav in -o out", 1, "not a pyvt voice"),
        ("train in gone -o v.pyvt", 1, "gone: No such file"),
        ("train in in -o in/a.wav", 1, "isn't a voice"),
        ("learn in -o new.wav", 1, "a name for audio, not for a voice"),
        ("learn in -o -", 1, "name a file for a voice"),
        ("calibrate in/a.wav -o new.mp3", 1, "not for a speaker"),
        ("train in in -o in", 1, "is a folder"),
        ("info new\nline\x1b[2J.wav", 1, r"new\nline\x1b[2J.wav"),
    ],
)
def test_an_error_is_one_line(cli, inputs, command, status, message):
    Path("loop.wav").symlink_to("loop.wav")
    os.mkfifo("fifo")
    shutil.copy("in/a.wav", "take.pyvt")
    shutil.copy("loud.json", "preset.wav")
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
    assert cli("apply", "in", "-o", "out", "--pitch", 0).status == 1
    assert cli("apply", "in", "-o", "out", "--pitch", 0, "--overwrite").status == 0
    np.testing.assert_array_equal(pyvt.read("out/a.wav")[0], pyvt.read("in/a.wav")[0])


def test_info_describes_files_and_the_installation(cli, inputs):
    assert "SIMD level" in cli("info").out
    audio, preset = cli("info", "in/b.flac", "loud.json").out.splitlines()
    assert "FLAC PCM_16, 16000 Hz, 1 channel" in audio
    assert "Gain(gain_db=20)" in preset


def test_info_counts_what_no_header_states(cli, inputs, sentence):
    content = Path("in/b.flac").read_bytes()
    Path("piped.flac").write_bytes(content[:22] + bytes(4) + content[26:])
    assert f" {len(sentence.alice) / sentence.sample_rate:.2f} s" in cli("info", "piped.flac").out


def test_presets_are_chained(cli, inputs):
    pyvt.save_preset(pyvt.Gain(-26), "soft.json")
    presets = "--preset", "soft.json", "--preset", "loud.json"
    assert cli("apply", "in/a.wav", "-o", "out.wav", *presets).status == 0
    expected = pyvt.Gain(-6)(*pyvt.read("in/a.wav"))
    np.testing.assert_allclose(pyvt.read("out.wav")[0], expected, atol=2**-15)


def test_a_voice_is_no_preset_and_no_output(cli, inputs, voice_file):
    shutil.copy(voice_file, "my voice.wav")
    result = cli("apply", "in/a.wav", "-o", "out.wav", "--preset", "my voice.wav")
    assert "is a voice, not a preset: use it as in pyvt convert 'my voice.wav'" in result.err
    result = cli("convert", "my voice.wav", "in/a.wav", "-o", "my voice.wav")
    assert "would overwrite the input" in result.err
    assert Path("my voice.wav").read_bytes() == voice_file.read_bytes()


@pytest.mark.parametrize("name", ['it\'s "$(x)" `y`.wav', "-y.wav", "concat:a.wav"])
def test_a_suggested_command_keeps_a_name_as_text(cli, name):
    Path(name).write_text("not audio")
    words = shlex.split(cli("info", "--", name).err.partition("try: ")[2])
    assert words in (["ffmpeg", "-i", n, "converted.wav"] for n in (name, f"./{name}"))
    assert words[2].startswith(("./", "it"))


def test_a_terminal_may_lack_a_names_letters(tmp_path, inputs, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    command = [*PYVT, "apply", "in/a.wav", "-o", "é声.flac"]
    assert subprocess.check_output(command, cwd=tmp_path) == b"Wrote \xe9\\u58f0.flac\n"


def test_long_work_shows_progress_in_a_log(cli, inputs, monkeypatch):
    monkeypatch.setattr(progress, "LOG_INTERVAL_S", 0)
    assert cli("apply", "in", "-o", "out", "--pitch", 1).err.endswith("Processing: 100%\n")


def test_a_terminal_gets_a_progress_bar(tmp_path, inputs, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    command = [*PYVT, "apply", "in", "-o", "out", "--pitch", "1"]
    subprocess.run(command, cwd=tmp_path, stderr=terminal, check=True)
    os.close(terminal)
    with os.fdopen(screen, "rb") as shown:
        assert b"Processing" in shown.read1()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interruption_leaves_no_half_file(tmp_path, sentence, stop):
    soundfile.write(tmp_path / "long.wav", np.tile(sentence.alice, 200), sentence.sample_rate)
    older = tmp_path / "out.opus"  # Opus is slow to encode, so the signal comes in time.
    older.write_text("older")
    with subprocess.Popen(
        [*PYVT, "apply", "long.wav", "-o", older],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),  # Jobs may ignore it.
    ) as process:
        while process.poll() is None and not list(tmp_path.glob(".*.part")):
            time.sleep(0.01)
        process.send_signal(stop)
        assert process.stderr.read().strip() == "pyvt: interrupted"
    assert process.returncode == 130
    assert sorted(path.name for path in tmp_path.iterdir()) == ["long.wav", "out.opus"]
    assert older.read_text() == "older"
