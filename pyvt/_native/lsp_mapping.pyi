from typing import final

from pyvt._checks import Doubles, Floats
from pyvt._native.node import Parameters
from pyvt._native.transform import Transform
from pyvt.voices.model import Speakers

@final
class LspMeter:
    def __init__(self, grid: Doubles, order: int) -> None: ...
    def track(self, envelopes: Floats) -> Doubles: ...

@final
class LspConversion(Transform):
    def __init__(
        self,
        parameters: Parameters,
        speakers: Speakers,
        points: int,
        band: int,
        grid: Doubles,
        warp: Floats,
        lines: Doubles,
        tilt: Floats,
    ) -> None: ...
