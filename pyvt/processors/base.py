"""What every processor can do: whole arrays, runs of blocks, and live streams."""

import copy
import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from pyvt import _checks
from pyvt._checks import Floats
from pyvt._native.callback import Callback
from pyvt._native.node import Node
from pyvt._native.stream import MAX_SAMPLE
from pyvt.errors import InvalidValueError
from pyvt.processors.latency import (
    MAX_LATENCY_MS,
    UNLIMITED,
    checked_latency,
    pass_share,
    whole_frames,
)
from pyvt.processors.parameters import Configurable
from pyvt.processors.stream import Stream, laid_out


class Processor(Configurable):
    """Transforms audio, offline or live.

    For stateful Python code, subclass it and define `open`, and `fixed_latency` if it delays.

    Examples
    --------
    >>> class Reverb(pyvt.Processor):
    ...     def open(self, sample_rate, channels):
    ...         reverb = pedalboard.Reverb()
    ...         return lambda block: reverb(block, sample_rate, reset=False)
    """

    _changes_length: ClassVar[bool] = False

    def open(self, sample_rate: int, channels: int) -> Callable[[Floats], ArrayLike]:
        """Make fresh state: a function from float32 `(frames, channels)` to the same shape.

        It is called for each stream, each `reset` and each offline call. Blocks are never empty.
        """
        raise NotImplementedError(f"{type(self).__name__} must define open(sample_rate, channels)")

    def fixed_latency(self, sample_rate: int) -> int:
        """Frames by which the function from `open` delays its audio."""
        return 0

    def __call__(
        self,
        audio: ArrayLike,
        sample_rate: float,
        *,
        latency_ms: float | None = None,
        channels_first: bool = False,
    ) -> Floats:
        """Process a whole recording, keeping no state.

        Parameters
        ----------
        audio : array
            `(frames,)` or `(frames, channels)`: floats, or int16 or int32 at full scale.
        sample_rate : int
            8,000 to 192,000.
        latency_ms : float, optional
            Gives the very samples of a stream with this latency. The default sounds best.
        channels_first : bool
            Audio is `(channels, frames)`, in and out.

        Returns
        -------
        float32 array, aligned with `audio` and of its shape.

        Examples
        --------
        >>> higher = pyvt.PitchShift(semitones=4)(audio, 16_000)
        """
        array = _checks.real_array("audio", audio)
        frames = _checks.audio_frames(array, channels_first)
        _checks.finite("audio", frames)
        settings = _checks.sample_rate(sample_rate), frames.shape[1], checked_latency(latency_ms)
        snapshot = self._map(copy.copy)
        if snapshot._offline_only:
            result = np.concatenate([frames[:0], *snapshot._aligned(iter([frames]), *settings)])
        else:  # in one array: a second would cost a third as much as shifting the pitch
            stream = snapshot._offline_stream(*settings)
            padded = np.concatenate([frames, _silence(stream)])
            result = stream.process(padded, padded)[stream.latency :]
        return laid_out(result, array.ndim == 1, channels_first)

    def process_blocks(
        self,
        blocks: Iterable[ArrayLike],
        sample_rate: float,
        *,
        latency_ms: float | None = None,
        channels_first: bool = False,
    ) -> Iterator[Floats]:
        """Process a recording that comes in blocks, in bounded memory.

        The blocks that come out are cut elsewhere. Joined, they equal the result of a call.

        Examples
        --------
        >>> for block in chain.process_blocks(soundfile.blocks("long.wav", 65_536), 48_000):
        ...     output.write(block)
        """
        rate, latency_ms = _checks.sample_rate(sample_rate), checked_latency(latency_ms)
        snapshot = self._map(copy.copy)

        def results() -> Iterator[Floats]:
            arrays = (_checks.real_array("audio", block) for block in blocks)
            if (first := next(arrays, None)) is None:
                return
            channels = _checks.audio_frames(first, channels_first).shape[1]
            frames = _checked_frames(itertools.chain([first], arrays), channels, channels_first)
            for block in snapshot._aligned(frames, rate, channels, latency_ms):
                if len(block):
                    yield laid_out(block, first.ndim == 1, channels_first)

        return results()

    def stream(
        self,
        sample_rate: float,
        channels: int = 1,
        *,
        latency_ms: float | None = None,
        channels_first: bool = False,
    ) -> Stream:
        """Open a stream, which follows this processor's numeric parameters from any thread.

        Parameters
        ----------
        latency_ms : float, optional
            Bounds the whole delay. The default is 40, or the least possible if that is more.
        channels_first : bool
            Blocks are `(channels, frames)`, in and out.

        Examples
        --------
        >>> stream = pyvt.PitchShift(semitones=4).stream(48_000, latency_ms=20)
        >>> stream.process(indata, out=outdata)
        """
        rate = _checks.sample_rate(sample_rate)
        channels = _checks.integer("channels", channels, 1, _checks.MAX_CHANNELS)
        fixed = self._map(lambda member: member)
        for _, member in fixed._leaves():
            if member._offline_only:
                raise InvalidValueError(
                    f"{member!r} works offline only: call it on the audio, or use process_blocks"
                )
        share = pass_share(partial(fixed._latency, rate), rate, checked_latency(latency_ms))
        return Stream(fixed, fixed._node(rate, channels, share), rate, channels_first)

    # What built-in processors override. `share` is the most frames that a voice pass may take.

    def _node(self, sample_rate: int, channels: int, share: int) -> Node:
        open_state = partial(self.open, sample_rate, channels)
        return Callback(open_state, repr(self), self._latency(sample_rate, share), channels)

    def _latency(self, sample_rate: int, share: int) -> int:
        """At least the latency of `_node`."""
        most = whole_frames(MAX_LATENCY_MS, sample_rate)
        return _checks.integer("fixed_latency", self.fixed_latency(sample_rate), 0, most)

    @property
    def _offline_only(self) -> bool:
        """Whether it has `_render` in place of `_node`."""
        return self._changes_length

    @property
    def _runs_python(self) -> bool:
        return type(self).open is not Processor.open

    def _render(
        self, blocks: Iterator[Floats], sample_rate: int, channels: int, latency_ms: float | None
    ) -> Iterator[Floats]:
        """Map blocks to aligned blocks. Those it gets are finite, its own, and may be empty."""
        raise NotImplementedError

    def _leaves(self, path: str = "") -> Iterator[tuple[str, "Processor"]]:
        """Each processor inside that holds no others, after a path such as "2.0."."""
        yield path, self

    def _map(self, function: Callable[["Processor"], "Processor"]) -> "Processor":
        """The same arrangement in new containers, with `function` applied to each leaf."""
        return function(self)

    def _aligned(
        self, blocks: Iterator[Floats], sample_rate: int, channels: int, latency_ms: float | None
    ) -> Iterator[Floats]:
        if self._offline_only:
            bounded = (np.clip(block, -MAX_SAMPLE, MAX_SAMPLE) for block in blocks)
            return self._render(bounded, sample_rate, channels, latency_ms)
        return _without_delay(self._offline_stream(sample_rate, channels, latency_ms), blocks)

    def _offline_stream(self, sample_rate: int, channels: int, latency_ms: float | None) -> Stream:
        total = partial(self._latency, sample_rate)
        share = UNLIMITED if latency_ms is None else pass_share(total, sample_rate, latency_ms)
        return Stream(self, self._node(sample_rate, channels, share), sample_rate, False)


def _silence(stream: Stream) -> Floats:
    """Enough to push out all that the stream holds."""
    return np.zeros((stream.latency, stream.channels), np.float32)


def _without_delay(stream: Stream, blocks: Iterator[Floats]) -> Iterator[Floats]:
    early = stream.latency
    for block in blocks:
        yield stream.process(block)[early:]
        early = max(0, early - len(block))
    yield stream.process(_silence(stream))[early:]


def _checked_frames(
    blocks: Iterable[ArrayLike], channels: int, channels_first: bool
) -> Iterator[Floats]:
    position = 0
    for block in blocks:
        frames = _checks.audio_frames(block, channels_first)
        if frames.shape[1] != channels:
            raise InvalidValueError(
                f"the block at frame {position} has {frames.shape[1]} channels: "
                f"each must have {channels}, as the first does"
            )
        _checks.finite("audio", frames, position)
        position += len(frames)
        yield frames
