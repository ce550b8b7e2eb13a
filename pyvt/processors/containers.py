"""Processors in series and in parallel."""

import copy
import itertools
from collections.abc import Callable, Iterable, Iterator, MutableSequence
from typing import Any, ClassVar, Self, overload

import numpy as np

from pyvt._checks import Floats, shown
from pyvt._native import Spec
from pyvt.errors import InvalidValueError
from pyvt.processors.base import Processor
from pyvt.processors.curve import Curve


class Container(Processor, MutableSequence[Processor]):
    """A list of processors. Each change swaps in a new tuple, so other threads see it whole."""

    _kind: ClassVar[str]  # in the core
    _members: tuple[Processor, ...]

    def __init__(self, processors: Iterable[Processor] = ()) -> None:
        if not isinstance(processors, Iterable):
            raise InvalidValueError(
                f"{type(self).__name__} takes a list of processors, not {shown(processors)}"
            )
        self._replace(list(processors))

    def _replace(self, members: list[Processor]) -> None:
        for member in members:
            self._admit(member)
        self._members = tuple(members)

    def _admit(self, member: Processor) -> None:
        if not isinstance(member, Processor):
            is_function = callable(member) and not isinstance(member, type | Curve)
            raise InvalidValueError(
                f"a {type(self).__name__} holds processors, such as Gain(), not {shown(member)}"
                + (": wrap a function in pyvt.Function" if is_function else "")
            )
        if self._is_within(member):
            raise InvalidValueError(f"a {type(self).__name__} can't hold itself: add a copy")

    def _is_within(self, other: Processor) -> bool:
        return other is self or (isinstance(other, Container) and any(map(self._is_within, other)))

    def __len__(self) -> int:
        return len(self._members)

    def __iter__(self) -> Iterator[Processor]:
        return iter(self._members)

    @overload
    def __getitem__(self, index: int) -> Processor: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Processor:
        if isinstance(index, slice):
            return self._holding(self._members[index])
        return self._members[index]

    def __setitem__(self, index: int | slice, value: Any) -> None:
        members = list(self)
        members[index] = value
        self._replace(members)

    def __delitem__(self, index: int | slice) -> None:
        members = list(self)
        del members[index]
        self._replace(members)

    def insert(self, index: int, value: Processor) -> None:
        self[index:index] = [value]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self)})"

    def _holding(self, members: Iterable[Processor]) -> Self:
        twin = copy.copy(self)
        twin._replace(list(members))
        return twin

    @property
    def _offline_only(self) -> bool:
        return any(member._offline_only for member in self)

    def _leaves(self) -> Iterator[Processor]:
        for member in self:
            yield from member._leaves()

    def _map(self, function: Callable[[Processor], Processor]) -> Processor:
        return self._holding(member._map(function) for member in self)

    def _spec(self, sample_rate: int, channels: int) -> Spec:
        return Spec.container(self._kind, [member._spec(sample_rate, channels) for member in self])


class Chain(Container):
    """Processors in series. It is a processor, and changes like a list.

    Neighbouring voice processors share one analysis, one synthesis and one latency.

    Examples
    --------
    >>> chain = pyvt.Chain([pyvt.PitchShift(semitones=4), pyvt.FormantShift(ratio=1.15)])
    >>> chain.append(pyvt.Limiter())
    """

    _kind = "Chain"

    def _flattened(self) -> Iterator[Processor]:
        for member in self:
            yield from member._flattened() if isinstance(member, Chain) else [member]

    def _render(
        self, blocks: Iterator[Floats], sample_rate: int, channels: int, latency_ms: float | None
    ) -> Iterator[Floats]:
        for offline, run in itertools.groupby(self._flattened(), lambda m: m._offline_only):
            for stage in run if offline else [Chain(run)]:
                blocks = stage._aligned(blocks, sample_rate, channels, latency_ms)
        return blocks


class Mix(Container):
    """Processors in parallel, summed with their delays matched. It changes like a list.

    Voice processors that get its input directly share one analysis.

    Examples
    --------
    >>> harmony = pyvt.Mix([pyvt.Gain(-6), pyvt.Chain([pyvt.PitchShift(7), pyvt.Gain(-9)])])
    """

    _kind = "Mix"

    def _admit(self, member: Processor) -> None:
        super()._admit(member)
        for leaf in member._leaves():
            if leaf._changes_length:
                raise InvalidValueError(
                    f"a Mix can't hold {leaf!r}, which changes the audio's length: "
                    "put it in a Chain, before or after the Mix"
                )

    def _render(
        self, blocks: Iterator[Floats], sample_rate: int, channels: int, latency_ms: float | None
    ) -> Iterator[Floats]:
        branches = [
            member._aligned(own, sample_rate, channels, latency_ms)
            for member, own in zip(self, itertools.tee(blocks, len(self)), strict=True)
        ]
        pending = [np.empty((0, channels), np.float32)] * len(branches)
        while True:  # the branches are equally long, but each is cut in its own places
            for index, branch in enumerate(branches):
                while not len(pending[index]):
                    if (block := next(branch, None)) is None:
                        return
                    pending[index] = block
            ready = min(map(len, pending))
            yield np.sum([block[:ready] for block in pending], axis=0)
            pending = [block[ready:] for block in pending]
