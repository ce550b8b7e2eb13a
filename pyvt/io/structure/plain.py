"""FLAC, AU and NIST SPHERE: a header, and then the audio."""

import re
import struct
from typing import BinaryIO

from pyvt.io.structure.chunks import is_placeholder
from pyvt.io.structure.survey import Part, Samples, Survey, cut_short, parts_from, read_at, search

FLAC = rb"fLaC[\0\x80]\0\0\x22"
# libsndfile's rarer formats, in the order of their names: AVR, HTK, IRCAM, MAT4, MAT5, MPC2K, PAF,
# PVF, SDS, SVX, VOC, WVE and XI.
RARE = (
    rb"2BIT|....\0\0..\0\x02\0\0|\x64\xa3.\0|\0.\xa3\x64|.{20}samplerate|MATLAB|\x01\x04[ -~]{16}"
    rb"| paf|fap |PVF1|\xf0\x7e.\x01|FORM....(8SVX|16SV)|Creative Voice|ALawSoundFile"
    rb"|Extended Instrument"
)
_AU_HEADER_BYTES = 24


def survey_flac(file: BinaryIO, start: int, end: int) -> Survey:
    """Only joints are looked for: the decoder checks each frame."""
    starts = list(search(file, FLAC, start, end))
    return Survey("FLAC" if len(starts) == 1 else "joined FLAC", parts_from(starts, end))


def survey_au(file: BinaryIO, start: int, end: int) -> Survey:
    head = read_at(file, start, _AU_HEADER_BYTES)
    if len(head) < _AU_HEADER_BYTES:
        raise cut_short()
    order = ">" if head.startswith(b".snd") else "<"
    offset, size = struct.unpack_from(f"{order}II", head, 4)
    if start + offset + size > end and not is_placeholder(size):
        raise cut_short()

    def wrap(block: bytes) -> bytes:
        return head[:4] + struct.pack(f"{order}II", len(head), len(block)) + head[12:] + block

    return Survey("AU", [Part(start, end)], None if size else Samples(start + offset, end, wrap))


def survey_nist(file: BinaryIO, start: int, end: int) -> Survey:
    head = read_at(file, start, 1024)
    stated = 1
    for name in b"sample_count", b"channel_count", b"sample_n_bytes":
        field = re.search(name + rb" -\w+ (\d+)", head)
        stated *= int(field[1]) if field else 0
    if start + len(head) + stated > end and b"embedded" not in head:  # That is, compressed.
        raise cut_short()
    return Survey("other", [Part(start, end)])
