"""Sequences in time: their windows, their runs, and the likeliest run of states through them."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pyvt._checks import Doubles
from pyvt.voices.corpus.take import Indices

Mask = NDArray[np.bool_]


def around(values: NDArray[Any], reach: int) -> NDArray[Any]:
    """A view with a new first axis, along which lie the values within `reach` of each."""
    padded = values[np.arange(-reach, len(values) + reach).clip(0, len(values) - 1)]
    return np.moveaxis(sliding_window_view(padded, 2 * reach + 1, axis=0), -1, 0)


def widened(mask: Mask, reach: int) -> Mask:
    return np.asarray(around(mask, reach).any(axis=0))


def runs(values: NDArray[Any]) -> tuple[Indices, Indices]:
    """Where each run of equal values starts and stops."""
    edges = np.flatnonzero(np.r_[True, values[1:] != values[:-1], True][: len(values) + 1])
    return edges[:-1], edges[1:]


def best_path(evidence: Doubles, costs: Doubles) -> Indices:
    """Viterbi's search. `evidence` is `(steps, states)`; a change of state at a step has a cost."""
    totals = np.zeros((len(evidence) + 1, evidence.shape[1]))
    for step, cost in enumerate(costs):
        before = totals[step]
        totals[step + 1] = np.maximum(before, before.max() - cost) + evidence[step]
    leaders = totals.argmax(axis=1)
    changes = totals[:-1] < totals[:-1].max(axis=1, keepdims=True) - costs[:, None]
    path, state = np.zeros(len(evidence), np.intp), leaders[-1]
    for step in reversed(range(len(evidence))):
        path[step] = state
        if changes[step, state]:
            state = leaders[step]
    return path
