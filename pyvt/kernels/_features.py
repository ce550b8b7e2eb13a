"""The check on feature vectors that DTW and the GMM share."""

import numpy as np
from numpy.typing import ArrayLike

from pyvt import _checks
from pyvt._checks import Floats
from pyvt.errors import InvalidValueError

LARGEST = 1e15  # sums of squares of larger values could overflow float32


def features(name: str, values: ArrayLike) -> Floats:
    """`values` as contiguous float32 `(frames, dimensions)`. A vector is one value a frame."""
    array = _checks.real_array(name, values)
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2 or not array.shape[1]:
        raise InvalidValueError(f"{name} must be (frames, dimensions), not {array.shape}")
    if array.size and not -LARGEST <= float(array.min()) <= float(array.max()) <= LARGEST:
        _checks.finite(name, array)
        raise InvalidValueError(f"{name} holds values beyond +-{LARGEST:g}: scale it down")
    return np.require(array, np.float32, ("C", "A"))
