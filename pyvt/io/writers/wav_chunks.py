"""The chunks of a WAV that describe its audio: tags, markers, bext and iXML."""

import re
import struct
from collections.abc import Callable, Iterator, Mapping

from pyvt.io.structure.chunks import KEPT, RIFF
from pyvt.io.structure.survey import Chunk

# FFmpeg's names for tags, and those of a LIST INFO chunk.
_INFO = {
    "title": b"INAM",
    "artist": b"IART",
    "album": b"IPRD",
    "comment": b"ICMT",
    "copyright": b"ICOP",
    "date": b"ICRD",
    "genre": b"IGNR",
    "language": b"ILNG",
    "track": b"ITRK",
    "encoded_by": b"ITCH",
}
# In a chunk of records: the bytes before the first, a record's bytes, and where its times lie.
_RECORDS = {b"cue ": (4, 24, (4, 20)), b"smpl": (36, 24, (8, 12))}
_SYNC_POINT = re.compile(rb"<SYNC_POINT>.*?</SYNC_POINT>", re.DOTALL)
_SYNC_TIME = re.compile(rb"(<SYNC_POINT_(?:LOW|EVENT_DURATION)>\s*)(\d{1,20})")


def only_names_software(chunk: Chunk) -> bool:
    return chunk.name == b"LIST" and all(name == b"ISFT" for name, _, _ in _items(chunk.content))


def carried(chunks: list[Chunk]) -> list[Chunk]:
    """Those of a WAV's chunks that stay true."""
    return [chunk for chunk in chunks if chunk.name in KEPT]


def retimed(chunks: list[Chunk], move: Callable[[int], float]) -> list[Chunk]:
    """With each frame that they name put where `move` says."""
    cues = {
        chunk.content[at : at + 4]: int.from_bytes(chunk.content[at + 20 : at + 24], "little")
        for chunk in chunks
        if chunk.name == b"cue "
        for at in _records(chunk)
    }
    return [Chunk(chunk.name, _retimed(chunk, move, cues)) for chunk in chunks]


def made_from(
    tags: Mapping[str, str], markers: list[tuple[int, str]], sample_rate: int
) -> Iterator[Chunk]:
    """Chunks for another format's tags, and for its chapters' milliseconds and titles."""
    known = [(_INFO[key.lower()], text) for key, text in tags.items() if key.lower() in _INFO]
    if known:
        items = (RIFF.pack(name, text.encode() + b"\0") for name, text in known)
        yield Chunk(b"LIST", b"INFO" + b"".join(items))
    if markers:
        points, labels = struct.pack("<I", len(markers)), b"adtl"
        for number, (milliseconds, title) in enumerate(markers, 1):
            frame = _fitted(milliseconds * sample_rate // 1000)
            points += struct.pack("<II4s8xI", number, frame, b"data", frame)
            labels += RIFF.pack(b"labl", struct.pack("<I", number) + title.encode() + b"\0")
        yield from (Chunk(b"cue ", points), Chunk(b"LIST", labels))


def _retimed(chunk: Chunk, move: Callable[[int], float], cues: Mapping[bytes, int]) -> bytes:
    """A length counts from its region's start, and a time from 0."""

    def moved(frames: int, start: int) -> int:
        return round(move(start + frames) - move(start))

    def sync_point(match: re.Match[bytes]) -> bytes:
        if b"ABSOLUTE" in match[0]:  # a time of day
            return match[0]
        low = sum(int(m[2]) for m in _SYNC_TIME.finditer(match[0]) if b"LOW" in m[1])
        return _SYNC_TIME.sub(
            lambda m: b"%s%d" % (m[1], moved(int(m[2]), 0 if b"LOW" in m[1] else low)), match[0]
        )

    if chunk.name == b"iXML":
        return _SYNC_POINT.sub(sync_point, chunk.content)
    content, starts = bytearray(chunk.content), {}
    if chunk.name in _RECORDS:
        starts = {at + time: 0 for at in _records(chunk) for time in _RECORDS[chunk.name][2]}
    elif chunk.name == b"LIST":
        regions = [at for item, at, size in _items(chunk.content) if item == b"ltxt" and size > 7]
        starts = {at + 4: cues.get(chunk.content[at : at + 4], 0) for at in regions}
    for place, start in starts.items():
        [frames] = struct.unpack_from("<I", content, place)
        struct.pack_into("<I", content, place, _fitted(moved(frames, start)))
    return bytes(content)


def _records(chunk: Chunk) -> range:
    first, size, _ = _RECORDS[chunk.name]
    return range(first, len(chunk.content) - size + 1, size)


def _items(content: bytes) -> Iterator[tuple[bytes, int, int]]:
    """Each item in a LIST: its name, and the start and size of what it holds."""
    at = 4
    while at + 8 <= len(content):
        name, size = struct.unpack_from(RIFF.header, content, at)
        yield name, at + 8, min(size, len(content) - at - 8)
        at += 8 + size + size % 2


def _fitted(frames: int) -> int:
    return min(max(frames, 0), 0xFFFFFFFF)
