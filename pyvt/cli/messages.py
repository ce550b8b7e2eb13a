"""Printing."""

import sys
from typing import TextIO
from unicodedata import category

# Unicode's controls, bytes that aren't text, and line and paragraph breaks.
_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}


def say(*lines: str) -> None:
    """Print lines on standard output."""
    for line in lines:
        _print(line, sys.stdout)


def complain(message: object) -> None:
    """Print an error as one line on standard error."""
    _print(f"pyvt: {message}", sys.stderr)


def _print(line: str, stream: TextIO) -> None:
    """With escapes for what the terminal can't show, and for controls: a file's name must not
    steer it."""
    plain = "".join(ascii(c)[1:-1] if category(c) in _UNPRINTABLE else c for c in line)
    encoding = getattr(stream, "encoding", None) or "utf-8"
    print(plain.encode(encoding, "backslashreplace").decode(encoding), file=stream)
