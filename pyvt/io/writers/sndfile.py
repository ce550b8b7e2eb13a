"""FLAC, Vorbis and PCM other than WAV, through soundfile."""

import io
import os
from bisect import bisect_left
from collections.abc import Mapping
from functools import cache
from typing import BinaryIO

import soundfile

from pyvt.io.encodings import Encoding
from pyvt.io.speakers import vorbis_order
from pyvt.io.writers.track import Track, UnwritableError

TAGGED = "AIFF", "CAF", "FLAC", "OGG"
_TAGS = {"title", "artist", "album", "comment", "copyright", "date", "genre", "software"}
_VORBIS = Encoding("OGG", "VORBIS")
_MAX_VORBIS_RATE = 200_000  # Hz: beyond it libsndfile crashes
_MAX_FLAC_RATE = 2**16 - 1  # Hz: beyond it FLAC states tens of Hz
_QUALITIES = 50  # steps from Vorbis's worst to its best
_UNBOUNDED = "AU", "CAF", "FLAC", "OGG", "W64"
MAX_BYTES = 2**32 - 1  # of the other formats


def write_sndfile(file: BinaryIO, track: Track, tags: Mapping[str, str]) -> None:
    """It stores the few `tags` that soundfile knows. Vorbis always goes into an Ogg."""
    rate, level, order = track.sample_rate, None, None
    name, subtype = _VORBIS if track.encoding.subtype == "VORBIS" else track.encoding
    if name == "FLAC" and rate > _MAX_FLAC_RATE and rate % 10:
        raise UnwritableError(
            f"above {_MAX_FLAC_RATE} Hz, FLAC takes only multiples of 10; try .wav"
        )
    if name == "OGG" and rate > _MAX_VORBIS_RATE:
        raise UnwritableError(f"Vorbis takes up to {_MAX_VORBIS_RATE} Hz; try .wav")
    try:
        if name == "OGG":
            level = _vorbis_level(rate, track.channels, track.bit_rate) if track.bit_rate else None
            order = vorbis_order(track.channels)
        sound = soundfile.SoundFile(
            os.dup(file.fileno()),
            "w",
            rate,
            track.channels,
            subtype,
            format=name,
            compression_level=level,
        )
    except soundfile.LibsndfileError as error:
        raise UnwritableError(f"{_cause(error)}; try .wav") from error
    try:
        with sound:
            for key, text in tags.items():
                if text and key.lower() in _TAGS and name in TAGGED:
                    setattr(sound, key.lower(), text)
            for block in track.samples():
                sound.write(block if order is None else block.take(order, axis=1))
                if name not in _UNBOUNDED and os.fstat(file.fileno()).st_size > MAX_BYTES:
                    raise UnwritableError("it can't be over 4 GB; try .wav")
    except (soundfile.LibsndfileError, AssertionError) as error:
        raise UnwritableError(f"{_cause(error)}; is the disk full?") from error


def _cause(error: Exception) -> str:
    """soundfile asserts that all was written."""
    cause = getattr(error, "error_string", "some was not written")
    return str(cause).removeprefix("Error : ").rstrip(".")


@cache
def _vorbis_level(sample_rate: int, channels: int, bit_rate: int) -> float | None:
    """The level of compression whose nominal rate is nearest. libsndfile takes no bit rate."""

    @cache
    def nominal(quality: int) -> int:
        level, ogg = 1 - quality / _QUALITIES, io.BytesIO()
        silence = [[0.0] * channels]
        soundfile.write(ogg, silence, sample_rate, format="OGG", compression_level=level)
        header = ogg.getvalue().partition(b"\1vorbis")[2]
        return int.from_bytes(header[13:17], "little", signed=True)

    above = bisect_left(range(_QUALITIES), bit_rate, key=nominal)
    nearest = min({max(0, above - 1), above}, key=lambda quality: abs(nominal(quality) - bit_rate))
    return 1 - nearest / _QUALITIES if nominal(nearest) > 0 else None
