"""Stamps: how a batch knows its own finished outputs.

A stamp is a digest of the input's bytes and of every setting. It is stored as the output's comment
tag, so it appears atomically with the audio, and workers need no shared record.
"""

import hashlib
import io
import os
import pickle
from pathlib import Path

import pyvt
from pyvt.errors import FileError
from pyvt.io.atomic import file_errors
from pyvt.io.audio import open_audio
from pyvt.processors.base import Processor, python_code

_PREFIX = "pyvt "
# Hexadecimal digits: with the prefix, they fit the 28 characters of an MP3's comment.
_DIGITS = 22


def settings_digest(processor: Processor, latency_ms: float | None) -> bytes:
    """Equal only for settings that give equal audio."""
    if python_code(processor) is not None:
        return os.urandom(32)  # Nothing shows whether a user's code has changed.
    pickled = io.BytesIO()
    pickler = pickle.Pickler(pickled, protocol=4)
    pickler.fast = True  # By value alone, whichever objects happen to be shared.
    pickler.dump((pyvt.__version__, processor, latency_ms))
    return hashlib.sha256(pickled.getbuffer()).digest()


def stamp_for(source: Path, settings: bytes) -> str:
    with file_errors("read", source), source.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.sha256(settings))
    return _PREFIX + digest.hexdigest()[:_DIGITS]


def stamp_in(path: Path) -> str | None:
    """The stamp of `path`, if a batch made it."""
    try:
        with open_audio(path) as file:
            comment: str = file.comment
    except FileError:
        return None
    return comment if comment.startswith(_PREFIX) else None
