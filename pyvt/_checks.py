"""Checks on what users pass in."""

import reprlib
from collections.abc import Collection
from dataclasses import is_dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyvt._native import MAX_CHANNELS as MAX_CHANNELS
from pyvt._native import MAX_SAMPLE_RATE as MAX_SAMPLE_RATE
from pyvt._native import MIN_SAMPLE_RATE as MIN_SAMPLE_RATE
from pyvt.errors import InvalidValueError

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]
Doubles = NDArray[np.float64]


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother = 2, 80, 200

    def repr_instance(self, value: object, level: int) -> str:
        if shape := getattr(value, "shape", None):
            return f"an array of shape {shape}"
        parts = getattr(value, "__dict__", {}).values() if is_dataclass(value) else ()
        if any(isinstance(part, np.ndarray) for part in parts):
            return f"{type(value).__name__}(...)"
        return " ".join(super().repr_instance(value, level).split())


def shown(value: object) -> str:
    """Any value, short enough for a message: it may be a whole recording, given by mistake."""
    return _Brief().repr(value)


def number(name: str, value: object, low: float, high: float) -> float:
    """`value` as a float from `low` to `high`."""
    if not isinstance(value, Real) or value < low or not value <= high:
        raise InvalidValueError(
            f"{name} must be a number from {low:g} to {high:g}, not {shown(value)}"
        )
    return float(value)


def integer(name: str, value: object, low: int, high: int) -> int:
    """`value` as an int from `low` to `high`."""
    checked = number(name, value, low, high)
    if not checked.is_integer():
        raise InvalidValueError(f"{name} must be a whole number, not {value!r}")
    return int(checked)


def choice(name: str, value: object, options: Collection[str]) -> None:
    if not isinstance(value, str) or value not in options:
        raise InvalidValueError(f"{name} must be one of {', '.join(options)}, not {shown(value)}")


def sample_rate(value: object) -> int:
    return integer("sample_rate", value, MIN_SAMPLE_RATE, MAX_SAMPLE_RATE)


def real_array(name: str, values: ArrayLike) -> NDArray[Any]:
    """`values` as an array of integers or floats."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InvalidValueError(f"{name} must be a rectangular array: {error}") from error
    if array.dtype.kind not in "fiu":
        raise InvalidValueError(f"{name} must hold real numbers, not {array.dtype}")
    return array


def finite(name: str, array: NDArray[Any], first_frame: int = 0) -> None:
    """Refuse NaN and infinity, and say in which frame (row) they start."""
    good = np.isfinite(array)
    if not good.all():
        frame = first_frame + np.argwhere(~np.atleast_1d(good))[0, 0]
        raise InvalidValueError(
            f"{name} holds NaN or infinity, first at frame {frame}: "
            "replace them, as numpy.nan_to_num does"
        )


def as_frames(audio: ArrayLike, channels_first: bool | None = None) -> NDArray[Any]:
    """A view of `audio` as `(frames, channels)`. `channels_first` is None where users lack it."""
    array = real_array("audio", audio)
    if array.ndim not in (1, 2):
        raise InvalidValueError(f"audio must be (frames,) or (frames, channels), not {array.shape}")
    frames = array[:, None] if array.ndim == 1 else array.T if channels_first else array
    if not 1 <= frames.shape[1] <= MAX_CHANNELS:
        remedy = (
            "transpose it"
            if channels_first is None
            else f"pass channels_first={not channels_first}"
        )
        would_fit = 1 <= len(frames) <= MAX_CHANNELS
        raise InvalidValueError(
            f"audio of shape {array.shape} has {frames.shape[1]} channels, and 1 to {MAX_CHANNELS} "
            "are allowed" + (f": if its axes are the other way, {remedy}" if would_fit else "")
        )
    return frames


def audio_frames(audio: ArrayLike, channels_first: bool | None = None) -> Floats:
    """`audio` as contiguous float32 `(frames, channels)`, copied only if need be."""
    frames = as_frames(audio, channels_first)
    if frames.dtype.kind == "f":
        with np.errstate(over="ignore"):
            return np.require(frames, np.float32, ["C", "A"])
    if frames.dtype.kind != "i" or frames.itemsize not in (2, 4):
        raise InvalidValueError(f"audio must be float, int16 or int32, not {frames.dtype}")
    scaled: Floats = np.multiply(frames, 2.0 ** (1 - 8 * frames.itemsize), dtype="f4", order="C")
    return scaled
