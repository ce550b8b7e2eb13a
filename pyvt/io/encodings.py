"""Which format and subtype a written file gets. They have soundfile's names, where it has them."""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pyvt._checks import shown
from pyvt.errors import FileError, InvalidValueError

# Extensions that aren't the name of their format.
ALIASES = {
    "AIF": "AIFF",
    "AIFC": "AIFF",
    "BWF": "WAV",
    "M2TS": "MTS",
    "M4B": "M4A",
    "M4V": "MP4",
    "OGA": "OGG",
    "OPUS": "OGG",
    "SND": "AU",
    "SPH": "NIST",
    "TS": "MTS",
    "WAVE": "WAV",
}
# These keep their sample rate outside the file, so the file alone can't be read back.
HEADERLESS = {"RAW", "SD2"}
# What is read but not written.
_READ_ONLY_LOSSY = {".ac3", ".amr", ".mp2", ".mpeg", ".mpg", ".wma", ".wmv"}
_READ_ONLY = {".ape", ".wv", *_READ_ONLY_LOSSY}
MP3 = "MPEG_LAYER_III"
LOSSY = ("VORBIS", "OPUS", MP3, "AAC", "AC3", "EAC3")
# Bits a second for each channel, where no input sets the rate: ample for speech.
USUAL_BIT_RATE = 96_000
# A loud lossy file decodes a little beyond +-1, and the encoders keep such overshoot (Opus clips
# it). Allowing 6 dB lets what was read be written again.
_PEAKS = {**dict.fromkeys(LOSSY, 2.0), "OPUS": 1.0, "FLOAT": math.inf, "DOUBLE": math.inf}


class Container(NamedTuple):
    """A format that FFmpeg's `muxer` writes. The first of `subtypes` is the usual one."""

    muxer: str
    subtypes: tuple[str, ...]
    holds_picture: bool = False
    holds_tracks: bool = True


_ALAC, _FLAC = ("ALAC_16", "ALAC_24"), ("FLAC_16", "FLAC_24")
_PCM = "PCM_16", "PCM_24", "PCM_32", "FLOAT"
_MATROSKA = ("AAC", *LOSSY[:3], "AC3", "EAC3", *_FLAC, *_ALAC, *_PCM)
CONTAINERS = {
    "MP3": Container("mp3", (MP3,), holds_tracks=False),
    "AAC": Container("adts", ("AAC",), holds_tracks=False),
    "OGG": Container("ogg", ("VORBIS", "OPUS", *_FLAC), holds_tracks=False),
    "M4A": Container("mp4", ("AAC", *_ALAC)),
    "MKA": Container("matroska", _MATROSKA),
    "MP4": Container("mp4", ("AAC", MP3, "OPUS", "AC3", "EAC3", *_FLAC, *_ALAC), True),
    "MOV": Container("mov", ("AAC", "AC3", "EAC3", *_ALAC, *_PCM), True),
    "3GP": Container("3gp", ("AAC",), True),
    "WEBM": Container("webm", ("OPUS", "VORBIS"), True),
    "MKV": Container("matroska", _MATROSKA, True),
    "OGV": Container("ogg", ("VORBIS", "OPUS"), True),
    "AVI": Container("avi", _PCM, True),  # It can't state an encoder's delay.
    "FLV": Container("flv", ("AAC",), True),
    "MTS": Container("mpegts", ("AAC", MP3, "AC3", "EAC3"), True),
}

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
    **{name: (name, "PCM_24") for name in ("PCM_24", "ALAC_24", "ALAC_20", "FLAC_24")},
    **{name: (name, "PCM_16") for name in ("PCM_16", "ALAC_16", "FLAC_16")},
    **{name: (name,) for name in ("ULAW", "ALAW", *LOSSY)},
}


class Encoding(NamedTuple):
    """A format and a subtype."""

    format: str
    subtype: str

    @property
    def peak(self) -> float:
        """The largest sample that it holds."""
        return _PEAKS.get(self.subtype, 1.0)


def format_of(path: Path) -> str | None:
    """The format that the extension of `path` names, if it can be written."""
    extension = path.suffix[1:].upper()
    name = ALIASES.get(extension, extension)
    return name if name in _written_formats() else None


@cache
def _written_formats() -> set[str]:
    import soundfile

    return {*CONTAINERS, *soundfile.available_formats()} - HEADERLESS


def named_as_audio(path: Path) -> bool:
    return bool(format_of(path)) or path.suffix.lower() in _READ_ONLY


def named_as_lossy(path: Path) -> bool:
    """Whether the format that `path` names usually is."""
    return format_of(path) in CONTAINERS or path.suffix.lower() in _READ_ONLY_LOSSY


def holds(name: str, subtype: str) -> bool:
    """Whether a format is written with `subtype`."""
    import soundfile

    if name in CONTAINERS:
        return subtype in CONTAINERS[name].subtypes
    return subtype not in LOSSY and bool(soundfile.check_format(name, subtype))


def encoding_for(path: Path, subtype: str | None = None, sample_rate: int = 48_000) -> Encoding:
    """The format that `path` names, with `subtype` or else its usual one."""
    import soundfile

    name = format_of(path)
    if name is None:
        raise FileError(f"can't write {path}: end its name in .wav, .flac, .mp3, .m4a or the like")
    if subtype is not None:
        if not holds(name, str(subtype).upper()):
            known = (
                CONTAINERS[name].subtypes if name in CONTAINERS else soundfile.available_subtypes()
            )
            allowed = [each for each in known if holds(name, each)]
            raise InvalidValueError(
                f"a {name} file's subtype is one of {allowed}, not {shown(subtype)}"
            )
        return Encoding(name, subtype.upper())
    if path.suffix.lower() == ".opus":
        return Encoding(name, "OPUS")
    if name in CONTAINERS:
        subtypes = CONTAINERS[name].subtypes
        return Encoding(name, next(s for s in subtypes if _keeps_rate(name, s, sample_rate)))
    return Encoding(name, soundfile.default_subtype(name))


def encoding_like(path: Path, original: Encoding, sample_rate: int = 48_000) -> Encoding:
    """The format that `path` names, with the codec or bit depth nearest to that of `original`."""
    name, usual = encoding_for(path, None, sample_rate)
    if name == "WAV" and original.format in ("WAVEX", "RF64"):
        name = original.format
    nearest = () if path.suffix.lower() == ".opus" else _NEAREST.get(original.subtype, ())
    fitting = (s for s in nearest if holds(name, s) and _keeps_rate(name, s, sample_rate))
    return Encoding(name, next(fitting, usual))


def _keeps_rate(name: str, subtype: str, sample_rate: int) -> bool:
    """Outside Ogg, Opus is always read at 48 kHz."""
    return subtype != "OPUS" or name == "OGG" or sample_rate == 48_000
