"""Opens the native engine: one analysis and one synthesis for any number of frame transforms."""

from collections.abc import Sequence

from pyvt._native.engine import Engine
from pyvt._native.pitch import hop_length
from pyvt._native.transform import Transform
from pyvt.analysis import _grid

LEAST_HOPS = 3  # one to gather input, one for the filter's window, one for grains to move in
BEST_HOPS = 23  # every stage has all the look-ahead that it can use, down to a 60 Hz voice


def least_latency(sample_rate: int) -> int:
    """The shortest delay of one pass, in frames."""
    return LEAST_HOPS * hop_length(sample_rate)


def best_latency(sample_rate: int) -> int:
    """The delay beyond which one pass sounds no better, in frames."""
    return BEST_HOPS * hop_length(sample_rate)


class Plan:
    """The sizes of one pass whose delay is at most `latency` frames."""

    def __init__(self, sample_rate: int, latency: int) -> None:
        self.sample_rate = sample_rate
        self.hop = hop_length(sample_rate)
        self.latency = min(latency // self.hop, BEST_HOPS) * self.hop
        self.frequencies = _grid.frequencies(sample_rate)

    def open(self, transforms: Sequence[Transform], channels: int) -> Engine:
        return Engine(transforms, self.sample_rate, channels, self.latency, self.frequencies)
