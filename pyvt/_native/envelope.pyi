from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class EnvelopeMeter:
    def __init__(self, sample_rate: int, hop: int, frequencies: NDArray[np.float64]) -> None: ...
    def track(
        self, audio: NDArray[np.float32], centres: NDArray[np.intp], f0: NDArray[np.float32]
    ) -> NDArray[np.float32]: ...
