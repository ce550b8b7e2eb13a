"""A processor at work on live audio."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from pyvt import _checks
from pyvt._checks import Floats
from pyvt._native.handle import Handle
from pyvt._native.node import Node
from pyvt._native.stream import Runner
from pyvt.errors import InvalidValueError

if TYPE_CHECKING:
    from pyvt.processors.base import Processor


def get_include() -> str:
    """The folder that holds pyvt.h, for a C compiler's `-I`.

    Examples
    --------
    >>> subprocess.run(["cc", "-c", "-I", pyvt.get_include(), "host.c"])
    """
    return str(Path(__file__).parents[1] / "include")


def laid_out(frames: Floats, flat: bool, channels_first: bool) -> Floats:
    """`(frames, channels)` in the layout that the caller uses."""
    return frames[:, 0] if flat else np.ascontiguousarray(frames.T) if channels_first else frames


class Stream(Runner):
    """Turns each block into one as long, `latency` frames late. `Processor.stream` opens one.

    Where the blocks are cut changes no bit. One thread may use it at a time.

    Examples
    --------
    >>> stream = pyvt.PitchShift(semitones=4).stream(48_000)
    >>> stream.process(np.zeros(128, np.float32)).shape
    (128,)
    """

    def __init__(
        self, processor: "Processor", root: Node, sample_rate: int, channels_first: bool
    ) -> None:
        super().__init__(root, channels_first)
        self._processor = processor
        self._sample_rate = sample_rate
        self._channels_first = channels_first
        self._handle: Handle | None = None  # kept, so that an address lasts as long as its stream

    @property
    def sample_rate(self) -> int:
        return self._sample_rate

    def flush(self) -> Floats:
        """The last `latency` frames, pushed out by silence and laid out like the last block."""
        tail = np.zeros((self.latency, self.channels), np.float32)
        self._process_in_place(tail)
        return laid_out(tail, self._flat, self._channels_first)

    def native(self) -> Handle:
        """A handle whose `address` is that of the `struct pyvt_stream` in pyvt.h.

        A host's audio thread calls that without the GIL. Keep the handle while it does.

        Examples
        --------
        >>> handle = stream.native()
        >>> host.start(ctypes.c_void_p(handle.address))
        """
        entries = []
        for path, member in self._processor._leaves():
            if member._runs_python:
                raise InvalidValueError(
                    f"{member!r} is Python code, which needs the GIL: "
                    "take it out of the chain, or call Stream.process"
                )
            for name, slot in member._slots.items():
                bounds = getattr(type(member), name)
                entries.append((path + name, bounds.low, bounds.high, member._parameters, slot))
        if self._handle is None:
            self._handle = Handle(self, self.sample_rate, entries)
        return self._handle

    def _process_converted(self, block: ArrayLike, out: Floats | None) -> Floats:
        block = _checks.real_array("audio", block)
        frames = _checks.audio_frames(block, self._channels_first).copy()
        if frames.shape[1] != self.channels:
            raise InvalidValueError(
                f"a block of shape {block.shape} has {frames.shape[1]} channels, and the stream "
                f"was opened with channels={self.channels}, channels_first={self._channels_first}"
            )
        if out is not None and not (
            isinstance(out, np.ndarray)
            and out.dtype == np.float32
            and out.shape == block.shape
            and out.flags.writeable
        ):
            raise InvalidValueError(f"out must be a writable float32 array of shape {block.shape}")
        self._process_in_place(frames)
        self._flat = block.ndim == 1
        result = laid_out(frames, self._flat, self._channels_first)
        if out is None:
            return result
        out[...] = result
        return out

    def __repr__(self) -> str:
        return (
            f"<Stream of {self._processor!r}: sample_rate={self.sample_rate}, "
            f"channels={self.channels}, latency={self.latency}>"
        )
