import numpy as np
from numpy.typing import NDArray

from pyvt._checks import Floats

def align(
    x: Floats, y: Floats, firsts: NDArray[np.intc], stops: NDArray[np.intc]
) -> tuple[NDArray[np.intp], float]: ...
def coarsen(x: Floats, factor: int) -> Floats: ...
def surround(
    path: NDArray[np.intp], factor: int, radius: int, rows: int, columns: int
) -> tuple[NDArray[np.intc], NDArray[np.intc]]: ...
