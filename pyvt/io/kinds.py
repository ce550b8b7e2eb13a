"""The kinds of file that are read: how each is known, and which library decodes it.

A file's first bytes decide, whatever its name. FFmpeg is always told the demuxer and never guesses,
so a playlist or a script can't make it open another file or a URL.
"""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from pyvt.io.structure import chunks, movies, mpeg, ogg, plain
from pyvt.io.structure.survey import Part, Survey, after_tags, read_at

_HEAD_BYTES = 512


class Kind(NamedTuple):
    """`demuxer` is FFmpeg's. It also reads the tags of files that soundfile decodes."""

    library: Literal["soundfile", "av"]
    demuxer: str | None
    magic: bytes | None = None  # A kind without one is told apart by another's survey.
    survey: Callable[[BinaryIO, int, int], Survey] | None = None
    states_length: bool = False  # and FFmpeg's word for it can be held against the audio


KINDS = {
    "WAV": Kind("soundfile", "wav", chunks.WAV, chunks.survey),
    "W64": Kind("soundfile", "w64", rb"riff\x2e\x91\xcf\x11", chunks.survey),
    "AIFF": Kind("soundfile", "aiff", rb"FORM....AIF[FC]", chunks.survey),
    "CAF": Kind("soundfile", "caf", rb"caff\0\x01", chunks.survey),
    "FLAC": Kind("soundfile", "flac", plain.FLAC, plain.survey_flac),
    "AU": Kind("soundfile", "au", rb"\.snd|dns\.", plain.survey_au),
    "NIST": Kind("soundfile", None, rb"NIST_1A", plain.survey_nist),
    "free-format MP3": Kind("soundfile", None, rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb][\0-\x0b]"),
    "MP3": Kind("av", "mp3", mpeg.MP3.sync, mpeg.MP3.survey),
    "OGG": Kind("av", "ogg", rb"OggS", ogg.survey),
    "MP4": Kind("av", "mov", rb"....(ftyp|moov|mdat|wide)|\0...(free|skip)", movies.survey_mp4),
    "MKV": Kind("av", "matroska", rb"\x1a\x45\xdf\xa3", movies.survey_matroska),
    "AVI": Kind("av", "avi", rb"RIFF....AVI ", movies.survey_avi),
    "TS": Kind("av", "mpegts", movies.TS, movies.survey_ts),
    "MPG": Kind("av", "mpeg", rb"\0\0\x01\xba"),
    "FLV": Kind("av", "flv", movies.FLV, movies.survey_flv),
    "ASF": Kind("av", "asf", movies.ASF, movies.survey_asf, states_length=True),
    "AAC": Kind("av", "aac", mpeg.ADTS.sync, mpeg.ADTS.survey),
    "AC3": Kind("av", "ac3", mpeg.AC3.sync, mpeg.AC3.survey),
    "AMR": Kind("av", "amr", rb"#!AMR"),
    "APE": Kind("av", "ape", rb"MAC .[\x0e\x0f]", states_length=True),
    "WV": Kind("av", "wv", rb"wvpk", states_length=True),
    "other": Kind("soundfile", None, plain.RARE),  # also whatever has no known magic
    "MP3 in WAV": Kind("av", "mp3"),
    "compressed WAV": Kind("av", "wav"),
    "compressed CAF": Kind("av", "caf"),
    "joined WAV": Kind("av", "wav"),
    "joined FLAC": Kind("av", "flac", states_length=True),
}


def survey_of(file: BinaryIO, path: Path) -> Survey:
    """Raises `DamageError` if the file's framing shows that audio is missing."""
    end, start = file.seek(0, os.SEEK_END), after_tags(file, 0)
    head = read_at(file, start, _HEAD_BYTES)
    matches = (n for n, kind in KINDS.items() if kind.magic and re.match(kind.magic, head, re.S))
    # An MP3 has no magic of its own, and may start with padding or in the middle of a frame.
    name = next(matches, "MP3" if start or path.suffix.lower() == ".mp3" else "other")
    survey = KINDS[name].survey
    return survey(file, start, end) if survey else Survey(name, [Part(start, end)])
