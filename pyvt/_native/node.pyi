import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import disjoint_base

@disjoint_base
class Parameters:
    def __init__(self, values: ArrayLike) -> None: ...
    @property
    def array(self) -> NDArray[np.float64]: ...

@disjoint_base
class Node:
    @property
    def latency(self) -> int: ...
    @property
    def channels(self) -> int: ...
