"""Curves for a user's own code, which reads its parameters as numbers."""

import copy
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from pyvt._checks import Floats
from pyvt._native import hop_length
from pyvt.processors.curve import Curve
from pyvt.processors.parameters import Configurable

C = TypeVar("C", bound=Configurable)
Step = Callable[[Floats], Floats]


def automated(
    processor: C, curves: dict[int, Curve], start: Callable[[C], Step], rate: int, delay: int
) -> Step:
    """`start` a copy of the processor, and give that the curves' values once a hop.

    Hops count from the input's first frame, which comes after `delay` others.
    """
    twin, hop, position = copy.copy(processor), hop_length(rate), -delay
    wanted, numbers = processor._parameters.array, twin._parameters.array

    def tune(frame: int) -> None:
        now = wanted.copy()
        np.copyto(numbers, now, where=~np.isnan(now))
        for slot, curve in curves.items():
            if np.isnan(now[slot]):
                numbers[slot] = curve((frame - frame % hop) / rate)

    def process(block: Floats) -> Floats:
        nonlocal position
        frame, position, results = position, position + len(block), []
        for part in np.split(block, range(hop - frame % hop, len(block), hop)):
            tune(frame)
            results.append(step(part))
            frame += len(part)
        return np.concatenate(results)

    tune(position)
    step = start(twin)
    return process
