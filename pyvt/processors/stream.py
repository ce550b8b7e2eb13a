"""A processor at work on live audio."""

import math

import numpy as np
from numpy.typing import ArrayLike

from pyvt import _checks
from pyvt._checks import Floats
from pyvt._native import Handle, LatencyTooShort, Runner, Spec
from pyvt.errors import Error, InvalidValueError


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
        self,
        processor: object,
        spec: Spec,
        sample_rate: int,
        channels: int,
        latency_ms: float | None,
        channels_first: bool = False,
        python_code: object = None,
    ) -> None:
        """`processor`, and the `python_code` in it, are only named in messages."""
        asked_ms = -1 if latency_ms is None else latency_ms
        try:
            super().__init__(spec, sample_rate, channels, asked_ms, channels_first)
        except LatencyTooShort as error:
            least_ms = math.ceil(error.args[0] * 100_000 / sample_rate) / 100
            raise InvalidValueError(
                f"latency_ms={latency_ms:g} can't be met at {sample_rate} Hz: "
                f"the least is latency_ms={least_ms:g}"
            ) from None
        self._processor, self._python_code = processor, python_code
        self._channels_first = channels_first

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
        if self._python_code is not None:
            raise InvalidValueError(
                f"{self._python_code!r} is Python code, which needs the GIL: "
                "take it out of the chain, or call Stream.process"
            )
        return Handle(self)

    def _busy_error(self) -> Error:
        return Error("this stream is in use by another call: open one stream for each thread")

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
