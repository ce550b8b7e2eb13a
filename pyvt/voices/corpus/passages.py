"""Finds the passages that two readings share, and how far they are from sharing them by chance.

It works on sketches: a unit vector for every 30 ms or so of speech, so that a dot product is a
likeness. Likeness by chance is judged by playing one reading backwards.
"""

import math

import numpy as np

from pyvt import _native
from pyvt._checks import Floats
from pyvt.kernels._dtw import Window
from pyvt.voices.corpus.take import Indices

LEVEL_WEIGHT = 0.7  # the level varies far more than the other coefficients
CHANGE_WEIGHT = 0.7  # of the coefficients' changes, beside their values
LINGER = 0.3  # the cost of a frame with no partner: warping freely, any two readings would align
FIT_OPENING = 3  # the cost of a passage where all should match: as much as ten such frames
CHANCE, BACKWARD_SHARE = 0.13, 0.5  # different words fit by this, plus this share of a reversal
MARGIN = 0.05  # above chance: the likeness that a passage must keep up
OPENING = 0.5  # the cost of a passage, per log of the cells in which one could turn up by chance
SENTENCE = 90  # frames of a sketch: three seconds
SAMPLE = 200  # frames of a sketch that are enough to measure chance
MOST_CELLS = 2**22  # of a table that is searched whole
COARSENING = 4  # frames averaged into one, in a larger table
RADIUS = 48  # frames searched around the coarser passages


def sketch(cepstra: Floats) -> Floats:
    """Unit vectors of the cepstra and their changes, less the mean, which is the voice's."""
    values = cepstra - cepstra.mean(axis=0)
    values /= np.square(values).mean(axis=0) ** 0.25 + 1e-6  # halfway to equal weights
    values[:, 0] *= LEVEL_WEIGHT
    padded = np.concatenate([values[:1], values, values[-1:]])
    changes = padded[2:] - padded[:-2]
    changes *= CHANGE_WEIGHT * np.linalg.norm(values) / (np.linalg.norm(changes) + 1e-6)
    return _units(np.hstack([values, changes]))


def chance(x: Floats, y: Floats) -> float:
    """The `fit` that sketches like these would have if their words differed."""
    backward = y[:SAMPLE][::-1].copy()
    backward[:, y.shape[1] // 2 :] *= -1
    return CHANCE + BACKWARD_SHARE * fit(x[:SAMPLE], backward)


def fit(x: Floats, y: Floats) -> float:
    """The mean likeness of two short sketches, aligned from end to end."""
    score = _native.shared_passages(x, y, *_window(x, y, None), 0, LINGER, FIT_OPENING)[1]
    return 2 * (score + FIT_OPENING) / (len(x) + len(y))


def shared(x: Floats, y: Floats, by_chance: float) -> tuple[Indices, float]:
    """The `(steps, 2)` path through the passages, which jumps between them, and its score."""
    guide = None
    if len(x) * len(y) > MOST_CELLS:
        coarse = [_units(_native.coarsen(rows, COARSENING)) for rows in (x, y)]
        guide = COARSENING * shared(*coarse, chance(*coarse))[0] + COARSENING // 2
    opening = OPENING * math.log(1 + len(x) * len(y))
    return _native.shared_passages(
        x, y, *_window(x, y, guide), by_chance + MARGIN, LINGER, opening
    )


def _units(rows: Floats) -> Floats:
    units: Floats = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)
    return units


def _window(x: Floats, y: Floats, guide: Indices | None) -> Window:
    if guide is None:
        return np.zeros(len(x), np.intc), np.full(len(x), len(y), np.intc)
    rows, columns = np.vstack([[-1, 0], guide, [len(x) + COARSENING, len(y)]]).T
    firsts, stops = (
        (np.interp(np.arange(len(x)) + reach, rows, columns) + reach).clip(0, len(y))
        for reach in (-RADIUS, RADIUS)
    )
    return firsts.astype(np.intc), stops.astype(np.intc)
