import numpy as np
from numpy.typing import NDArray

SPEECH_BAND_HZ: float
SPEECH_POINTS: int
ALPHA: float
FREQUENCIES: NDArray[np.float64]

def all_pass(radians: NDArray[np.float64], alpha: float) -> NDArray[np.float64]: ...
