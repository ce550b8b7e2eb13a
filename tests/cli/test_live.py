"""Live audio, on a JACK server of the tests' own."""

import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import pyvt

ROOT = Path(__file__).parents[2]
LIVE = [sys.executable, "-m", "pyvt", "live"]
SYSTEM = "system JACK"  # the dummy driver's device, by its name and host API
TONE, TONE_HZ = "jack_simple_client", 240
PATIENCE = 60  # seconds

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("jackd"), reason="needs jackd2 and libportaudio2"),
]


@contextmanager
def started(command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        watchdog = threading.Timer(PATIENCE, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            process.terminate()
            process.wait()
            watchdog.cancel()


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)


def wait_for_port(name):
    deadline = time.monotonic() + PATIENCE
    while name not in run("jack_lsp").stdout:
        assert time.monotonic() < deadline, f"JACK has no port {name}"
        time.sleep(0.05)


@pytest.fixture
def jack(monkeypatch):
    """A running server with a client that plays a tone."""
    monkeypatch.setenv("JACK_DEFAULT_SERVER", f"pyvt-test-{os.getpid()}")
    monkeypatch.setenv("JACK_NO_START_SERVER", "1")
    monkeypatch.setenv("JACK_NO_AUDIO_RESERVATION", "1")
    with started(["jackd", "--no-realtime", "-d", "dummy", "-r", "48000", "-p", "256"]) as server:
        wait_for_port("system:playback_1")
        with started([TONE]):
            wait_for_port(f"{TONE}:output2")
            yield server


@contextmanager
def playing(*options):
    command = [*LIVE, "--input", TONE, "--output", SYSTEM, *options]
    with started(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as live:
        assert "at 48000 Hz" in live.stdout.readline(), live.stderr.read()
        yield live


def test_it_lists_devices(jack):
    assert re.search(r"\d+ system, JACK.*\(2 in, 2 out\)", run(*LIVE, "--list-devices").stdout)


def test_it_shifts_what_it_hears_and_stops_on_ctrl_c(jack, tmp_path):
    with playing("--pitch", "5", "--latency-ms", "20") as live:
        total, own, theirs = map(float, re.findall(r"[\d.]+", live.stdout.readline()))
        assert 0 < own <= 20
        assert total == pytest.approx(own + theirs, abs=0.11)
        ports = [port for port in run("jack_lsp").stdout.split() if "PortAudio:out" in port]
        assert run("jack_rec", "-f", tmp_path / "heard.wav", "-d", "2", *ports).returncode == 0
        live.send_signal(signal.SIGINT)
        assert live.wait() == 0
        assert re.search(r"stopped; dropouts: \d+\n$", live.stdout.read())
        assert live.stderr.read() == ""
    heard, sample_rate = pyvt.read(tmp_path / "heard.wav")
    assert heard.shape[1] == 2
    for ear in heard.T:
        loudest_hz = abs(np.fft.rfft(ear)).argmax() * sample_rate / len(ear)
        assert loudest_hz == pytest.approx(TONE_HZ * 2 ** (5 / 12), rel=0.03)


def test_it_runs_a_voice_and_reports_dropouts(jack, voice_file):
    with playing(voice_file) as live:
        live.stdout.readline()
        live.send_signal(signal.SIGSTOP)
        time.sleep(0.1)
        live.send_signal(signal.SIGCONT)
        assert re.match(r"dropouts so far: [1-9]", live.stdout.readline())


def test_it_ends_when_the_server_does(jack):
    with playing() as live:
        jack.terminate()
        assert live.wait() == 1
        assert "pyvt: the audio device stopped" in live.stderr.read()


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (["--input", "no such microphone"], "--list-devices"),
        (["--input", "999"], "--list-devices"),
        (["--output", TONE], "--list-devices"),
        (["--sample-rate", "44100"], "another --sample-rate"),
        (["--pitch", "3", "--latency-ms", "2"], "the least is"),
    ],
)
def test_a_mistake_gets_one_line(jack, options, remedy):
    result = run(*LIVE, "--input", SYSTEM, "--output", SYSTEM, *options)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert remedy in line


def test_the_sounddevice_example(jack):
    command = [sys.executable, ROOT / "examples" / "microphone.py", SYSTEM]
    result = subprocess.run(
        command, input="-3\n99\n", capture_output=True, text=True, timeout=PATIENCE
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert "PitchShift(semitones=-3," in result.stdout
    assert "from -24 to 24" in result.stdout
