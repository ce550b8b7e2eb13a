"""Making and measuring files with the ffmpeg program, which shares no code with pyvt's readers."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import pyvt

RATE = 16_000
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg on the PATH")


def ffmpeg(arguments):
    """What it writes to standard output, which is a pipe."""
    command = ["ffmpeg", "-nostdin", "-v", "error", "-y", *shlex.split(arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def made(name, options=""):
    """s.wav as the file `name`. Options that end in "-" write it through a pipe."""
    if options.endswith(" -"):
        Path(name).write_bytes(ffmpeg(f"-i s.wav {options}"))
    else:
        ffmpeg(f"-i s.wav {options} {name}")
    return Path(name)


def decoded(path, options=""):
    return np.frombuffer(ffmpeg(f"-i {path} {options} -f f32le -"), np.float32)


def probe(path, options="-show_format -show_streams -show_chapters"):
    command = ["ffprobe", "-v", "error", "-of", "json", *options.split(), path]
    return json.loads(subprocess.check_output(command))


def likeness(audio, original):
    """The correlation of what both hold: near 1 only if they are aligned."""
    frames = min(len(audio), len(original))
    return np.corrcoef(audio[:frames], original[:frames])[0, 1]


def convert(source, output, processor=None, **options):
    [outcome] = pyvt.process_files(processor or pyvt.Gain(-1), source, output, **options)
    assert outcome.error is None, outcome.error
    return output
