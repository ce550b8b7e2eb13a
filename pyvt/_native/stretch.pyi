from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class Stretcher:
    def __init__(self, sample_rate: int, channels: int, speed: float) -> None: ...
    @property
    def lag(self) -> int: ...
    def process(self, block: NDArray[np.float32]) -> NDArray[np.float32]: ...
