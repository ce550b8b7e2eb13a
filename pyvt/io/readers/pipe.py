"""Standard input."""

import io
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pyvt.errors import FileError
from pyvt.io.atomic import draft_in, file_errors
from pyvt.io.paths import STDIN
from pyvt.io.readers.pcm import RunningSource
from pyvt.io.readers.source import Source, damaged
from pyvt.io.structure import chunks
from pyvt.io.structure.survey import Survey, cut_short

_MAGIC_BYTES = 12


@contextmanager
def standard_input(rereadable: bool) -> Iterator[Source | Path]:
    """A WAV as it comes. Other formats may need seeking, so they are copied to a temporary file."""
    if sys.stdin is None or sys.stdin.isatty():
        raise FileError("can't read standard input: pipe audio into it, or name a file")
    taken = io.BytesIO(_read(_MAGIC_BYTES))

    def read_and_keep(size: int) -> bytes:
        kept = taken.read(size)
        more = _read(size - len(kept))
        taken.write(more)
        return kept + more

    if not taken.getvalue():
        raise FileError("can't read standard input: it is empty")
    is_wav = re.match(chunks.WAV, taken.getvalue(), re.DOTALL)
    header = chunks.read_header(read_and_keep) if is_wav and not rereadable else None
    with file_errors("keep a copy of", STDIN), draft_in(Path(tempfile.gettempdir())) as copy:
        streams = header and header.is_for_libsndfile
        with copy.open("r+b") as file:
            file.write(taken.getvalue())  # Of a WAV that streams, the tags are read from here.
            if not streams:
                shutil.copyfileobj(sys.stdin.buffer, file)
        if not (header and streams):
            yield copy
            return
        survey = Survey("WAV", [], chunks=header.chunks if header.dialect is chunks.RIFF else ())
        with RunningSource(STDIN, copy, survey, header.samples(0, 0), _samples(header)) as source:
            yield source


def _read(size: int) -> bytes:
    with file_errors("read", STDIN):
        return sys.stdin.buffer.read(size)


def _samples(header: chunks.Header) -> Callable[[int], bytes]:
    """A `read` that gives the samples after `header`, and not what follows them."""

    def runs() -> Iterator[bytes]:
        left = 0 if chunks.is_placeholder(header.size) else header.size
        while left:
            if not (run := _read(min(left, io.DEFAULT_BUFFER_SIZE))) and left > 1:
                raise damaged(STDIN, cut_short())
            left -= len(run) or 1
            yield run
        if not chunks.is_placeholder(header.size):
            rest = _read(chunks.REST_BYTES if header.size else _MAGIC_BYTES)
            if re.search(chunks.WAV, rest, re.DOTALL):
                raise FileError("can't read standard input: it holds several WAVs; send one")
            if not chunks.is_unstated_audio(header, rest):
                return
            yield rest
        yield from iter(lambda: _read(io.DEFAULT_BUFFER_SIZE), b"")

    pending, source = bytearray(), runs()

    def read(size: int) -> bytes:
        while len(pending) < size and (run := next(source, None)) is not None:
            pending.extend(run)
        run = bytes(pending[:size])
        del pending[:size]
        return run

    return read
