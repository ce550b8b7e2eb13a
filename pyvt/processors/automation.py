"""Curves for a user's own code, which reads its parameters as numbers."""

import copy
import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from pyvt._checks import Floats
from pyvt._native import hop_length
from pyvt.processors.parameters import Configurable

C = TypeVar("C", bound=Configurable)
Step = Callable[[Floats], Floats]


def automated(processor: C, start: Callable[[C], Step], rate: int) -> Callable[[int], Step]:
    """For one stream: at each reset, `start` a copy that gets the curves' values once a hop.

    Hops count from the input's first frame, which comes after `delay` others.
    """
    curves, hop, wanted = processor._curves(), hop_length(rate), processor._parameters.array
    numbers = wanted.copy()  # They outlast a reset: a curve that is set later reaches no stream.

    def tune(twin: C, frame: int) -> None:
        for slot, number in enumerate(wanted.tolist()):
            if not math.isnan(number):
                numbers[slot] = number
                curves.pop(slot, None)
            elif slot in curves:
                numbers[slot] = curves[slot]((frame - frame % hop) / rate)
        twin._parameters.array[:] = numbers

    def restart(delay: int) -> Step:
        twin, position = copy.copy(processor), -delay
        tune(twin, position)
        step = start(twin)

        def process(block: Floats) -> Floats:
            nonlocal position
            frame, position, results = position, position + len(block), []
            for part in np.split(block, range(hop - frame % hop, len(block), hop)):
                tune(twin, frame)
                results.append(step(part))
                frame += len(part)
            return np.concatenate(results)

        return process

    return restart
