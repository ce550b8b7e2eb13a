import platform
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import click
import numpy as np
import soundfile

import pyvt
from pyvt._extras import EXTRAS, how_to_install
from pyvt.cli import complain, say
from pyvt.cli.options import PATH
from pyvt.io.atomic import file_errors
from pyvt.io.audio import open_audio
from pyvt.kernels import SIMD_LEVEL, SIMD_LEVELS

ZIP_MAGIC = b"PK"


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=PATH)
def info(files: tuple[Path, ...]) -> int:
    """Describe voices, presets, audio files or this installation.

    \b
    Example:
      pyvt info
      pyvt info bob.pyvt me.wav
    """
    if not files:
        say(*_installation())
    status = 0
    for path in files:
        try:
            say(*_describe(path))
        except pyvt.Error as error:
            complain(error)
            status = 1
    return status


def _installation() -> Iterator[str]:
    yield f"pyvt {pyvt.__version__}"
    yield f"SIMD level: {SIMD_LEVEL} (this CPU has {', '.join(SIMD_LEVELS)})"
    yield f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
    yield f"NumPy {np.__version__}, libsndfile {soundfile.__libsndfile_version__}"
    for extra, module in EXTRAS.items():
        missing = f"missing; {how_to_install(extra)}"
        yield f"Extra {extra}: {'installed' if find_spec(module) else missing}"


def _describe(path: Path) -> Iterator[str]:
    with file_errors("read", path), path.open("rb") as file:
        start = file.read(len(ZIP_MAGIC))
    if start == ZIP_MAGIC or path.suffix.lower() == ".pyvt":
        voice = pyvt.Voice.load(path)
        yield f"{path}: a voice, method {voice.method}"
        yield from (f"  {line}" for line in str(voice.report).splitlines())
    elif start.startswith(b"{") or path.suffix.lower() == ".json":
        yield f"{path}: a preset, {pyvt.load_preset(path)!r}"
    else:
        with open_audio(path) as audio:
            yield (
                f"{path}: {audio.format} {audio.subtype}, {audio.samplerate} Hz, "
                f"{audio.channels} channel(s), {audio.frames / audio.samplerate:.2f} s"
            )
