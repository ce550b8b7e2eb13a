import numpy as np
from numpy.typing import NDArray

MARGIN: int

def psola(
    rows: NDArray[np.float32], marks: NDArray[np.float64], new_marks: NDArray[np.float64]
) -> NDArray[np.float32]: ...
