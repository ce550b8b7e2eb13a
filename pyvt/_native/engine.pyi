from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from pyvt._native.node import Node
from pyvt._native.transform import Transform

@final
class Engine(Node):
    def __init__(
        self,
        transforms: Sequence[Transform],
        sample_rate: int,
        channels: int,
        latency: int,
        frequencies: NDArray[np.float64],
    ) -> None: ...
    def render(self, signal: NDArray[np.float32]) -> NDArray[np.float32]: ...
