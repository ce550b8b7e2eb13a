import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from pyvt._native.conversion import Conversion
from pyvt._native.gmm import Regression
from pyvt._native.node import Parameters
from pyvt.voices.model import Speakers

def descriptions(
    envelopes: NDArray[np.float32], f0: NDArray[np.float32], band: int, mean_log_f0: float
) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...

@disjoint_base
class GmmConversion(Conversion):
    def __init__(
        self,
        parameters: Parameters,
        speakers: Speakers,
        points: int,
        encoder: NDArray[np.float32],
        lag_hops: int,
        regression: Regression,
        decoder: NDArray[np.float32],
        contrast: float,
    ) -> None: ...
