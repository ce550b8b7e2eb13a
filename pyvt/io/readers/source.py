"""An open audio file, whichever library decodes it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path

import numpy as np

from pyvt._checks import Floats
from pyvt.errors import DamagedError, FileError
from pyvt.io.kinds import KINDS
from pyvt.io.paths import as_argument
from pyvt.io.speakers import Speakers
from pyvt.io.structure.survey import Survey

# Frames in a block. libsndfile's Vorbis encoder overflows the stack on a few million.
BLOCK_FRAMES = 1 << 16


class Source(ExitStack, ABC):
    """One track of audio, to be read once. It is a context manager.

    `path` is its name in messages, and `file` is where its bytes are: of a pipe, its header's.
    """

    sample_rate: int
    channels: int
    format: str
    subtype: str
    frames: int | None = None  # if it is known without decoding
    has_picture = False
    stream_index = 0  # of the track among a container's streams
    start = Fraction(0)  # seconds: when the first block is heard, once it has been read
    share = 0.0  # of the file that has been read

    def __init__(self, path: Path, file: Path, survey: Survey) -> None:
        super().__init__()
        self.path, self.file, self.survey = path, file, survey
        self.kind = KINDS[survey.kind]

    @property
    @abstractmethod
    def speakers(self) -> Speakers: ...

    @property
    def bit_rate(self) -> int | None:
        """Bits a second, of lossy audio."""
        return None

    def tracks(self) -> list["Source"]:
        """Every track of audio in the file. Closing this one closes them all."""
        return [self]

    @abstractmethod
    def blocks(self, in_sync: bool = False) -> Iterator[Floats]:
        """The audio as `(frames, channels)` blocks.

        `in_sync` follows the file's clock, so that a pause in a video's sound becomes silence.
        """

    def whole(self) -> Floats:
        return np.concatenate([np.empty((0, self.channels), np.float32), *self.blocks()])


def damaged(path: Path, how: object) -> DamagedError:
    return DamagedError(f"can't read {path}: it is damaged {how}; copy or export it again")


def unknown(path: Path) -> FileError:
    return FileError(
        f"can't read {path}: it is damaged, or in a format that pyvt doesn't know; "
        f"try: ffmpeg -i {as_argument(path)} converted.wav"
    )
