"""What a writer is given."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyvt import _checks
from pyvt._checks import Floats
from pyvt.errors import InvalidValueError
from pyvt.io.encodings import Encoding
from pyvt.io.paths import Poll
from pyvt.io.readers.source import BLOCK_FRAMES, Source
from pyvt.io.speakers import APPLE_7_1, Speakers, in_order, usual

Retime = Callable[[float], float]

_BITS = {"8": 8, "S8": 8, "U8": 8, "20": 20, "24": 24, "32": 32}


class UnwritableError(Exception):
    """Why a format can't hold some audio, and what to do about it."""


class Origin(NamedTuple):
    """The file that an output takes its tags, markers and picture from.

    `retime` takes their times to the output's, in seconds. That divides them by `speed`, which is
    None if it varies. `stamp` is stored apart from the user's tags.
    """

    source: Source
    retime: Retime
    speed: float | None
    stamp: str
    poll: Poll


@dataclass
class Track:
    """Audio to write, as `(frames, channels)` blocks that are gone through once."""

    blocks: Iterable[Floats]
    sample_rate: int
    channels: int
    encoding: Encoding
    speakers: Speakers = ()
    bit_rate: int | None = None  # a second, if it is lossy
    source: Source | None = None  # the track of the origin that it replaces
    frames: int | None = None  # if they are known ahead
    written = 0

    def __str__(self) -> str:
        return f"{' '.join(self.encoding)}, {self.sample_rate} Hz, {self.channels} channel(s)"

    @property
    def layout(self) -> Speakers:
        """The speakers of the channels that `samples` gives."""
        ordered = in_order(self.speakers)
        is_apples = self.encoding.format in ("AIFF", "CAF") and ordered == usual(len(APPLE_7_1))
        return APPLE_7_1 if is_apples else ordered

    def samples(self) -> Iterator[NDArray[Any]]:
        """Short blocks that fit the encoding: floats, or rounded integers at full scale."""
        order = [*map(self.speakers.index, self.layout), *range(len(self.speakers), self.channels)]
        for whole in self.blocks:
            self._check(whole)
            self.written += len(whole)
            for start in range(0, len(whole), BLOCK_FRAMES):
                block = whole[start : start + BLOCK_FRAMES]
                yield self._rounded(block if order == sorted(order) else block.take(order, axis=1))

    def _check(self, block: Floats) -> None:
        peak = peak_of(block)
        if not np.isfinite(peak):
            _checks.finite("audio", block, self.written)
        if peak > self.encoding.peak:
            raise InvalidValueError(
                f"audio peaks at {peak:.6g} and would clip as {' '.join(self.encoding)}: scale it "
                'down, pass it through pyvt.Limiter(), or write a .wav with subtype="FLOAT"'
            )

    def _rounded(self, block: Floats) -> NDArray[Any]:
        """libsndfile would round down."""
        subtype = self.encoding.subtype
        if self.encoding.peak > 1 or subtype == "OPUS":
            return block
        bits = 16 if subtype.startswith("G72") else _BITS.get(subtype.rpartition("_")[2], 16)
        width = 16 if bits <= 16 else 32
        steps = np.multiply(block, 2.0 ** (bits - 1), dtype="f8" if bits > 24 else "f4")
        np.rint(steps, out=steps)
        np.minimum(steps, 2 ** (bits - 1) - 1, out=steps)
        integers: NDArray[Any] = steps.astype(f"i{width // 8}")
        return integers << (width - bits) if bits < width else integers


def peak_of(audio: Floats) -> float:
    return float(np.maximum(audio.max(initial=0), -audio.min(initial=0)))
