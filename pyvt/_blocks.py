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


def layer(weights: ArrayLike, biases: ArrayLike) -> bytes:
    """A dense layer, whose `(inputs, outputs)` weights are rounded to bytes."""
    scales = np.abs(weights).max(axis=0) / 127 + 1e-30
    return floats(scales, biases) + np.rint(weights / scales).astype(np.int8).tobytes()


def sized(data: bytes) -> bytes:
    return ints(len(data)) + data
