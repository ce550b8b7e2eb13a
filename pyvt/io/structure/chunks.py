"""WAV, RF64, Wave64, AIFF and CAF: named chunks that each state their size.

A recorder writes the sizes last. If it died, or wrote to a pipe, they are zero, huge or stale.
"""

import os
import re
import struct
from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO, NamedTuple

from pyvt.io.structure import mpeg
from pyvt.io.structure.survey import (
    TAG,
    Chunk,
    Part,
    Samples,
    Survey,
    cut_short,
    hole,
    read_at,
    search,
)

WAV = rb"(RIFF|RIFX|RF64|BW64)....WAVE"
EXTENSIBLE = 0xFFFE
# What a WAV says about its audio that is still true once the audio has changed.
KEPT = {b"bext", b"iXML", b"axml", b"_PMX", b"cart", b"cue ", b"LIST", b"smpl", b"inst"}
KEPT |= {b"id3 ", b"ID3 "}
# Fewer stray bytes than this after the stated end are junk, and not audio that went unstated.
_JUNK_BYTES = 8192
REST_BYTES = 1 << 18  # that are looked at to tell
_KNOWN = KEPT | {b"fmt ", b"data", b"fact", b"JUNK", b"COMM", b"SSND", b"RIFF"}
_MAX_CHUNK_BYTES = 1 << 27
_MPEG_CODECS = {0x50, 0x55}
_LIBSNDFILE_CODECS = {1, 2, 3, 6, 7, 0x11, 0x31, 0x38, 0x40, EXTENSIBLE}
_LIBSNDFILE_CAF_CODECS = b"lpcm", b"ulaw", b"alaw"
_NAME = re.compile(rb"[\w(\xa9][\w ()]{3}")


class Dialect(NamedTuple):
    kind: str
    start: int  # of the first chunk
    header: str  # of a chunk, for `struct`: its name and size
    alignment: int
    format: bytes = b"fmt "
    data: bytes = b"data"
    data_offset: int = 0  # of the samples in their chunk
    counted: int = 0  # bytes of a chunk's header that its size includes

    def pack(self, name: bytes, content: bytes) -> bytes:
        padding = bytes(-len(content) % self.alignment)
        return struct.pack(self.header, name, len(content)) + content + padding


RIFF = Dialect("WAV", 12, "<4sI", 2)
_DIALECTS = {
    b"RIFF": RIFF,
    b"RF64": RIFF,
    b"BW64": RIFF,
    b"RIFX": Dialect("WAV", 12, ">4sI", 2),
    b"riff": Dialect("W64", 40, "<4s12xQ", 8, counted=24),
    b"FORM": Dialect("AIFF", 12, ">4sI", 2, b"COMM", b"SSND", 8),
    b"caff": Dialect("CAF", 8, ">4sQ", 1, b"desc", b"data", 4),
}


class Header(NamedTuple):
    """All that comes before the samples. `size` is their stated bytes."""

    lead: bytes
    chunks: list[Chunk]
    size: int

    @property
    def dialect(self) -> Dialect:
        return _DIALECTS[self.lead[:4]]

    @property
    def format(self) -> bytes:
        return dict(self.chunks).get(self.dialect.format, b"")

    @property
    def file_size(self) -> int:
        """The stated bytes of the whole file, or 0."""
        if self.dialect.alignment != RIFF.alignment:
            return 0
        _, size = struct.unpack_from(self.dialect.header, self.lead)
        return 0 if is_placeholder(size) else int(size)

    @property
    def codec(self) -> int:
        return self._wav_field(0)

    @property
    def is_for_libsndfile(self) -> bool:
        if self.dialect.kind == "CAF":
            codec, is_indexed = self.format[8:12], b"pakt" in dict(self.chunks)
            return codec in _LIBSNDFILE_CAF_CODECS or (codec == b"alac" and is_indexed)
        return self.dialect.kind != "WAV" or self.codec in _LIBSNDFILE_CODECS

    def samples(self, start: int, end: int) -> Samples:
        block_bytes = self._wav_field(12) if self.dialect.format == b"fmt " else 1
        return Samples(start, end, partial(_wrap, self), block_bytes or 1)

    def _wav_field(self, offset: int) -> int:
        order = self.dialect.header[0]
        return int(struct.unpack_from(f"{order}H", self.format.ljust(16, b"\0"), offset)[0])


def is_placeholder(size: int) -> bool:
    """Whether it is one of the sizes near 2 GB, 4 GB or 2^63 that stand for "unknown"."""
    return size >= 2**62 or any(
        -(2**17) <= size - mark <= 64 for mark in (0x7F000000, 2**31, 2**32)
    )


def read_header(read: Callable[[int], bytes]) -> Header | None:
    """Read up to the first sample, without seeking. None if no samples are found."""
    lead = read(4)
    dialect = _DIALECTS[lead]
    lead += read(dialect.start - len(lead))
    chunks: list[Chunk] = []
    for name, size in _chunk_heads(read, dialect):
        if name == dialect.data:
            if size == 0xFFFFFFFF and (sizes := dict(chunks).get(b"ds64")):
                size = int.from_bytes(sizes[8:16], "little")
            return Header(lead, chunks, max(0, size - len(read(dialect.data_offset))))
        if size > _MAX_CHUNK_BYTES:
            break
        chunks.append(Chunk(name, read(size)))
    return None


def is_unstated_audio(header: Header, rest: bytes) -> bool:
    """Whether `rest`, the first bytes after the stated samples, are more samples."""
    if _is_label(rest):
        return False
    return bool(rest) if header.size == 0 else len(rest.strip(b"\0")) > _JUNK_BYTES


def _is_label(rest: bytes) -> bool:
    """Whether a tag or a chunk starts it, after any padding."""
    start = rest.lstrip(b"\0")
    return bool(TAG.match(start)) or start[:4] in _KNOWN or start[1:5] in _KNOWN


def survey(file: BinaryIO, start: int, end: int) -> Survey:
    found = _survey_one(file, start, end)
    parts, is_wav = found.parts, found.kind in ("WAV", "compressed WAV")
    while is_wav and parts[-1].end < end:
        following = _survey_one(file, parts[-1].end, end)
        parts += [Part(parts[-1].end, end)] if following.kind == "MP3 in WAV" else following.parts
    return found._replace(kind="joined WAV") if is_wav and parts[1:] else found


def _survey_one(file: BinaryIO, start: int, end: int) -> Survey:
    """Its one part ends where another WAV starts, or else at `end`."""
    dialect = _DIALECTS[read_at(file, start, 4)]
    file.seek(start)
    header = read_header(file.read)
    if header is None:
        return Survey(dialect.kind, [Part(start, end)])
    first, file_end = file.tell(), end
    last, chunks, is_unfinished = first + header.size, header.chunks, False
    if last > end + 1:  # Some writers count a byte of padding that they leave out.
        is_file_size = end - start - header.size in (0, 8)
        if not (is_placeholder(header.size) or is_file_size):
            raise cut_short()
        is_unfinished = True
    else:
        later, after = _chunks_after(file, header, last, end)
        chunks, rest = [*chunks, *later], read_at(file, after, REST_BYTES)
        if dialect.kind == "WAV" and (joint := re.match(rb"\0?(?=%s)" % WAV, rest, re.DOTALL)):
            end = after + joint.end()
        elif not later:
            # With bytes lost from the samples, their stated end falls inside the later chunks.
            if len(rest) > 8 and start + header.file_size > end and not _is_label(rest):
                raise hole(first)
            if rest.startswith(bytes(_JUNK_BYTES)):  # Padding, or silence before more?
                sound = next(search(file, rb"[^\0]", after, end), end)
                rest = rest[:1] + read_at(file, sound, REST_BYTES)
            is_unfinished = is_unstated_audio(header, rest)
    last = end if is_unfinished else min(last, end)
    # libsndfile takes the floats of an extensible Wave64 for integers, and misses the samples
    # after a chunk that lacks its padding.
    is_misread = dialect.kind == "W64" and header.codec == EXTENSIBLE
    is_misread |= dialect is RIFF and (first - start) % 2 == 1
    samples = header.samples(first, last) if is_unfinished or is_misread else None
    chunks = chunks if dialect is RIFF else []
    if dialect.kind == "WAV" and header.codec in _MPEG_CODECS:
        parts = mpeg.MP3.survey(file, first, last).parts
        if end < file_end and (following := _survey_one(file, end, file_end)).kind == "MP3 in WAV":
            parts += following.parts
        return Survey("MP3 in WAV", parts, chunks=chunks)
    kind = dialect.kind if header.is_for_libsndfile else f"compressed {dialect.kind}"
    return Survey(kind, [Part(start, end)], samples, chunks=chunks)


def _chunk_heads(
    read: Callable[[int], bytes], dialect: Dialect, size: int = 0
) -> Iterator[tuple[bytes, int]]:
    """The name and size of each chunk after one of `size`. The caller reads what it holds."""
    header_bytes = struct.calcsize(dialect.header)
    while True:
        head = read(header_bytes)
        if head[:4] not in _KNOWN:  # Some writers leave out the padding after an odd size.
            padding = -size % dialect.alignment
            head = (head + read(padding))[padding:]
        if len(head) < header_bytes or not _NAME.match(head):
            return
        name, size = struct.unpack(dialect.header, head)
        size = max(0, size - dialect.counted)
        yield name, size


def _chunks_after(file: BinaryIO, header: Header, last: int, end: int) -> tuple[list[Chunk], int]:
    """The chunks that follow samples that end at `last`, and where they end."""
    chunks = []
    file.seek(last)
    for name, size in _chunk_heads(file.read, header.dialect, header.size):
        if name in _DIALECTS or file.tell() + size > end:
            break
        chunks.append(Chunk(name, file.read(size) if name in KEPT else b""))
        last = file.seek(size - len(chunks[-1].content), os.SEEK_CUR)
    return chunks, last


def _wrap(header: Header, block: bytes) -> bytes:
    """A file with the format that `header` states and the samples `block`."""
    dialect, lead = header.dialect, header.lead
    if dialect.kind in ("WAV", "W64") and not lead.startswith(b"RIFX"):
        dialect, lead = RIFF, b"RIFF----WAVE"
    body = dialect.pack(dialect.format, header.format)
    body += dialect.pack(dialect.data, bytes(dialect.data_offset) + block)
    return lead + body if dialect.kind == "CAF" else dialect.pack(lead[:4], lead[8:] + body)
