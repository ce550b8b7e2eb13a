from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class Intake: ...

def downmix(audio: NDArray[np.float32], hop: int) -> NDArray[np.float32]: ...
