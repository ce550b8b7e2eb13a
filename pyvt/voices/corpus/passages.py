"""Finds the passages that two readings share more closely than chance would have it.

It works on sketches: a unit vector for every 30 ms or so of speech, so that a dot product is a
likeness.
"""

import math

import numpy as np
from numpy.typing import NDArray

from pyvt import _native
from pyvt._checks import Floats
from pyvt.voices.corpus.take import Indices

FLOOR = 0.3  # of a take's mean spectrum, added to each frame: it hides the room's noise and echo
EVENNESS = 0.4  # the power of its deviation that divides a coefficient: 1 would weigh all alike
LEVEL_WEIGHT = 0.7  # the level varies far more than the other coefficients
CHANGE_WEIGHT = 0.7  # of the coefficients' changes, beside their values
CHANCE = 1.0  # deviations of likeness that a passage must keep up: different words can't
LINGER = 1.2  # deviations, for a frame with no partner: warping freely, any readings would align
OPENING = 5.2  # deviations, for a passage, per log of the places where chance could put one
CELLS_PER_PLACE = 33  # of the table: neighbouring cells are no separate chances
MOST_CELLS = 2**22  # of a table that is searched whole
MOST_COARSE_CELLS = 2**26  # a byte each: sketches that are coarsened twice lose words in noise
COARSENING = 4  # frames averaged into one, in a larger table
RADIUS = 48  # frames searched around the coarser passages


def sketch(envelopes: Floats, basis: Floats) -> Floats:
    """Unit vectors of the cepstra and their changes, less the mean, which is the voice's."""
    amplitudes = np.exp(envelopes)
    values = np.log(amplitudes + FLOOR * amplitudes.mean(axis=0)) @ basis
    values -= values.mean(axis=0)
    values /= values.std(axis=0) ** EVENNESS + 1e-6
    values[:, 0] *= LEVEL_WEIGHT
    padded = np.concatenate([values[:1], values, values[-1:]])
    changes = padded[2:] - padded[:-2]
    changes *= CHANGE_WEIGHT * np.linalg.norm(values) / (np.linalg.norm(changes) + 1e-6)
    return _units(np.hstack([values, changes]))


def shared(x: Floats, y: Floats, doubt: float, *, coarse: bool = False) -> tuple[Indices, float]:
    """The `(steps, 2)` path through the passages, which jumps between them, and its score.
    `doubt` scales the evidence that a passage needs."""
    cells, guide = len(x) * len(y), None
    if cells > (MOST_COARSE_CELLS if coarse else MOST_CELLS):
        coarse_x, coarse_y = (_units(_native.coarsen(rows, COARSENING)) for rows in (x, y))
        coarse_path = shared(coarse_x, coarse_y, doubt, coarse=True)[0]
        guide = COARSENING * coarse_path + COARSENING // 2
    # That of the likeness of every frame of x to every frame of y.
    deviation = math.sqrt(np.sum((x.T @ x) * (y.T @ y)) / cells) + 1e-6
    opening = doubt * OPENING * math.log(2 + cells / CELLS_PER_PLACE)
    firsts, stops = _window(x, y, guide)
    return _native.shared_passages(x / deviation, y, firsts, stops, CHANCE, LINGER, opening)


def _units(rows: Floats) -> Floats:
    units: Floats = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)
    return units


def _window(x: Floats, y: Floats, guide: Indices | None) -> tuple[NDArray[np.intc], ...]:
    """Each row's first column to search, and its last + 1."""
    if guide is None:
        return np.zeros(len(x), np.intc), np.full(len(x), len(y), np.intc)
    rows, columns = np.vstack([[-1, 0], guide, [len(x) + COARSENING, len(y)]]).T
    firsts, stops = (
        (np.interp(np.arange(len(x)) + reach, rows, columns) + reach).clip(0, len(y))
        for reach in (-RADIUS, RADIUS)
    )
    return firsts.astype(np.intc), stops.astype(np.intc)
