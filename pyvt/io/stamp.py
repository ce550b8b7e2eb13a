"""Stamps: a mark of pyvt's own in an output, apart from the user's tags.

Each format has its own place for it, and all hold it as plain text. So one search finds it in any
file, even one that no longer opens.
"""

from contextlib import suppress
from pathlib import Path

from pyvt.errors import FileError
from pyvt.io.atomic import file_errors
from pyvt.io.paths import open_file
from pyvt.io.structure.survey import read_at, search

STAMP_KEY = "pyvt"  # of its tag, where a format takes any key
_PREFIX = "pyvt-stamp-"
_DIGITS = 32
MARK_WITHIN = 256  # bytes from the start
_EDGE_BYTES = 1 << 25  # searched at each end of a file: more than its index, fonts and covers


def as_stamp(hexadecimal: str) -> str:
    return _PREFIX + hexadecimal[:_DIGITS]


def is_stamp(text: str) -> bool:
    return text.startswith(_PREFIX)


def mark_of(stamp: str) -> bytes:
    """Eight bytes of it, which open an MP4's media: a cut takes the whole stamp off its end."""
    return bytes.fromhex(stamp.removeprefix(_PREFIX))[:8]


def has_stamp(path: Path, stamp: str) -> bool:
    with suppress(FileError), file_errors("read", path), open_file(path) as file:
        if b"mdat" + mark_of(stamp) in file.read(MARK_WITHIN):
            return True
    return stamp_in(path) == stamp


def stamp_in(path: Path) -> str | None:
    pattern = f"{_PREFIX}[0-9a-f]{{{_DIGITS}}}".encode()
    try:
        with file_errors("read", path), open_file(path) as file:
            size = path.stat().st_size
            head = min(size, _EDGE_BYTES)
            for span in (0, head), (max(head, size - _EDGE_BYTES) - len(_PREFIX) - _DIGITS, size):
                for position in search(file, pattern, max(0, span[0]), span[1]):
                    return read_at(file, position, len(_PREFIX) + _DIGITS).decode()
    except FileError:
        pass
    return None
