"""WAV and RF64. libsndfile can't write them to a pipe, with any chunk, or with any speakers."""

import io
import struct
from collections.abc import Iterable
from functools import cache
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from pyvt.io.speakers import to_mask, usual
from pyvt.io.structure.chunks import EXTENSIBLE, RIFF
from pyvt.io.structure.survey import Chunk
from pyvt.io.writers.track import Track, UnwritableError

FORMATS = "WAV", "WAVEX", "RF64"
# Each subtype's codec and the bytes of a sample.
CODECS = {
    "PCM_U8": (1, 1),
    "PCM_16": (1, 2),
    "PCM_24": (1, 3),
    "PCM_32": (1, 4),
    "FLOAT": (3, 4),
    "DOUBLE": (3, 8),
    "ALAW": (6, 1),
    "ULAW": (7, 1),
}
_UNKNOWN = 0xFFFFFFFF  # as a size: see the ds64 chunk, or read to the end
MAX_RIFF_BYTES = _UNKNOWN - 1
_GUID_END = bytes.fromhex("00001000800000aa00389b71")
_DS64 = struct.Struct("<QQQI")


def write_wav(file: BinaryIO, track: Track, chunks: Iterable[Chunk], rewinds: bool = True) -> None:
    """It becomes RF64 if it outgrows 4 GB. Unless `file` `rewinds`, the sizes stay unknown."""
    extras = trailer = b""
    for chunk in chunks:  # Many markers before the samples would keep libsndfile from them.
        if rewinds and (chunk.name in (b"cue ", b"smpl") or chunk.content.startswith(b"adtl")):
            trailer += RIFF.pack(*chunk)
        else:
            extras += RIFF.pack(*chunk)
    header = _header(track, extras, trailer, track.frames)
    for block in track.samples():
        file.write(header)  # Only now, so that a bad input sends nothing down a pipe.
        header = b""
        file.write(_encoded(block, track))
    file.write(header)
    if rewinds:
        file.write(bytes(track.written * _frame_bytes(track) % 2) + trailer)
        end = file.tell()
        file.seek(0)
        file.write(_header(track, extras, trailer, track.written))
        file.seek(end)
    file.flush()


def _frame_bytes(track: Track) -> int:
    return track.channels * CODECS[track.encoding.subtype][1]


def _header(track: Track, extras: bytes, trailer: bytes, frames: int | None) -> bytes:
    """All before the samples. Its length doesn't depend on `frames`."""
    body = RIFF.pack(b"fmt ", _format(track))
    if not track.encoding.subtype.startswith("PCM"):
        body += RIFF.pack(b"fact", struct.pack("<I", min(frames or 0, _UNKNOWN)))
    body += extras + b"data"
    data_bytes = (frames or 0) * _frame_bytes(track)
    riff_bytes = 8 + len(body) + data_bytes + data_bytes % 2 + len(trailer)
    room = RIFF.pack(b"JUNK", bytes(_DS64.size))
    is_rf64 = track.encoding.format == "RF64" or riff_bytes + len(room) > MAX_RIFF_BYTES
    if track.frames is not None and not is_rf64:
        room = b""
    riff_bytes += len(room)
    if is_rf64:
        room = RIFF.pack(b"ds64", _DS64.pack(riff_bytes, data_bytes, frames or 0, 0))
    if is_rf64 or frames is None:
        riff_bytes = data_bytes = _UNKNOWN
    lead = struct.pack("<4sI4s", b"RF64" if is_rf64 else b"RIFF", riff_bytes, b"WAVE")
    return lead + room + body + struct.pack("<I", data_bytes)


def _format(track: Track) -> bytes:
    codec, width = CODECS[track.encoding.subtype]
    rate, frame_bytes = track.sample_rate, _frame_bytes(track)
    if frame_bytes > 0xFFFF:
        raise UnwritableError("it has too many channels")
    byte_rate = min(rate * frame_bytes, _UNKNOWN)
    common = struct.pack("<HIIHH", track.channels, rate, byte_rate, frame_bytes, 8 * width)
    if not track.speakers and track.encoding.format != "WAVEX":
        return struct.pack("<H", codec) + common + (b"" if codec == 1 else bytes(2))
    mask = to_mask(track.speakers or (usual(track.channels) if track.channels <= 2 else ()))
    extension = struct.pack("<HHII", 22, 8 * width, mask, codec) + _GUID_END
    return struct.pack("<H", EXTENSIBLE) + common + extension


def _encoded(block: NDArray[Any], track: Track) -> bytes | memoryview:
    subtype = track.encoding.subtype
    if subtype in ("ALAW", "ULAW"):
        return _companded(subtype)[block.view(np.uint16)].tobytes()
    if subtype == "PCM_U8":
        block = ((block >> 8) + 128).astype(np.uint8)
    elif subtype == "DOUBLE":
        block = block.astype(np.float64)
    block = np.ascontiguousarray(block, block.dtype.newbyteorder("<"))
    if subtype == "PCM_24":  # the top three bytes of each
        top = np.dtype({"names": ["top"], "formats": ["V3"], "offsets": [1], "itemsize": 4})
        return block.view(top)["top"].tobytes()
    return block.data


@cache
def _companded(subtype: str) -> NDArray[np.uint8]:
    """The byte for each 16 bits."""
    import soundfile

    every = np.arange(1 << 16, dtype=np.uint16).view(np.int16)
    soundfile.write(raw := io.BytesIO(), every, 8000, subtype, format="RAW")
    return np.frombuffer(raw.getvalue(), np.uint8)
