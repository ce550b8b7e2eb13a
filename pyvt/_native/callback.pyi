from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import disjoint_base

from pyvt._native.node import Node

@disjoint_base
class Callback(Node):
    def __init__(
        self,
        open_state: Callable[[], Callable[[NDArray[np.float32]], ArrayLike]],
        name: str,
        latency: int,
        channels: int,
    ) -> None: ...
