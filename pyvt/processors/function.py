"""Stateless Python code as a processor."""

import copy
from collections.abc import Callable

from numpy.typing import ArrayLike

from pyvt._checks import Floats, shown
from pyvt._native import Spec
from pyvt.errors import InvalidValueError
from pyvt.processors.base import Processor
from pyvt.processors.parameters import Setting


def _callable(name: str, value: object) -> Callable[[Floats, int], ArrayLike]:
    if not callable(value):
        raise InvalidValueError(
            f"{name} must be a function of (block, sample_rate), not {shown(value)}"
        )
    return value


class Function(Processor):
    """Stateless Python code: `fn(block, sample_rate)` maps `(frames, channels)` to that shape.

    Examples
    --------
    >>> drive = pyvt.Function(lambda block, sample_rate: np.tanh(4 * block))
    """

    fn = Setting(_callable)

    def __init__(self, fn: Callable[[Floats, int], ArrayLike]) -> None:
        self.fn = fn

    def open(self, sample_rate: int, channels: int) -> Callable[[Floats], ArrayLike]:
        return lambda block: self.fn(block, sample_rate)

    def _spec(self, sample_rate: int, channels: int) -> Spec:
        # On a copy, so that another `fn` reaches new streams only.
        return Processor._spec(copy.copy(self), sample_rate, channels)
