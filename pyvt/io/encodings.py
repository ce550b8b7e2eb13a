"""Which of libsndfile's formats and subtypes a file gets."""

import math
from pathlib import Path
from typing import NamedTuple

from pyvt.errors import FileError, InvalidValueError

# Extensions that aren't the name of their format.
ALIASES = {
    "AIF": "AIFF",
    "AIFC": "AIFF",
    "BWF": "WAV",
    "OGA": "OGG",
    "OPUS": "OGG",
    "SND": "AU",
    "SPH": "NIST",
    "WAVE": "WAV",
}
# These keep their sample rate outside the file, so the file alone can't be read back.
HEADERLESS = {"RAW", "SD2"}
# Audio that libsndfile can't read. Such a file in a folder is reported, not taken for a stray.
FOREIGN_SUFFIXES = {".3gp", ".aac", ".ac3", ".amr", ".ape", ".m4a", ".mp4", ".webm", ".wma", ".wv"}
TAGGED = {"AIFF", "CAF", "FLAC", "MP3", "OGG", "RF64", "WAV", "WAVEX"}
LOSSY = ("VORBIS", "OPUS", "MPEG_LAYER_III")
# A loud Vorbis or MP3 file decodes a little beyond +-1, and their encoders keep such overshoot
# (Opus clips it). Allowing 6 dB lets what was read be written again.
_PEAKS = {"VORBIS": 2.0, "MPEG_LAYER_III": 2.0, "FLOAT": math.inf, "DOUBLE": math.inf}

# What stands in for a subtype that a format lacks, best first. The block codecs (ADPCM, GSM) are
# absent on purpose: they pad the length, and some wrap around near full scale.
_DEEP = ("FLOAT", "PCM_32", "PCM_24")
_NEAREST = {
    "DOUBLE": ("DOUBLE", *_DEEP),
    "FLOAT": _DEEP,
    "PCM_32": ("PCM_32", "PCM_24"),
    "ALAC_32": ("ALAC_32", "PCM_32", "PCM_24"),
    "PCM_U8": ("PCM_U8", "PCM_S8"),
    "PCM_S8": ("PCM_S8", "PCM_U8"),
    **{name: (name, "PCM_24") for name in ("PCM_24", "ALAC_24", "ALAC_20")},
    **{name: (name,) for name in ("PCM_16", "ALAC_16", "ULAW", "ALAW", "OPUS")},
}


class Encoding(NamedTuple):
    """A format and a subtype, by soundfile's names."""

    format: str
    subtype: str

    @property
    def peak(self) -> float:
        """The largest sample that it holds."""
        return _PEAKS.get(self.subtype, 1.0)


def format_of(path: Path) -> str | None:
    """The format that the extension of `path` names, if it can be written."""
    import soundfile

    extension = path.suffix[1:].upper()
    name = ALIASES.get(extension, extension)
    return name if name in soundfile.available_formats().keys() - HEADERLESS else None


def named_as_audio(path: Path) -> bool:
    return bool(format_of(path)) or path.suffix.lower() in FOREIGN_SUFFIXES


def encoding_for(path: Path, subtype: str | None = None) -> Encoding:
    """The format that `path` names, with `subtype` or else its usual one."""
    import soundfile

    name = format_of(path)
    if name is None:
        raise FileError(f"can't write {path}: end its name in .wav, .flac, .ogg, .mp3 or the like")
    if subtype is None:
        opus = path.suffix.lower() == ".opus"
        return Encoding(name, "OPUS" if opus else soundfile.default_subtype(name))
    allowed = list(soundfile.available_subtypes(name))
    if str(subtype).upper() not in allowed:
        raise InvalidValueError(f"a {name} file's subtype is one of {allowed}, not {subtype!r}")
    return Encoding(name, subtype.upper())


def encoding_like(path: Path, original: Encoding) -> Encoding:
    """The format that `path` names, with the bit depth nearest to that of `original`."""
    import soundfile

    name, usual = encoding_for(path)
    if name == "WAV" and original.format in ("WAVEX", "RF64"):
        name = original.format
    nearest = _NEAREST.get(original.subtype, ())
    return Encoding(name, next((s for s in nearest if soundfile.check_format(name, s)), usual))
