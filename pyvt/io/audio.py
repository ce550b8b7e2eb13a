"""Reading and writing audio files, whole or in blocks, through soundfile."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from pyvt import _checks
from pyvt._checks import Floats
from pyvt.errors import FileError, InvalidValueError
from pyvt.io.atomic import PathLike, as_path, atomic_write, file_errors
from pyvt.io.encodings import TAGGED, Encoding, encoding_for

if TYPE_CHECKING:
    from soundfile import SoundFile

# Frames in one call of libsndfile. Its Vorbis encoder overflows the stack on a few million.
BLOCK_FRAMES = 1 << 16
# The highest sample rate, in Hz, that a header's signed 32 bits can state.
_MAX_FILE_RATE = 2**31 - 1
# The length that libsndfile gives a file whose header has none, such as a FLAC from a pipe.
_UNKNOWN_FRAMES = 2**63 - 1


def read(path: PathLike, *, channels_first: bool = False) -> tuple[Floats, int]:
    """Read any audio file that libsndfile knows: WAV, FLAC, Ogg, Opus, MP3, AIFF and more.

    Parameters
    ----------
    path : str or Path
    channels_first : bool
        Give several channels as `(channels, frames)`, as librosa does.

    Returns
    -------
    audio : ndarray
        float32 with full scale at +-1: `(frames,)` if mono, else `(frames, channels)`.
    sample_rate : int

    Examples
    --------
    >>> audio, sample_rate = pyvt.read("me.wav")
    """
    with open_audio(path) as file:
        if file.frames == _UNKNOWN_FRAMES:
            audio = np.concatenate([_read_frames(file, path, 0), *read_blocks(file, path)])
        else:
            audio = _read_frames(file, path, file.frames)
        if file.channels == 1:
            return audio[:, 0], file.samplerate
        return audio.T if channels_first else audio, file.samplerate


def write(
    path: PathLike,
    audio: ArrayLike,
    sample_rate: int,
    *,
    subtype: str | None = None,
    channels_first: bool = False,
) -> None:
    """Write an audio file, all at once or not at all. It never clips or wraps around.

    Parameters
    ----------
    path : str or Path
        Its extension sets the format. An older file is replaced.
    audio : array_like
        `(frames,)` or `(frames, channels)`: floats with full scale at +-1, int16 or int32.
    sample_rate : int
    subtype : str, optional
        One of soundfile's, such as "PCM_24" or "FLOAT". The default is the format's usual one,
        16 bits for most, or "FLOAT" if the audio goes beyond +-1 and the format has it.
    channels_first : bool
        `audio` is `(channels, frames)`.

    Raises
    ------
    InvalidValueError
        If a sample is NaN, infinite or too large for the file: beyond +-1 for integers and Opus,
        or beyond +-2 for Vorbis and MP3.

    Examples
    --------
    >>> pyvt.write("out.flac", audio, sample_rate, subtype="PCM_24")
    """
    import soundfile

    frames = _checks.audio_frames(audio, channels_first)
    sample_rate = _checks.integer("sample_rate", sample_rate, 1, _MAX_FILE_RATE)
    encoding = encoding_for(as_path(path), subtype)
    has_floats = soundfile.check_format(encoding.format, "FLOAT")
    if subtype is None and has_floats and _peak(frames) > encoding.peak:
        encoding = encoding._replace(subtype="FLOAT")
    write_blocks(path, [frames], sample_rate, frames.shape[1], encoding)


def open_audio(path: PathLike) -> "SoundFile":
    """Open `path` for reading from start to end."""
    import soundfile

    from pyvt.io.sequential import SequentialFile

    path = as_path(path)
    with file_errors("read", path):
        if path.exists() and not path.is_file() and os.access(path, os.R_OK):
            raise FileError(f"can't read {path}: it is a folder or a device; name an audio file")
        path.open("rb").close()  # libsndfile would only say "System error".
    try:
        return SequentialFile(_system_name(path))
    except (soundfile.LibsndfileError, TypeError) as error:  # TypeError: it is named *.raw.
        raise FileError(
            f"can't read {path}: it is damaged, or in a format that libsndfile doesn't know, such "
            f'as M4A; convert it with: ffmpeg -i "{path}" converted.wav'
        ) from error


def read_blocks(file: "SoundFile", path: PathLike) -> Iterator[Floats]:
    """The rest of `file`, which was opened from `path`, as `(frames, channels)` blocks."""
    while len(block := _read_frames(file, path, BLOCK_FRAMES)):
        yield block


def write_blocks(
    path: PathLike,
    blocks: Iterable[Floats],
    sample_rate: int,
    channels: int,
    encoding: Encoding,
    comment: str = "",
) -> None:
    """Write `(frames, channels)` blocks as one file, all at once or not at all.

    `comment` becomes a tag, if the format has tags.
    """
    import soundfile

    with atomic_write(path) as draft:
        name = _system_name(draft)
        settings = f"{encoding.format} {encoding.subtype}, {sample_rate} Hz, {channels} channel(s)"
        with _library_errors(f"can't write {path} as {settings}", "try .wav"):
            file = soundfile.SoundFile(
                name, "w", sample_rate, channels, encoding.subtype, format=encoding.format
            )
        written = 0
        with _library_errors(f"can't write {path}", "is the disk full?"), file:
            if comment and encoding.format in TAGGED:
                file.comment = comment
            for block in blocks:
                _check_samples(block, written, encoding)
                for start in range(0, len(block), BLOCK_FRAMES):
                    file.write(block[start : start + BLOCK_FRAMES])
                written += len(block)
        if not _holds(draft, written):
            why = "is the disk full?" if written else "this format can't be empty; use .wav"
            raise FileError(f"can't write {path} whole: {why}")


def _system_name(path: Path) -> str | bytes:
    """`path` for soundfile, which can't itself encode a POSIX name that isn't UTF-8."""
    name = path.absolute()  # To libsndfile, "-" is standard input.
    return os.fsencode(name) if os.name == "posix" else str(name)


@contextmanager
def _library_errors(what: str, remedy: str) -> Iterator[None]:
    import soundfile

    try:
        yield
    except soundfile.LibsndfileError as error:
        cause = error.error_string.removeprefix("Error : ").rstrip(".")
        raise FileError(f"{what} ({cause}): {remedy}") from error


def _read_frames(file: "SoundFile", path: PathLike, frames: int) -> Floats:
    try:
        with _library_errors(f"can't read {path}", "it is damaged or cut short; export it again"):
            audio: Floats = file.read(frames, "float32", always_2d=True)
    except (MemoryError, ValueError) as error:
        raise FileError(
            f"can't read {path}: its header states {frames} frames, which don't fit in memory; "
            "split it or export it again"
        ) from error
    return audio


def _peak(audio: Floats) -> float:
    return float(np.maximum(audio.max(initial=0), -audio.min(initial=0)))


def _check_samples(block: Floats, first_frame: int, encoding: Encoding) -> None:
    peak = _peak(block)
    if not np.isfinite(peak):
        _checks.finite("audio", block, first_frame)
    if peak > encoding.peak:
        raise InvalidValueError(
            f"audio peaks at {peak:.6g} and would clip as {encoding.format} {encoding.subtype}: "
            'scale it down, pass it through pyvt.Limiter(), or write a .wav with subtype="FLOAT"'
        )


def _holds(path: Path, frames: int) -> bool:
    """Whether `frames` read back: libsndfile hides errors in closing a file."""
    try:
        with open_audio(path) as file:
            return sum(map(len, read_blocks(file, path))) >= frames
    except FileError:
        return False
