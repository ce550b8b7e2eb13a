"""MP4, Matroska, AVI, FLV, ASF and MPEG-TS: elements that each state their size, or have one."""

import re
from typing import BinaryIO

from pyvt.io.structure.chunks import is_placeholder
from pyvt.io.structure.survey import Survey, cut_short, hole, parts_from, read_at, search

_EBML, _SEGMENT, _CLUSTER = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"
# What else a Matroska segment may hold, and what a cluster may.
_OTHERS = "114d9b74 1549a966 1654ae6b 1c53bb6b 1941a469 1043a770 1254c367 e7 5854 a7 ab a3 a0 ec bf"
_AVI_CHUNK = rb"\d\d(d[bc]|wb)"  # of the picture or the sound
_FLV_TAG_BYTES = 11 + 4  # its header, and its size again after it
_TS_BYTES, _M2TS_BYTES = 188, 192  # of a packet
_TS_RUN = 4096  # packets that are checked at once
_ASF_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
ASF, FLV = rb"\x30\x26\xb2\x75\x8e\x66\xcf\x11", rb"FLV\x01"
TS = rb"(G.{187}){2}G|(....G.{187}){2}....G"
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
    position = media_end = start
    while position + 8 <= end:
        head = read_at(file, position, 12)
        name, size = head[:4], int.from_bytes(head[4:8], "little")
        if not re.fullmatch(rb"[\w ]{4}", name):
            if any(search(file, _AVI_CHUNK, position, min(media_end, end))):
                raise hole(position)
            break
        if name == b"RIFF" and position + 8 + size > end and not is_placeholder(size):
            raise cut_short()
        if is_media := name + head[8:] == b"LISTmovi":
            media_end = position + 8 + size
        position += 12 if is_media or name == b"RIFF" else 8 + size + size % 2
    return Survey("AVI", parts_from([start], end))


def survey_flv(file: BinaryIO, start: int, end: int) -> Survey:
    starts, position = [], start
    while position < end:
        head = read_at(file, position, _FLV_TAG_BYTES).ljust(_FLV_TAG_BYTES, b"\0")
        if re.match(FLV, head):
            starts.append(position)
            position += int.from_bytes(head[5:9]) + 4
        elif head[0] & 0x1F in (8, 9, 18) and head[8:11] == bytes(3):  # sound, picture or script
            position += _FLV_TAG_BYTES + int.from_bytes(head[1:4])
        elif any(search(file, rb"\0\0..\x08\0.{6}\0\0\0", position, end)):
            raise hole(position)
        else:
            break
    if position > end + 4:
        raise cut_short()
    return Survey("FLV", parts_from(starts, end))


def survey_asf(file: BinaryIO, start: int, end: int) -> Survey:
    starts, position = [], start
    while re.match(ASF, head := read_at(file, position, 24)):
        starts.append(position)
        header_end = min(end, position + int.from_bytes(head[16:], "little"))
        found = next(search(file, re.escape(_ASF_PROPERTIES), position, header_end), None)
        properties = read_at(file, found, 89) if found else b""
        size = int.from_bytes(properties[40:48], "little")
        if not size or properties[-1] & 1:  # A broadcast states none.
            break
        position += size
        if position > end:
            raise cut_short()
    return Survey("ASF", parts_from(starts, end))


def survey_ts(file: BinaryIO, start: int, end: int) -> Survey:
    """A recording may stop anywhere, so only a break between whole packets shows damage."""
    is_plain = read_at(file, start, 3 * _TS_BYTES)[::_TS_BYTES] == b"GGG"
    size = _TS_BYTES if is_plain else _M2TS_BYTES
    for position in range(start + size - _TS_BYTES, end, size * _TS_RUN):
        marks = read_at(file, position, size * _TS_RUN)[::size]
        if rest := marks.lstrip(b"G"):
            broken = position + size * (len(marks) - len(rest))
            if any(search(file, rb"G(.{%d}G){4}" % (size - 1), broken, end)):
                raise hole(broken)
            break
    return Survey("TS", parts_from([start], end))
