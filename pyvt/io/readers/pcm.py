"""PCM and FLAC, through soundfile."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
import soundfile

from pyvt._checks import Floats
from pyvt.errors import FileError
from pyvt.io.atomic import file_errors
from pyvt.io.paths import open_file, system_name
from pyvt.io.readers.source import BLOCK_FRAMES, Source, damaged, unknown
from pyvt.io.speakers import Speakers, from_mask
from pyvt.io.structure import chunks
from pyvt.io.structure.survey import Samples, Survey, cut_short

# The length that libsndfile gives a file whose header has none, such as a FLAC from a pipe.
_UNKNOWN_FRAMES = 2**63 - 1
_WIDTHS_MULTIPLE = 24  # bytes: a whole number of samples of any width
_RUN_BYTES = 1 << 17  # of samples that are decoded at once, where no header states their length


class _SequentialFile(soundfile.SoundFile):  # type: ignore[misc]
    """soundfile seeks after each read of a seekable file, which fails if its length is unknown."""

    def seekable(self) -> bool:
        return False


def _floats(sound: soundfile.SoundFile, frames: int, out: Floats | None = None) -> Floats:
    """NumPy scales 16 bits twice as fast as libsndfile does."""
    if sound.subtype != "PCM_16":
        return np.asarray(sound.read(frames, "float32", always_2d=True, out=out))
    steps = sound.read(frames, "int16", always_2d=True)
    out = None if out is None else out[: len(steps)]
    return np.asarray(np.multiply(steps, np.float32(2**-15), out=out))


class _SoundFileSource(Source):
    def _open(self, what: str | bytes | int) -> _SequentialFile:
        try:
            sound = _SequentialFile(what)
        except (soundfile.LibsndfileError, TypeError) as error:  # TypeError: it is named *.raw.
            raise unknown(self.path) from error
        self.sample_rate, self.channels = sound.samplerate, sound.channels
        self.format, self.subtype = sound.format, sound.subtype
        return sound

    @cached_property
    def speakers(self) -> Speakers:
        if stated := dict(self.survey.chunks).get(b"fmt "):
            is_extensible = int.from_bytes(stated[:2], "little") == chunks.EXTENSIBLE
            mask = int.from_bytes(stated[20:24], "little") if is_extensible else 0
            return from_mask(mask, self.channels)
        if self.channels <= 2:
            return ()
        from pyvt.io.ffmpeg import stated_speakers

        return stated_speakers(self)

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except soundfile.LibsndfileError as error:
            cause = error.error_string.removeprefix("Error : ").rstrip(".")
            raise damaged(self.path, f"or cut short ({cause})") from error


class PcmSource(_SoundFileSource):
    """A file whose header is right."""

    def __init__(self, path: Path, file: Path, survey: Survey) -> None:
        super().__init__(path, file, survey)
        self._sound = self.enter_context(self._open(system_name(file)))
        is_stated = self._sound.frames != _UNKNOWN_FRAMES and self.format != "MP3"
        self.frames = self._sound.frames if is_stated else None

    def whole(self) -> Floats:
        """Block by block, so that Ctrl-C is heard."""
        if not self.frames:
            return super().whole()
        try:
            audio = np.empty((self.frames, self.channels), np.float32)
        except (MemoryError, ValueError) as error:
            raise FileError(
                f"can't read {self.path}: its header states {self.frames} frames, which don't fit "
                "in memory; split it or export it again"
            ) from error
        deque(self._blocks(audio), maxlen=0)
        return audio

    def blocks(self, in_sync: bool = False) -> Iterator[Floats]:
        return self._blocks(None)

    def _blocks(self, out: Floats | None) -> Iterator[Floats]:
        done, total = 0, _UNKNOWN_FRAMES if self.frames is None else self.frames
        while wanted := min(BLOCK_FRAMES, total - done):
            with self._decoding():
                block = _floats(self._sound, wanted, None if out is None else out[done:])
            if len(block) < wanted and self.frames:
                raise damaged(self.path, cut_short())
            if not len(block):
                return
            done += len(block)
            self.share = done / total
            yield block


class RunningSource(_SoundFileSource):
    """Samples that go on until `read` gives no more: an unfinished file, or a pipe."""

    def __init__(
        self,
        path: Path,
        file: Path,
        survey: Survey,
        samples: Samples,
        read: Callable[[int], bytes],
    ) -> None:
        super().__init__(path, file, survey)
        self._samples, self._read = samples, read
        self._open_run(bytes(samples.block_bytes)).close()

    def _open_run(self, run: bytes) -> _SequentialFile:
        """Through a real file: soundfile reads memory by callbacks, which swallow Ctrl-C."""
        import tempfile

        with file_errors("keep a piece of", self.path), tempfile.TemporaryFile() as file:
            file.write(self._samples.wrap(run))
            file.flush()
            os.lseek(file.fileno(), 0, os.SEEK_SET)
            return self._open(os.dup(file.fileno()))

    def blocks(self, in_sync: bool = False) -> Iterator[Floats]:
        unit = math.lcm(self._samples.block_bytes, _WIDTHS_MULTIPLE * self.channels)
        done = self._samples.start
        while run := self._read(unit * math.ceil(_RUN_BYTES / unit)):
            with self._decoding(), self._open_run(run) as sound:
                block = _floats(sound, sound.frames)
            done += len(run)
            self.share = done / self._samples.end if self._samples.end else 0
            yield block


class UnfinishedSource(RunningSource):
    """A file whose header libsndfile would misread, mostly as it was never brought up to date."""

    def __init__(self, path: Path, file: Path, survey: Survey, samples: Samples) -> None:
        super().__init__(path, file, survey, samples, self._next_run)
        self._content = self.enter_context(open_file(file))
        self._content.seek(samples.start)

    def _next_run(self, size: int) -> bytes:
        with file_errors("read", self.path):
            return self._content.read(min(size, max(0, self._samples.end - self._content.tell())))
