"""Reading and writing whole recordings."""

from numpy.typing import ArrayLike

from pyvt import _checks
from pyvt._checks import Floats
from pyvt.io.atomic import PathLike, as_path

# The highest sample rate, in Hz, that a header's signed 32 bits can state.
_MAX_FILE_RATE = 2**31 - 1


def read(path: PathLike, *, channels_first: bool = False) -> tuple[Floats, int]:
    """Read all the audio of a file: WAV, FLAC, MP3, Ogg, M4A, the sound of a video, and more.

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

    Raises
    ------
    FileError
        If the file is damaged, so that some of its audio is missing.

    Examples
    --------
    >>> audio, sample_rate = pyvt.read("me.wav")
    """
    from pyvt.io.readers.opening import open_audio

    with open_audio(path) as source:
        audio = source.whole()
    if source.channels == 1:
        return audio[:, 0], source.sample_rate
    return audio.T if channels_first else audio, source.sample_rate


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
        or beyond +-2 for Vorbis, MP3 and AAC.
    FileError
        If the format can't hold this rate, these channels or this audio.

    Examples
    --------
    >>> pyvt.write("out.flac", audio, sample_rate, subtype="PCM_24")
    """
    from pyvt.io.writers.whole import write_whole

    frames = _checks.audio_frames(audio, channels_first)
    sample_rate = _checks.integer("sample_rate", sample_rate, 1, _MAX_FILE_RATE)
    write_whole(as_path(path), frames, sample_rate, subtype)
