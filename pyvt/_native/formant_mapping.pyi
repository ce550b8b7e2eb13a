from typing import Any, final

from pyvt._checks import Doubles, Floats
from pyvt._native.gmm import Regression
from pyvt._native.transform import Transform

@final
class PredictedWarp:
    def __init__(
        self,
        formants: Regression,
        width_hz: float,
        grid: Doubles,
        mean: Floats,
        to_cepstra: Doubles,
        from_cepstra: Doubles,
    ) -> None: ...
    def equalise(self, inputs: Floats, cepstra: Floats) -> Floats: ...
    def restore(self, inputs: Floats, cepstra: Floats) -> Floats: ...

@final
class DfwGmmConversion(Transform):
    def __init__(self, warp: PredictedWarp, *arguments: Any) -> None: ...
