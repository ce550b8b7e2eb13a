"""Reading and converting each format."""

import pytest
import soundfile
from harness import seconds, speech

import pyvt

RATE = 48_000
HEADER = ("file", "soundfile.read, ms", "pyvt.read, ms", "process_files with PitchShift, ms")


@pytest.mark.wide
@pytest.mark.parametrize("length_s", [3, 120])
@pytest.mark.parametrize("suffix", ["wav", "flac", "mp3", "ogg", "opus", "m4a"])
def test_a_format(figure, tmp_path, suffix, length_s):
    path, output = tmp_path / f"in.{suffix}", tmp_path / f"out.{suffix}"
    pyvt.write(path, speech(length_s, RATE) / 2, RATE)

    def convert():
        [outcome] = pyvt.process_files(pyvt.PitchShift(2), path, output)
        assert outcome.status == "written"

    def milliseconds(call):
        return f"{1000 * seconds(call, repeat=3):.1f}"

    peer = "" if suffix == "m4a" else milliseconds(lambda: soundfile.read(path, dtype="float32"))
    times = peer, milliseconds(lambda: pyvt.read(path)), milliseconds(convert)
    figure(f"{length_s} s of {suffix}", *times, header=HEADER)
