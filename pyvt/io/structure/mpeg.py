"""MP3, layers I and II, bare AAC and AC-3: frames that each state their size, between tags."""

from collections.abc import Callable
from functools import cache
from typing import BinaryIO, NamedTuple

from pyvt.io.structure.survey import Part, Survey, after_tags, cut_short, hole, read_at, search

_RUN_FRAMES = 4  # so many headers in a row are no accident
# kbit/s by a header's index from 1, for each layer.
_LOW_KBPS = 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160
MPEG1_KBPS = {
    1: (32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448),
    2: (32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384),
    3: (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320),
}
MPEG2_KBPS = {
    1: (32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256),
    2: _LOW_KBPS,
    3: _LOW_KBPS,
}
_AC3_KBPS = *MPEG1_KBPS[3], 384, 448, 512, 576, 640


class Framing(NamedTuple):
    """`sync` finds what may be a frame. `size` gives its bytes from its first six, or else 0."""

    kind: str
    sync: bytes
    size: Callable[[int], int]

    def survey(self, file: BinaryIO, start: int, end: int) -> Survey:
        """A part for each of the files that were joined. Junk may come first and last."""
        parts: list[Part] = []
        position, is_complete = start, False
        while True:
            tags_end = after_tags(file, position)
            if (first := self._next_run(file, tags_end, end)) is None:
                return Survey(self.kind, parts)
            stated = _stated_frames(file, first)
            follows_tag = tags_end > position and not any(search(file, rb"[^\0]", tags_end, first))
            if parts and not (is_complete or follows_tag or stated is not None):
                raise hole(position)
            position, frames = self._walk(file, first, end)
            is_complete = bool(stated) and frames in (stated, (stated or 0) + 1)  # with the header
            if not is_complete and self._size_at(file, position):
                raise cut_short()
            if stated and frames < stated:
                raise cut_short() if self._next_run(file, position, end) is None else hole(position)
            if parts and stated is not None:  # As in ffmpeg, the encoder's delay stays at a joint.
                first += self._size_at(file, first)
            parts.append(Part(first, position))

    def _size_at(self, file: BinaryIO, position: int) -> int:
        file.seek(position)
        return self.size(int.from_bytes(file.read(6).ljust(6, b"\0")))

    def _walk(self, file: BinaryIO, position: int, end: int, most: int = -1) -> tuple[int, int]:
        """The end of the whole frames from `position` on, and their number."""
        frames = 0
        while frames != most and 0 < (size := self._size_at(file, position)) <= end - position:
            position += size
            frames += 1
        return position, frames

    def _next_run(self, file: BinaryIO, start: int, end: int) -> int | None:
        for position in search(file, self.sync, start, end):
            after, frames = self._walk(file, position, end, _RUN_FRAMES)
            is_tiny_file = frames and position == start and after_tags(file, after) >= end
            if frames == _RUN_FRAMES or is_tiny_file:
                return position
        return None


def _stated_frames(file: BinaryIO, position: int) -> int | None:
    """The number in a Xing or VBRI header, which stands in place of a first frame's audio."""
    frame = read_at(file, position, 54).ljust(54, b"\0")
    for at in 13, 21, 36:
        if frame[at : at + 4] in (b"Xing", b"Info"):
            return int.from_bytes(frame[at + 8 : at + 12]) if frame[at + 7] & 1 else 0
    return int.from_bytes(frame[50:]) if frame[36:40] == b"VBRI" else None


def _adts_size(header: int) -> int:
    return header >> 5 & 0x1FFF if header >> 32 & 0xFFF6 == 0xFFF0 else 0


def _ac3_size(header: int) -> int:
    rate_index, kbps_index, padding = header >> 14 & 3, header >> 9 & 31, header >> 8 & 1
    if header >> 32 != 0x0B77:
        return 0
    if header >> 3 & 31 > 10:  # The version of E-AC-3.
        return 2 * (header >> 16 & 0x7FF) + 2
    if rate_index == 3 or kbps_index >= len(_AC3_KBPS):
        return 0
    words = 96_000 * _AC3_KBPS[kbps_index] // (48_000, 44_100, 32_000)[rate_index]
    return 2 * (words + (padding if rate_index == 1 else 0))


def _mp3_size(header: int) -> int:
    return _layer_size(header >> 24) if header >> 37 == 0x7FF else 0


@cache
def _layer_size(header: int) -> int:
    version, layer = header >> 11 & 3, 4 - (header >> 9 & 3)
    kbps_index, rate_index, padding = header >> 4 & 15, header >> 2 & 3, header >> 1 & 1
    if version == 1 or layer == 4 or kbps_index in (0, 15) or rate_index == 3:
        return 0
    is_mpeg1 = version == 3
    bit_rate = 1000 * (MPEG1_KBPS if is_mpeg1 else MPEG2_KBPS)[layer][kbps_index - 1]
    sample_rate = (44_100, 48_000, 32_000)[rate_index] // {3: 1, 2: 2, 0: 4}[version]
    if layer == 1:
        return 4 * (12 * bit_rate // sample_rate + padding)
    return (144 if is_mpeg1 or layer == 2 else 72) * bit_rate // sample_rate + padding


MP3 = Framing("MP3", rb"\xff(?=[\xe2-\xe7\xf2-\xf7\xfa-\xff][\x10-\xef])", _mp3_size)
ADTS = Framing("AAC", rb"\xff(?=[\xf0\xf1\xf8\xf9])", _adts_size)
AC3 = Framing("AC3", rb"\x0b\x77", _ac3_size)
