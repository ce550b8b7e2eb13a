"""What `learn` makes: the content encoder, and a table of how the target says each sound."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyvt import _blocks
from pyvt._checks import Bytes, Doubles, Floats
from pyvt._native import (
    ARTICULATION,
    CEPSTRA,
    CONTENT_POINTS,
    KEY_SOUNDS,
    MAX_F0_HZ,
    MIN_F0_HZ,
    PANEL,
    Table,
)
from pyvt.analysis.encoder import encoder_block
from pyvt.analysis.grid import cepstral_basis
from pyvt.voices.corpus.material import Clip
from pyvt.voices.corpus.take import Indices
from pyvt.voices.corpus.tasks import Progress
from pyvt.voices.methods.entries import Entries, measure_entries
from pyvt.voices.model import Speakers, StreamingModel, check_shape

NEIGHBOURS = 20  # in a full table
NEIGHBOURS_POWER = 0.25  # of the number of entries, with which that falls
MOST_ENTRIES = 8192  # all of whose keys are read at every step
FAR = -10  # the score of an entry that only fills the table
FOLDS, FOLD_ENTRIES = 5, 100  # parts that are held out in turn; the length of their passages
PRIOR_ENTRIES = 300  # for which articulation is taken to carry over as it is
MOST_STRETCH = 2.5  # of a coefficient: beyond it, the table gives only noise
TILT = 0.5  # nepers across the band: what deeper valleys and a smoothed filter take from it
# For each of the encoder's heads: the contrast, then the start and slope of three ramps, as in
# nearest_mapping.pyx. The head that can't look ahead is less sure, and blurs more.
TUNINGS = [(1.9, 0.45, 2, 0.9, 1.5, 0.45, 8), (1.3, 0.5, 2, 1, 1.5, 0.5, 8)]


@dataclass(frozen=True, eq=False)
class NearestModel(StreamingModel):
    """See csrc/transforms/nearest_mapping.pyx. `encoder` and `table` are blocks."""

    kind, method = "nearest", "learn"

    encoder: Bytes
    table: Bytes
    tunings: Doubles
    decoder: Floats

    def __post_init__(self) -> None:
        check_shape("decoder", self.decoder, CEPSTRA + ARTICULATION, self.speakers.band)

    def block(self) -> bytes:
        numbers = _blocks.doubles(self.tunings) + _blocks.floats(self.decoder)
        return super().block() + self.encoder.tobytes() + self.table.tobytes() + numbers


def fit(clips: Sequence[Clip], progress: Progress) -> NearestModel:
    entries = measure_entries(clips, progress).thinned(MOST_ENTRIES)
    progress("fitting", 0, 1)
    found = _held_out(entries)
    model = NearestModel(
        # With a spread of 1, a melody keeps its intervals.
        Speakers(MIN_F0_HZ, MAX_F0_HZ, entries.log_f0, entries.log_f0, 1, entries.band),
        np.frombuffer(encoder_block(), np.uint8),
        np.frombuffer(_table_block(entries.keys, _stretched(entries, found)), np.uint8),
        np.array(TUNINGS, np.float64),
        _decoder((entries.values - found).astype(np.float64), entries.band),
    )
    progress("fitting", 1, 1)
    return model


def _table_block(keys: Floats, values: Floats) -> bytes:
    """Scores are the sounds' cosine, less half the squared distance in voicing and pitch."""
    neighbours = round(NEIGHBOURS * (len(keys) / MOST_ENTRIES) ** NEIGHBOURS_POWER)
    filling = (0, -len(keys) % PANEL)
    biases = np.pad(-(keys[:, KEY_SOUNDS:] ** 2).sum(axis=1) / 2, filling, constant_values=FAR)
    keys, values = (np.pad(rows, [filling, (0, 0)]) for rows in (keys, values))
    start = _blocks.ints(len(keys), neighbours)
    return start + _blocks.layer(keys.T, biases) + _blocks.rounded(values)


def _held_out(entries: Entries) -> Floats:
    """For each entry, the values that a table without its passage gives."""
    keys, values, found = entries.keys, entries.values, np.empty_like(entries.values)
    folds: Indices = np.arange(len(keys)) // min(FOLD_ENTRIES, len(keys) // FOLDS) % FOLDS
    for own in folds == np.arange(FOLDS)[:, None]:
        found[own] = Table(_table_block(keys[~own], values[~own])).blend(keys[own])
    return found


def _stretched(entries: Entries, found: Floats) -> Floats:
    """The values, spread out so that blends of them vary as much as the target does.

    A blend varies less than its entries, which sounds muffled and like nobody. Voiced and unvoiced
    sounds each keep their own mean.
    """
    values, voiced = entries.values.copy(), entries.keys[:, KEY_SOUNDS] > 0
    for kind in voiced == np.unique(voiced)[:, None]:
        wanted, blended = values[kind, :CEPSTRA], found[kind, :CEPSTRA]
        stretch = (wanted.std(axis=0) / (blended.std(axis=0) + 1e-6)).clip(1, MOST_STRETCH)
        values[kind, :CEPSTRA] = wanted.mean(axis=0) + stretch * (wanted - blended.mean(axis=0))
    return values


def _decoder(misses: Doubles, band: int) -> Floats:
    """From a 1, cepstra and a difference of articulation to an envelope's shape.

    How the target's envelope moves with articulation is regressed on what held-out blends miss.
    """
    to_cepstra, from_cepstra = cepstral_basis(band, CEPSTRA - 1)
    unchanged = cepstral_basis(CONTENT_POINTS, ARTICULATION)[1][1:]
    unchanged = unchanged[:, np.arange(band).clip(max=CONTENT_POINTS - 1)] @ to_cepstra[:, 1:]
    moves = misses[:, CEPSTRA:]
    gram, cross = np.einsum("ni,nj", moves, moves), np.einsum("ni,nj", moves, misses[:, 1:CEPSTRA])
    prior = np.diag(gram.diagonal() * PRIOR_ENTRIES / len(moves) + 1e-6)
    slopes = np.linalg.solve(gram + prior, cross + prior @ unchanged) @ from_cepstra[1:]
    return np.vstack([np.linspace(0, TILT, band), from_cepstra[1:], slopes], dtype=np.float32)
