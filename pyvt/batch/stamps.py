"""How a batch knows its own finished outputs.

A stamp is a digest of the input's bytes and of every setting. It is stored in the output, so it
appears atomically with the audio, and workers need no shared record.
"""

import hashlib
import io
import os
import pickle
from pathlib import Path

from pyvt._version import VERSION
from pyvt.errors import FileError
from pyvt.io.atomic import file_errors
from pyvt.io.paths import STDIN, Poll, open_file
from pyvt.io.readers.opening import open_audio
from pyvt.io.stamp import as_stamp
from pyvt.processors.base import Processor, python_code


def settings_digest(processor: Processor, *options: object) -> bytes:
    """Equal only for settings that give equal audio."""
    if python_code(processor) is not None:
        return os.urandom(32)  # Nothing shows whether a user's code has changed.
    pickled = io.BytesIO()
    pickler = pickle.Pickler(pickled, protocol=4)
    pickler.fast = True  # By value alone, whichever objects happen to be shared.
    pickler.dump((VERSION, processor, *options))
    return hashlib.sha256(pickled.getbuffer()).digest()


def stamp_for(source: Path, settings: bytes, poll: Poll) -> str:
    if source == STDIN:  # Its output is never resumed.
        return as_stamp(settings.hex())
    with file_errors("read", source), open_file(source, poll) as file:
        return as_stamp(hashlib.file_digest(file, lambda: hashlib.sha256(settings)).hexdigest())


def is_whole(output: Path, poll: Poll) -> bool:
    """Whether it still reads to its end: a copy that broke off keeps its stamp."""
    try:
        with open_audio(output, poll) as source:
            for _ in source.blocks():
                poll()
    except FileError:
        return False
    return True
