"""Reads a recording of any length as mono, a piece at a time."""

from collections.abc import Iterable, Iterator

import numpy as np

from pyvt._checks import Floats
from pyvt.analysis.frames import mono

LEAD_IN_S = 1  # of the piece before, from which the downmix learns which channel holds the voice


def pieces(blocks: Iterable[Floats], sample_rate: int, length: int) -> Iterator[Floats]:
    """Each has `length` samples, but for the last."""
    before: list[Floats] = []
    for frames in _recut(blocks, length):
        if frames.shape[1] == 1:
            yield frames[:, 0]
        else:
            yield mono(np.concatenate([*before, frames]), sample_rate)[-len(frames) :]
            before = [frames[-LEAD_IN_S * sample_rate :]]


def excerpts(audio: Iterable[Floats], spans: Iterable[tuple[int, int]]) -> Iterator[Floats]:
    """These samples of consecutive pieces. The spans are in order, and don't overlap."""
    unread, piece, offset = iter(audio), np.zeros(0, np.float32), 0
    for start, stop in spans:
        parts = [piece[max(start - offset, 0) : stop - offset]]
        while offset + len(piece) < stop and (following := next(unread, None)) is not None:
            piece, offset = following, offset + len(piece)
            if offset + len(piece) > start:
                parts.append(piece[max(start - offset, 0) : stop - offset])
        yield np.concatenate(parts)


def _recut(blocks: Iterable[Floats], length: int) -> Iterator[Floats]:
    held: list[Floats] = []
    count = 0
    for block in blocks:
        while count + len(block) >= length:
            yield np.concatenate([*held, block[: length - count]])
            block, held, count = block[length - count :], [], 0
        held.append(block)
        count += len(block)
    if count:
        yield np.concatenate(held)
