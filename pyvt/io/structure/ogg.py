"""Ogg: numbered pages with checksums. Joined files make a chain of links."""

import struct
import zlib
from collections.abc import Iterator
from fractions import Fraction
from typing import BinaryIO, NamedTuple

from pyvt.io.structure.survey import Part, Survey, cut_short, hole, read_at, search

OPUS_RATES = 8_000, 12_000, 16_000, 24_000, 48_000
_CAPTURE = b"OggS\0"
_HEADER = struct.Struct("<5sBqIIIB")
_CHECKSUM = slice(22, 26)  # of the header
_FIRST, _LAST = 2, 4  # flags of a stream's pages
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class _Page(NamedTuple):
    start: int
    end: int
    flags: int
    granule: int  # samples up to its last whole packet; 0 in headers, and -1 if it ends no packet
    stream: int
    number: int
    body: bytes


class _Link:
    def __init__(self, first: _Page) -> None:
        self.first = self.last = first
        self.latest: dict[int, _Page] = {}
        self.granule = 0
        self.names_encoder = False

    def add(self, page: _Page) -> None:
        # A recorded broadcast has its headers, and then the pages from when the listener joined.
        before = self.latest.get(page.stream)
        is_next = page.number == before.number + 1 if before else page.flags & _FIRST
        if not is_next and not (before and before.granule == 0):
            raise hole(page.start)
        self.names_encoder |= page.number == 1 and b"encoder=" in page.body.lower()
        self.granule = max(self.granule, page.granule)
        self.latest[page.stream] = self.last = page

    def part(self) -> Part:
        head, seconds = self.first.body, None
        # Messaging apps leave their Opus notes without a last page. Encoders that sign don't.
        may_stay_open = self.opus_rate and not self.names_encoder
        if not may_stay_open and not all(page.flags & _LAST for page in self.latest.values()):
            raise cut_short()
        if len(self.latest) == 1 and self.opus_rate:
            seconds = Fraction(max(0, self.granule - _little(head[10:12])), OPUS_RATES[-1])
        elif len(self.latest) == 1 and head.startswith(b"\1vorbis"):
            seconds = Fraction(self.granule, _little(head[12:16]) or 1)
        return Part(self.first.start, self.last.end, seconds)

    @property
    def opus_rate(self) -> int | None:
        """The lowest of Opus's rates that holds what was encoded, as in libsndfile."""
        if not self.first.body.startswith(b"OpusHead"):
            return None
        original = _little(self.first.body[12:16])
        return next((rate for rate in OPUS_RATES if original <= rate), OPUS_RATES[-1])


def survey(file: BinaryIO, start: int, end: int) -> Survey:
    links: list[_Link] = []
    for page in _pages(file, start, end):
        if not links or (page.flags & _FIRST and not links[-1].last.flags & _FIRST):
            links.append(_Link(page))
        links[-1].add(page)
    if not links:
        raise cut_short()
    return Survey("OGG", [link.part() for link in links], sample_rate=links[0].opus_rate)


def renew_checksums(file: BinaryIO, end: int) -> None:
    """After a change to the pages that start before `end`."""
    position = 0
    while position < end and read_at(file, position, 1):
        page, _, checksum = _page_at(file, position)
        file.seek(position + _CHECKSUM.start)
        file.write(checksum.to_bytes(4, "little"))
        position = page.end


def _pages(file: BinaryIO, position: int, end: int) -> Iterator[_Page]:
    """Each page. Whatever else lies between them is passed over: the numbers show any loss."""
    while position < end:
        if not _CAPTURE.startswith(read_at(file, position, len(_CAPTURE))):
            position = next(search(file, _CAPTURE, position, end), end)
            continue
        page, stated, checksum = _page_at(file, position)
        if stated != checksum:
            raise hole(position)
        yield page
        position = page.end


def _page_at(file: BinaryIO, position: int) -> tuple[_Page, int, int]:
    """A page, the checksum that it states, and the one that it has."""
    header = bytearray(read_at(file, position, _HEADER.size))
    if len(header) < _HEADER.size:
        raise cut_short()
    _, flags, granule, stream, number, stated, segments = _HEADER.unpack(header)
    sizes = file.read(segments)
    body = file.read(sum(sizes))
    if len(sizes) + len(body) < segments + sum(sizes):
        raise cut_short()
    header[_CHECKSUM] = bytes(4)
    page = _Page(position, file.tell(), flags, granule, stream, number, body)
    return page, stated, _checksum(bytes(header) + sizes + body)


def _checksum(page: bytes) -> int:
    """Ogg's CRC is zlib's with the bits in the other order, and without its inversions."""
    mirrored = zlib.crc32(page.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return _little(mirrored.to_bytes(4).translate(_MIRRORED))


def _little(field: bytes) -> int:
    return int.from_bytes(field, "little")
