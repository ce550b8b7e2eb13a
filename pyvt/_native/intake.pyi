from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class Intake:
    def __init__(self, *args: object) -> None: ...  # only native code makes one

def downmix(audio: NDArray[np.float32], hop: int) -> NDArray[np.float32]: ...
