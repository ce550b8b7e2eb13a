"""What a method trains, and how that is taken apart for a file."""

import dataclasses
import typing
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

from pyvt import _blocks, _checks
from pyvt._checks import Floats
from pyvt._native import (
    LEAST_BAND,
    OFFLINE_METHOD,
    SPEECH_POINTS,
    STREAMING_METHODS,
    VOICE_BLOCK_VERSION,
)
from pyvt.errors import InvalidValueError
from pyvt.kernels import Gmm

T = TypeVar("T")
LARGEST = 1e6  # of any number in a model: far beyond a trained one's, and safe in float32


@dataclass(frozen=True)
class Speakers:
    """The source's speaking range, the line that maps its log F0, and the points trained on."""

    min_hz: float
    max_hz: float
    source_log_f0: float
    target_log_f0: float
    spread: float
    band: int

    def __post_init__(self) -> None:
        _checks.number("min_hz", self.min_hz, 40, 1000)
        _checks.number("max_hz", self.max_hz, self.min_hz + 1, 2000)
        _checks.number("source_log_f0", self.source_log_f0, 3, 8)
        _checks.number("target_log_f0", self.target_log_f0, 3, 8)
        _checks.number("spread", self.spread, 0, 4)
        _checks.integer("band", self.band, LEAST_BAND, SPEECH_POINTS)


@dataclass(frozen=True, eq=False)
class Model:
    """A trained mapping. Its fields are what a voice file holds: numbers, text, arrays,
    mixtures and dataclasses of those. Files come from strangers, so `__post_init__` checks them.
    """

    kind: ClassVar[str]  # its name in a voice file
    method: ClassVar[str]
    streams: ClassVar[bool] = False  # if not, it has `render`

    def block(self) -> bytes:
        """All that the core needs of it."""
        return _blocks.ints(VOICE_BLOCK_VERSION, OFFLINE_METHOD)

    def render(self, audio: Floats, sample_rate: int, amount: float) -> Floats:
        """Convert a whole `(frames, channels)` recording."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class StreamingModel(Model):
    """One that the core runs. A subclass adds its mapping to the block."""

    streams = True

    speakers: Speakers

    def block(self) -> bytes:
        *line, band = dataclasses.astuple(self.speakers)
        start = _blocks.ints(VOICE_BLOCK_VERSION, STREAMING_METHODS[self.kind])
        return start + _blocks.doubles(line) + _blocks.ints(band)


def check_shape(name: str, array: NDArray[Any], *shape: int | range) -> None:
    sizes = [size if isinstance(size, range) else [size] for size in shape]
    if array.ndim != len(sizes) or any(n not in s for n, s in zip(array.shape, sizes, strict=True)):
        raise InvalidValueError(f"{name} has shape {array.shape}, not {shape}")


def flatten(value: object, name: str = "") -> dict[str, Any]:
    """A model's numbers, text and arrays, under dotted names."""
    if isinstance(value, Gmm):
        names = ["weights", "means", "covariances"]
    elif dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
    else:
        return {name[:-1]: value}
    return {k: v for n in names for k, v in flatten(getattr(value, n), f"{name}{n}.").items()}


def rebuild(kind: type[T], values: dict[str, Any], name: str = "") -> T:
    """Undo `flatten`, following the declared types and never the file's word."""
    if kind is Gmm or dataclasses.is_dataclass(kind):
        if kind is Gmm:
            fields = dict.fromkeys(["weights", "means", "covariances"], _checks.Doubles)
        else:
            hints = typing.get_type_hints(kind)
            declared = dataclasses.fields(typing.cast(Any, kind))
            fields = {field.name: hints[field.name] for field in declared}
        return kind(**{n: rebuild(hint, values, f"{name}{n}.") for n, hint in fields.items()})
    value: Any = values[name[:-1]]
    if kind in (Floats, _checks.Doubles):
        if not isinstance(value, np.ndarray) or not np.abs(value).max(initial=0) <= LARGEST:
            raise InvalidValueError(f"{name[:-1]} is not an array within +-{LARGEST:g}")
        value = value.astype(np.float32 if kind == Floats else np.float64)
    elif kind == _checks.Bytes:
        if not isinstance(value, np.ndarray) or value.dtype != np.uint8:
            raise InvalidValueError(f"{name[:-1]} is not an array of bytes")
    elif type(value) is not kind and (type(value), kind) != (int, float):
        raise InvalidValueError(f"{name[:-1]} is not of type {kind.__name__}")
    return typing.cast(T, value)
