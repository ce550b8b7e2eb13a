from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from pyvt._native.node import Parameters
from pyvt._native.transform import Transform

@final
class PitchTransform(Transform): ...

@disjoint_base
class Warping(Transform):
    def __init__(self, parameters: Parameters, frequencies: NDArray[np.float64]) -> None: ...

@final
class FormantTransform(Warping): ...

@final
class WarpTransform(Warping):
    def __init__(
        self,
        parameters: Parameters,
        frequencies: NDArray[np.float64],
        from_hz: Sequence[float],
        to_hz: Sequence[float],
    ) -> None: ...

@final
class GenderTransform(Warping):
    def __init__(
        self, parameters: Parameters, frequencies: NDArray[np.float64], female: bool
    ) -> None: ...

@final
class WhisperTransform(Transform):
    def __init__(self, parameters: Parameters, frequencies: NDArray[np.float64]) -> None: ...
