"""What a survey finds, and the steps that all surveys share."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import BinaryIO, NamedTuple

_WINDOW_BYTES = 1 << 18
_OVERLAP_BYTES = 1024  # more than any pattern that is searched for
_ID3V1_BYTES = 128
_APE_HEADER_BYTES = 32
TAG = re.compile(rb"ID3[\2-\4]|TAG|APETAGEX|LYRICSBEGIN")


class DamageError(Exception):
    """What is wrong with a file, in words that follow "it is damaged"."""


def cut_short() -> DamageError:
    return DamageError("or cut short: it holds less than it says")


def hole(position: int) -> DamageError:
    return DamageError(f"at byte {position}, where audio is missing")


class Part(NamedTuple):
    """Bytes that decode on their own. What they give after `seconds` is padding."""

    start: int
    end: int
    seconds: Fraction | None = None


class Samples(NamedTuple):
    """Samples that run from `start` to `end`, whatever their header says.

    `wrap` makes a sound file of any run of them that starts at a multiple of `block_bytes`.
    """

    start: int
    end: int
    wrap: Callable[[bytes], bytes]
    block_bytes: int = 1


class Chunk(NamedTuple):
    name: bytes
    content: bytes


class Survey(NamedTuple):
    """A file's row in the table of kinds, and what the row's library would miss."""

    kind: str
    parts: list[Part]
    samples: Samples | None = None
    sample_rate: int | None = None
    chunks: Sequence[Chunk] = ()  # of a WAV: its format, and what it says about its audio


def read_at(file: BinaryIO, position: int, size: int) -> bytes:
    file.seek(position)
    return file.read(size)


def search(file: BinaryIO, pattern: bytes, start: int, end: int) -> Iterator[int]:
    """Where the regular expression `pattern` matches, found in bounded memory."""
    for position in range(start, end, _WINDOW_BYTES):
        window = read_at(file, position, min(_WINDOW_BYTES + _OVERLAP_BYTES, end - position))
        for match in re.finditer(pattern, window, re.DOTALL):
            if match.start() < _WINDOW_BYTES:
                yield position + match.start()


def after_tags(file: BinaryIO, position: int) -> int:
    """The end of the ID3 and APE tags that start at `position`."""
    while True:
        head = read_at(file, position, _APE_HEADER_BYTES)
        if not TAG.match(head) or len(head) < _APE_HEADER_BYTES or head.startswith(b"LYRICS"):
            return position
        if head.startswith(b"ID3"):
            size = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(head[9:5:-1]))
            position += size + (20 if head[5] & 0x10 else 10)  # with a footer, or without
        elif head.startswith(b"TAG"):
            position += _ID3V1_BYTES
        else:
            position += _APE_HEADER_BYTES + int.from_bytes(head[12:16], "little")


def parts_from(starts: list[int], end: int) -> list[Part]:
    return [Part(*span) for span in zip(starts, [*starts[1:], end], strict=True)]
