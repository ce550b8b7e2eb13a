from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from pyvt._checks import Floats

@final
class ResonanceMeter:
    def __init__(self, sample_rate: int, spacings: Sequence[float]) -> None: ...
    @property
    def reach(self) -> int: ...
    def measure(self, audio: Floats, starts: NDArray[np.intp]) -> Floats: ...
