"""Standard input and output."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

import pyvt
from tests.media import RATE, ffmpeg, made, needs_ffmpeg

pytestmark = [needs_ffmpeg, pytest.mark.usefixtures("spoken")]

APPLY = [sys.executable, "-m", "pyvt", "apply"]


@pytest.fixture
def send(cli, monkeypatch):
    def run(content, *args):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        return cli(*args)

    return run


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.wav", ""),
        ("a.wav", "-c:a pcm_f32le -ac 2 -f wav -"),
        ("a.wav", "-rf64 always -f wav -"),
        ("a.flac", "-f flac -"),
        ("a.mp3", "-f mp3 -"),
        ("a.m4a", ""),
    ],
)
def test_standard_input_gives_what_the_file_does(send, name, options):
    assert send(made(name, options).read_bytes(), "apply", "-", "-o", "b.wav").status == 0
    np.testing.assert_allclose(pyvt.read("b.wav")[0], pyvt.read(name)[0], atol=2**-16)


def test_a_piped_wav_keeps_its_tags(send):
    assert (
        send(ffmpeg("-i s.wav -metadata title=Take -f wav -"), "apply", "-", "-o", "b.flac").status
        == 0
    )
    with soundfile.SoundFile("b.flac") as file:
        assert file.title == "Take"


def test_what_follows_a_wav_is_not_audio(send, spoken):
    wav = Path("s.wav").read_bytes()
    assert send(wav + b"LIST\4\0\0\0INFO", "apply", "-", "-o", "b.wav").status == 0
    np.testing.assert_array_equal(pyvt.read("b.wav")[0], spoken)
    assert "3.00 s" in send(wav, "info", "-").out


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda wav: wav[:9999], "cut short"),
        (lambda wav: wav[:30], "damaged"),
        (lambda wav: wav + wav, "several WAVs"),
        (lambda wav: b"", "empty"),
    ],
)
def test_bad_input_writes_nothing(send, change, message):
    result = send(change(Path("s.wav").read_bytes()), "apply", "-", "-o", "b.wav")
    assert result.status == 1
    assert message in result.err
    assert not Path("b.wav").exists()


def test_loud_input_can_be_encoded_twice(send, spoken):
    pyvt.write("loud.wav", np.clip(200 * spoken, -1, 1), RATE)
    assert send(Path("loud.wav").read_bytes(), "apply", "-", "-o", "b.ogg").status == 0
    audio, _ = soundfile.read("b.ogg")
    assert len(audio) == len(spoken)
    assert np.abs(audio).max() < 1


def test_audio_comes_out_before_the_input_ends(spoken):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    wav = ffmpeg("-stream_loop 1 -i s.wav -f wav -")
    with subprocess.Popen([*APPLY, "-", "-o", "-", "--pitch", "2"], **pipes) as process:
        process.stdin.write(wav)
        process.stdin.flush()
        first = process.stdout.read(1000)
        process.stdin.close()
        Path("out.wav").write_bytes(first + process.stdout.read())
    assert process.returncode == 0
    expected = pyvt.PitchShift(2)(np.tile(spoken, 2), RATE)
    found = np.frombuffer(ffmpeg("-i out.wav -f f32le -"), np.float32)
    np.testing.assert_allclose(found, expected, atol=2**-16)


def test_a_redirection_gets_its_sizes_and_may_not_be_the_input(spoken):
    with Path("out.wav").open("wb") as file:
        subprocess.run([*APPLY, "s.wav", "-o", "-"], stdout=file, check=True)
    content = Path("out.wav").read_bytes()
    assert int.from_bytes(content[4:8], "little") == len(content) - 8
    with Path("s.wav").open("rb") as file:
        result = subprocess.run([*APPLY, "-", "-o", "s.wav"], stdin=file, capture_output=True)
    assert b"would overwrite the input" in result.stderr


def test_a_reader_that_leaves_gives_one_line():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*APPLY, "s.wav", "-o", "-"], **pipes) as process:
        process.stdout.close()
        [line] = process.stderr.readlines()
    assert (process.returncode, b"Broken pipe" in line) == (1, True)
