from typing import final

import numpy as np
from numpy.typing import NDArray

def hop_length(sample_rate: int) -> int: ...

@final
class PitchTracker:
    def __init__(self, sample_rate: int, min_hz: float, max_hz: float) -> None: ...
    def track(self, audio: NDArray[np.float32]) -> NDArray[np.float32]: ...
