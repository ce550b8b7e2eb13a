"""Files that don't fit in memory, or in a WAV's sizes."""

import subprocess
import sys

import pytest
import soundfile

from tests.media import ffmpeg, made, needs_ffmpeg, probe

pytestmark = [pytest.mark.slow, needs_ffmpeg, pytest.mark.usefixtures("spoken")]


@pytest.mark.parametrize(
    ("suffix", "options"),
    [("mp3", ""), ("mp4", "-f lavfi -i testsrc=size=320x240:rate=30:duration=3 -b:a 96k")],
)
def test_an_hour_takes_under_300_mb(voice_file, peak_memory, suffix, options):
    ffmpeg(
        f"-stream_loop 1200 -i {made(f'a.{suffix}', f'{options} -ar 44100')} -c copy hour.{suffix}"
    )
    assert peak_memory("convert", voice_file, f"hour.{suffix}", "-o", f"out.{suffix}") < 300e6
    before, after = (probe(f"{name}.{suffix}")["streams"] for name in ("hour", "out"))
    for old, new in zip(before, after, strict=True):
        assert float(new["duration"]) == pytest.approx(float(old["duration"]), abs=0.1)
        assert float(new["duration"]) > 3600


def test_a_pipe_of_over_4_gb_becomes_rf64(tmp_path):
    seconds, rate = 1450, 192_000
    source = f"-v error -f lavfi -i anullsrc=r={rate} -t {seconds} -c:a pcm_f64le -f wav -"
    with subprocess.Popen(["ffmpeg", "-nostdin", *source.split()], stdout=subprocess.PIPE) as pipe:
        command = [sys.executable, "-m", "pyvt", "apply", "-", "-o", "big.wav"]
        subprocess.run(command, stdin=pipe.stdout, check=True)
    found, size = soundfile.info("big.wav"), (tmp_path / "big.wav").stat().st_size
    (tmp_path / "big.wav").unlink()
    assert (found.format, found.frames) == ("RF64", seconds * rate)
    assert size > 2**32
