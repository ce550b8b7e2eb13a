"""Faster or slower speech at the same pitch."""

from collections.abc import Callable, Iterator

import numpy as np

from pyvt._checks import Floats
from pyvt._native import Stretcher, Tempo
from pyvt.processors.base import Processor
from pyvt.processors.curve import Curve, as_curve
from pyvt.processors.parameters import Parameter


class TimeStretch(Processor):
    """Plays at `speed`, from 0.25 to 4, and keeps the pitch: `round(frames / speed)` come out.

    A `Curve` gives the speed at each time of the input.
    It works offline only. It fits in a Chain, but not in a Mix.

    Examples
    --------
    >>> slower = pyvt.TimeStretch(speed=0.8)(audio, 48_000)
    """

    _changes_length = True
    speed = Parameter(0.25, 4)

    def __init__(self, speed: float | Curve = 1) -> None:
        self.speed = speed

    def _length(self, frames: int, sample_rate: int) -> int:
        return round(time_map(self, sample_rate)(frames))

    def _render(
        self, blocks: Iterator[Floats], sample_rate: int, channels: int, latency_ms: float | None
    ) -> Iterator[Floats]:
        speed = as_curve(self.speed)
        stretcher = Stretcher(sample_rate, channels, speed.times, speed.values)
        heard = made = 0
        for block in blocks:
            stretched = stretcher.process(block)
            heard, made = heard + len(block), made + len(stretched)
            yield stretched
        rest = stretcher.process(np.zeros((stretcher.lag, channels), np.float32))
        yield rest[: self._length(heard, sample_rate) - made]


def time_map(stretch: TimeStretch, sample_rate: int) -> Callable[[float], float]:
    """From a frame of its input to where that is in its output."""
    speed = as_curve(stretch.speed)
    return Tempo(sample_rate, speed.times, speed.values)
