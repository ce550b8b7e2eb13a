"""Writes blocks: the flat, little-endian form in which the core reads settings and models."""

import numpy as np
from numpy.typing import ArrayLike

_LARGEST_FLOAT = float(np.finfo(np.float32).max)


def ints(*values: int) -> bytes:
    return np.array(values, "<i4").tobytes()


def doubles(*arrays: ArrayLike) -> bytes:
    return b"".join(np.asarray(array, "<f8").tobytes() for array in arrays)


def floats(*arrays: ArrayLike) -> bytes:
    """The core refuses infinity, so a value beyond float32 stops at its end."""
    bounded = (np.clip(array, -_LARGEST_FLOAT, _LARGEST_FLOAT) for array in arrays)
    return b"".join(array.astype("<f4").tobytes() for array in bounded)


def rounded(matrix: ArrayLike) -> bytes:
    """The unit of each column, and then the matrix as signed bytes."""
    units = np.abs(matrix).max(axis=0) / 127 + 1e-30
    return floats(units) + bytes(np.rint(matrix / units).astype(np.int8, order="C"))


def layer(weights: ArrayLike, biases: ArrayLike) -> bytes:
    """A dense layer, whose `(inputs, outputs)` weights are rounded to bytes."""
    return floats(biases) + rounded(weights)


def sized(data: bytes) -> bytes:
    return ints(len(data)) + data
