"""Finds sounds that were heard before: in a copy of a file, a loop, or another take of a line."""

import numpy as np

from pyvt._checks import Floats
from pyvt.voices.corpus.runs import Mask, around
from pyvt.voices.corpus.take import Indices

EDGES = np.array([-24, -8, 8, 24])  # voiced frames about a sound's middle: the parts of its print
ALIKE = 0.4  # mean squared difference of two prints, in variances, under which they are the same
NEIGHBOURS = 3  # sounds either way, whose prints overlap, and which vote on a repeat
ROWS = 256  # of prints that are compared at once


def repeated(cepstra: Floats, sounds: Indices) -> Mask:
    """For each sound, from the cepstra of the voiced frames and the sound that each is in."""
    counts = np.bincount(sounds)
    middles = counts.cumsum() - counts // 2
    sums = np.cumsum(np.pad(cepstra - cepstra.mean(axis=0), [(1, 0), (0, 0)]), axis=0, dtype=float)
    parts = np.diff(sums[(middles[:, None] + EDGES).clip(0, len(cepstra))], axis=1)
    prints = parts.reshape(len(counts), -1).astype(np.float32)
    prints /= (prints.std(axis=0) + 1e-6) * np.float32(prints.shape[1] ** 0.5)
    lengths, places = (prints**2).sum(axis=1), np.arange(len(prints))
    nearest = lengths.copy()
    for start in range(0, len(prints), ROWS):
        rows, stop = slice(start, start + ROWS), start + ROWS
        squares = lengths[:stop] - 2 * prints[rows] @ prints[:stop].T
        recent = slice(max(start - NEIGHBOURS, 0), stop)
        squares[:, recent][places[recent] >= places[rows, None] - NEIGHBOURS] = np.inf
        nearest[rows] += squares.min(axis=1)
    return np.asarray(around(nearest < ALIKE, NEIGHBOURS).mean(axis=0) > 0.5)
