"""MP4, Matroska and AVI: nested elements that each state their size."""

from typing import BinaryIO

from pyvt.io.structure.chunks import is_placeholder
from pyvt.io.structure.survey import Survey, cut_short, hole, parts_from, read_at, search

_EBML, _SEGMENT, _CLUSTER = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"
# What else a Matroska segment may hold, and what a cluster may.
_OTHERS = "114d9b74 1549a966 1654ae6b 1c53bb6b 1941a469 1043a770 1254c367 e7 5854 a7 ab a3 a0 ec bf"
_ELEMENTS = {_EBML, _SEGMENT, _CLUSTER, *map(bytes.fromhex, _OTHERS.split())}


def survey_mp4(file: BinaryIO, start: int, end: int) -> Survey:
    starts, position, seen = [start], start, set()
    while position + 8 <= end:
        head = read_at(file, position, 16)
        size, name = int.from_bytes(head[:4]), head[4:8]
        size = {0: end - position, 1: int.from_bytes(head[8:])}.get(size, size)
        if size < 8 or position + size > end or not name.isascii() or b"\0" in name:
            if name in (b"mdat", b"moov", b"moof"):
                raise cut_short()
            if any(search(file, rb"moo[vf]\0\0\0.m[vf]hd", position, end)):
                raise hole(position)
            break
        if name == b"ftyp" and b"moov" in seen:
            starts.append(position)
        seen.add(name)
        position += size
    if b"mdat" in seen and not seen & {b"moov", b"meta"}:  # the index of a recording, or of a photo
        raise cut_short()
    return Survey("MP4", parts_from(starts, end))


def survey_matroska(file: BinaryIO, start: int, end: int) -> Survey:
    starts, position, promised = [], start, start
    while position < end:
        head = read_at(file, position, 12).ljust(12, b"\0")
        name_end = 9 - head[0].bit_length()  # The first 1 bit says how long a field is.
        name = head[:name_end]
        if name not in _ELEMENTS:
            if position < promised or any(search(file, _CLUSTER, position, end)):
                raise hole(position)
            break
        width = 9 - head[name_end].bit_length()
        unknown = (1 << 7 * width) - 1  # the size that a live recording gives
        size = int.from_bytes(head[name_end : name_end + width]) & unknown
        if name == _EBML:
            starts.append(position)
        position += name_end + width
        promised = max(promised, position + (0 if size == unknown else size))
        if promised > end:
            raise cut_short()
        if name not in (_SEGMENT, _CLUSTER):
            position += size
    return Survey("MKV", parts_from(starts, end))


def survey_avi(file: BinaryIO, start: int, end: int) -> Survey:
    position = start
    while (head := read_at(file, position, 8)).startswith(b"RIFF"):
        size = int.from_bytes(head[4:], "little")
        position += 8 + size
        if position > end and not is_placeholder(size):
            raise cut_short()
    return Survey("AVI", parts_from([start], end))
