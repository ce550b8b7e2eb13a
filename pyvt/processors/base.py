"""What every processor can do: whole arrays, runs of blocks, and live streams."""

import copy
import itertools
import math
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyvt import _checks
from pyvt._checks import Floats
from pyvt._native import MAX_SAMPLE, Spec
from pyvt.errors import InvalidValueError
from pyvt.processors.automation import Step, automated
from pyvt.processors.latency import MAX_LATENCY_MS, checked_latency
from pyvt.processors.parameters import Configurable
from pyvt.processors.stream import Stream, laid_out

PIECE_SECONDS = 8  # of one channel in one native call, after which Ctrl-C is answered
INTEGER_SCALE = 100  # a peak 40 dB over full scale is no hot mix, but integers held as floats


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
        channels = _channels(array, channels_first)
        rate, latency_ms = _checks.sample_rate(sample_rate), checked_latency(latency_ms)
        pieces = _checked_pieces([array], rate, channels, channels_first)
        snapshot = self._map(copy.copy)
        if snapshot._offline_only or (channels_first and array.ndim == 2):
            length = len(_checks.as_frames(array, channels_first))
            for leaf in snapshot._leaves():
                length = leaf._length(length, rate)
            result = np.empty((length, channels), np.float32, "F" if channels_first else "C")
            _fill(result, snapshot._aligned(pieces, rate, channels, latency_ms))
        else:  # straight into one array: a second would cost a third as much as shifting the pitch
            stream, pieces = snapshot._offline_stream(pieces, rate, channels, latency_ms)
            result, done = np.empty((len(array) + stream.latency, channels), np.float32), 0
            for piece in itertools.chain(pieces, [_silence(stream)]):
                done += len(stream.process(piece, result[done : done + len(piece)]))
            result = result[stream.latency :]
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
        Parameters are read once, as in a call: to change one over time, give it a `Curve`.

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
            channels = _channels(first, channels_first)
            whole = itertools.chain([first], arrays)
            pieces = _checked_pieces(whole, rate, channels, channels_first)
            for block in snapshot._aligned(pieces, rate, channels, latency_ms):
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
        for member in fixed._leaves():
            if member._offline_only:
                raise InvalidValueError(
                    f"{member!r} works offline only: call it on the audio, or use process_blocks"
                )
        latency_ms, spec = checked_latency(latency_ms), fixed._spec(rate, channels)
        return Stream(fixed, spec, rate, channels, latency_ms, channels_first, python_code(fixed))

    # What built-in processors override.

    def _spec(self, sample_rate: int, channels: int) -> Spec:
        """What the core makes a stream from."""

        def start(processor: Processor) -> Step:
            function = processor.open(sample_rate, channels)
            return lambda block: _checked_result(name, block.shape, function(block))

        name, most = repr(self), MAX_LATENCY_MS * sample_rate // 1000
        latency = _checks.integer("fixed_latency", self.fixed_latency(sample_rate), 0, most)
        if self._curves():
            return Spec.callback(automated(self, start, sample_rate), latency, channels)
        return Spec.callback(lambda delay: start(self), latency, channels)

    @property
    def _offline_only(self) -> bool:
        """Whether it has `_render` in place of `_spec`."""
        return self._changes_length

    def _render(
        self, blocks: Iterator[Floats], sample_rate: int, channels: int, latency_ms: float | None
    ) -> Iterator[Floats]:
        """Map blocks to aligned blocks. Those it gets are finite, its own, and may be empty."""
        raise NotImplementedError

    def _length(self, frames: int, sample_rate: int) -> int:
        """How many frames it makes of so many, if it holds no others."""
        return frames

    def _leaves(self) -> Iterator["Processor"]:
        """Each processor inside that holds no others."""
        yield self

    def _map(self, function: Callable[["Processor"], "Processor"]) -> "Processor":
        """The same arrangement in new containers, with `function` applied to each leaf."""
        return function(self)

    def _aligned(
        self, blocks: Iterator[Floats], sample_rate: int, channels: int, latency_ms: float | None
    ) -> Iterator[Floats]:
        if self._offline_only:
            if self._curves() and not self._changes_length:
                raise InvalidValueError(f"{self!r} follows its paper, and takes no Curve")
            bounded = (np.clip(block, -MAX_SAMPLE, MAX_SAMPLE) for block in blocks)
            return self._render(bounded, sample_rate, channels, latency_ms)
        return _without_delay(*self._offline_stream(blocks, sample_rate, channels, latency_ms))

    def _offline_stream(
        self, blocks: Iterator[Floats], sample_rate: int, channels: int, latency_ms: float | None
    ) -> tuple[Stream, Iterator[Floats]]:
        """A stream for the blocks, and the blocks again: with no bound on its latency, it first
        hears their opening, if that tells it anything."""
        bound_ms = math.inf if latency_ms is None else latency_ms
        stream = Stream(self, self._spec(sample_rate, channels), sample_rate, channels, bound_ms)
        opening = stream._rehearse(blocks) if latency_ms is None else []
        return stream, itertools.chain(opening, blocks)


def leaves(processor: Processor) -> Iterator[Processor]:
    """Each processor inside that holds no others."""
    return processor._leaves()


def streams(processor: Processor) -> bool:
    return not processor._offline_only


def python_code(processor: Processor) -> Processor | None:
    """The first processor inside that runs a user's code."""
    return next((p for p in leaves(processor) if type(p).open is not Processor.open), None)


def _checked_result(name: str, shape: tuple[int, ...], values: ArrayLike) -> Floats:
    result = np.asarray(values)
    if result.shape != shape:
        raise InvalidValueError(
            f"{name} must return an array of its block's shape, {shape}, not {result.shape}"
        )
    return _checks.audio_frames(_checks.real_array(f"the result of {name}", result))


def _silence(stream: Stream) -> Floats:
    """Enough to push out all that the stream holds."""
    return np.zeros((stream.latency, stream.channels), np.float32)


def _without_delay(stream: Stream, blocks: Iterator[Floats]) -> Iterator[Floats]:
    early = stream.latency
    for block in blocks:
        yield stream.process(block)[early:]
        early = max(0, early - len(block))
    yield stream.process(_silence(stream))[early:]


def _channels(audio: NDArray[Any], channels_first: bool) -> int:
    return int(_checks.as_frames(audio, channels_first).shape[1])


def _checked_pieces(
    blocks: Iterable[NDArray[Any]], sample_rate: int, channels: int, channels_first: bool
) -> Iterator[Floats]:
    """Each block as one or more pieces, converted only as they are needed."""
    position, step, warned = 0, PIECE_SECONDS * sample_rate // channels, False
    for block in blocks:
        frames = _checks.as_frames(block, channels_first)
        if frames.shape[1] != channels:
            raise InvalidValueError(
                f"the block at frame {position} has {frames.shape[1]} channels: "
                f"each must have {channels}, as the first does"
            )
        for start in range(0, len(frames) or 1, step):
            piece = _checks.audio_frames(frames[start : start + step])
            peak = max(piece.max(initial=0), -piece.min(initial=0))
            if not math.isfinite(peak):
                _checks.finite("audio", piece, position)
            if peak > INTEGER_SCALE and not warned:
                warned = True
                warnings.warn(
                    f"audio has a peak of {peak:.0f}, and full scale is 1: if these floats hold "
                    "16-bit values, divide them by 32768",
                    stacklevel=3,
                )
            position += len(piece)
            yield piece


def _fill(result: Floats, blocks: Iterator[Floats]) -> None:
    done = 0
    for block in blocks:
        result[done : done + len(block)] = block
        done += len(block)
