import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import disjoint_base

from pyvt._native.node import Node

MAX_SAMPLE: float

@disjoint_base
class Runner:
    _flat: bool
    def __init__(self, root: Node, channels_first: bool) -> None: ...
    @property
    def latency(self) -> int: ...
    @property
    def channels(self) -> int: ...
    def process(
        self, block: ArrayLike, out: NDArray[np.float32] | None = None
    ) -> NDArray[np.float32]: ...
    def reset(self) -> None: ...
    def _process_in_place(self, frames: NDArray[np.float32]) -> None: ...
