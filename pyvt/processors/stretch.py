"""Faster or slower speech at the same pitch."""

from collections.abc import Iterator

import numpy as np

from pyvt._checks import Floats
from pyvt._native import Stretcher
from pyvt.processors.base import Processor
from pyvt.processors.parameters import Parameter


class TimeStretch(Processor):
    """Plays at `speed`, from 0.25 to 4, and keeps the pitch: `round(frames / speed)` come out.

    It works offline only. It fits in a Chain, but not in a Mix.

    Examples
    --------
    >>> slower = pyvt.TimeStretch(speed=0.8)(audio, 48_000)
    """

    _changes_length = True
    speed = Parameter(0.25, 4)

    def __init__(self, speed: float = 1) -> None:
        self.speed = speed

    def _length(self, frames: int) -> int:
        return round(frames / self.speed)

    def _render(
        self, blocks: Iterator[Floats], sample_rate: int, channels: int, latency_ms: float | None
    ) -> Iterator[Floats]:
        stretcher = Stretcher(sample_rate, channels, self.speed)
        heard = made = 0
        for block in blocks:
            stretched = stretcher.process(block)
            heard, made = heard + len(block), made + len(stretched)
            yield stretched
        rest = stretcher.process(np.zeros((stretcher.lag, channels), np.float32))
        yield rest[: self._length(heard) - made]
