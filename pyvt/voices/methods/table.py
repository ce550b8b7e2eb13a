"""Tables of the target's frames, as csrc/kernels/nearest.pyx searches them."""

import numpy as np

from pyvt import _blocks
from pyvt._checks import Floats
from pyvt._native import MAX_NEIGHBOURS, PANEL, Table
from pyvt.voices.corpus.take import Indices

MOST_ENTRIES = int(4096)  # 400 kB of keys, which are all read at every step
ROUNDS = 2  # of k-means, after the first assignment
BLENDED_FRAMES = 32  # that a search's neighbours hold together, from two minutes of speech
BLENDED_POWER = 0.25  # of the amount of speech, with which that grows
TWO_MINUTES = 12_000  # steps
LEAST_NEIGHBOURS = 5
FAR = -10  # the score of an entry that only fills the table


def clusters_of(keys: Floats) -> Indices:
    """The entry of each frame: its own if there are few, or else its cluster by k-means."""
    if len(keys) <= MOST_ENTRIES:
        return np.arange(len(keys))
    seeds = np.arange(MOST_ENTRIES) * len(keys) // MOST_ENTRIES
    no_values = keys[:, :0]
    block = table_block(keys[seeds], no_values[seeds], seeds)
    for _ in range(ROUNDS):
        block = table_block(keys, no_values, Table(block, 0).best(keys))
    return Table(block, 0).best(keys)


def table_block(keys: Floats, values: Floats, clusters: Indices) -> bytes:
    """An entry for each cluster: its frames' direction, their number and their mean values."""
    order = np.argsort(clusters, kind="stable")
    _, starts, counts = np.unique(clusters[order], return_index=True, return_counts=True)
    centres, sums = (np.add.reduceat(rows[order], starts) for rows in (keys, values))
    centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-9
    blended = BLENDED_FRAMES * (len(keys) / TWO_MINUTES) ** BLENDED_POWER
    neighbours = np.clip(round(blended / counts.mean()), LEAST_NEIGHBOURS, MAX_NEIGHBOURS)
    filling = (0, -len(counts) % PANEL)
    biases = np.pad(np.zeros(len(counts)), filling, constant_values=FAR)
    return b"".join(
        [
            _blocks.ints(len(biases), neighbours),
            _blocks.layer(np.pad(centres.T, [(0, 0), filling]), biases),
            _blocks.floats(np.pad(counts, filling)),
            _blocks.floats(np.pad(sums / counts[:, None], [filling, (0, 0)])),
        ]
    )
