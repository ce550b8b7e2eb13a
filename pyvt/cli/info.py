import platform
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import click
import numpy as np
import soundfile

import pyvt
from pyvt._extras import EXTRAS, how_to_install
from pyvt.cli.messages import complain, say
from pyvt.cli.options import is_voice
from pyvt.cli.progress import interruptibly
from pyvt.io.atomic import file_errors
from pyvt.io.paths import STDIN, open_file, path_or
from pyvt.io.readers.opening import opener
from pyvt.kernels import SIMD_LEVEL, SIMD_LEVELS

_HEAD_BYTES = 64  # that hold the name of a zip's first member, or our JSON's format


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
def info(files: tuple[str, ...]) -> int:
    """Describe voices, presets, speakers, audio files or this installation.

    \b
    Example:
      pyvt info
      pyvt info bob.pyvt me.wav
    """
    if not files:
        say(*_installation())
    status = 0
    for name in files:
        try:
            say(*interruptibly(partial(list, _describe(path_or(STDIN, name)))))
        except pyvt.Error as error:
            complain(error)
            status = 1
    return status


def _installation() -> Iterator[str]:
    import av

    yield f"pyvt {pyvt.__version__}"
    yield f"SIMD level: {SIMD_LEVEL} (this CPU has {', '.join(SIMD_LEVELS)})"
    yield f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
    yield f"NumPy {np.__version__}, libsndfile {soundfile.__libsndfile_version__}"
    yield f"PyAV {av.__version__}, FFmpeg {av.ffmpeg_version_info}"
    for extra, module in EXTRAS.items():
        missing = f"missing; {how_to_install(extra)}"
        yield f"Extra {extra}: {'installed' if find_spec(module) else missing}"


def _describe(path: Path) -> Iterator[str]:
    start = b""
    if path != STDIN:
        with file_errors("read", path), open_file(path) as file:
            start = file.read(_HEAD_BYTES)
    zipped = bool(start) and is_voice(path)
    if zipped and b"chain.bin" in start:
        yield f"{path}: an export, for the C library"
    elif b'"pyvt-speaker"' in start:
        yield f"{path}: a speaker, at {pyvt.Speaker.load(path).pitch_hz:g} Hz"
    elif zipped or path.suffix.lower() == ".pyvt":
        voice = pyvt.Voice.load(path)
        yield f"{path}: a voice, method {voice.method}"
        yield from (f"  {line}" for line in voice.report.lines())
    elif start.startswith(b"{") or path.suffix.lower() == ".json":
        yield f"{path}: a preset, {pyvt.load_preset(path)!r}"
    else:
        with opener(path) as open_input, open_input() as audio:
            frames = sum(map(len, audio.blocks())) if audio.frames is None else audio.frames
        yield (
            f"{path}: {audio.format} {audio.subtype}, {audio.sample_rate} Hz, "
            f"{audio.channels} channel(s), {frames / audio.sample_rate:.2f} s"
            + ", with a picture"
            * audio.has_picture
        )
