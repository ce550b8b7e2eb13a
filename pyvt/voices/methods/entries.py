"""A target's speech as the entries of a table: each step's sound, and how the target said it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyvt import analysis
from pyvt._checks import Floats
from pyvt._native import (
    ARTICULATION,
    CEPSTRA,
    SOUNDS,
    STEP_HOPS,
    make_keys,
    usable_points,
)
from pyvt.analysis.encoder import encode, profile_of
from pyvt.analysis.grid import band_hz, cepstral_basis
from pyvt.errors import TrainingError
from pyvt.voices.corpus.material import Clip
from pyvt.voices.corpus.recordings import Recording
from pyvt.voices.corpus.take import Take, centre_and_spread
from pyvt.voices.corpus.tasks import Progress

PAUSE_STRIDE = 6  # steps, of which one is kept in a pause: enough to know the target's silence
LEAST_VOICED = 50  # frames


class Entries(NamedTuple):
    """csrc/transforms/nearest_mapping.pxd gives the columns. `log_f0` is the target's mean."""

    keys: Floats
    values: Floats
    log_f0: float
    band: int

    def thinned(self, most: int) -> "Entries":
        """Evenly. Clusters' means would be fewer for as much speech, but less like the target."""
        count = min(most, len(self.keys))
        kept = np.arange(count) * len(self.keys) // count
        return self._replace(keys=self.keys[kept], values=self.values[kept])


def measure_entries(clips: Sequence[Clip], progress: Progress) -> Entries:
    band = min(usable_points(clip.sample_rate) for clip in clips)
    parts = []
    for done, clip in enumerate(clips, 1):
        parts.append(_steps(clip, band))
        progress("encoding", done, len(clips))
    heard, f0, shapes, log_f0 = map(np.concatenate, zip(*parts, strict=True))
    if len(log_f0) < LEAST_VOICED:
        raise TrainingError("there is too little voiced speech to learn from: give more")
    mean = centre_and_spread(log_f0)[0]
    values = np.hstack([shapes, heard[:, SOUNDS : SOUNDS + ARTICULATION]])
    return Entries(make_keys(heard, f0, mean), values, mean, band)


def _steps(clip: Clip, band: int) -> tuple[Floats, Floats, Floats, Floats]:
    """The encoder's outputs, F0, and loudness with cepstra. Then log F0 where that is clear."""
    found = analysis.envelope(*clip)
    recording = Recording("clip", clip.sample_rate, len(clip.audio), clip.audio)
    take = Take.of(recording, found, band, 0)
    hops = np.arange(0, len(take.f0), STEP_HOPS)
    envelopes, f0 = found.log_amplitude[hops, :band], take.f0[hops]
    heard = encode(envelopes, f0, profile_of(envelopes, f0))
    kept = np.isin(hops, take.speech) | (hops % (PAUSE_STRIDE * STEP_HOPS) == 0)
    # A step is played for all of its hops, so it holds their mean.
    rows = take.rows[(hops[kept, None] + np.arange(STEP_HOPS)).clip(max=len(take.f0) - 1), :band]
    # By einsum, since BLAS's sums vary with its threads.
    levels = np.log(np.einsum("nhp,p->nh", np.exp(2 * rows), np.gradient(band_hz(band)))) / 2
    to_cepstra = cepstral_basis(band, CEPSTRA - 1)[0].astype(np.float32)
    shapes = np.einsum("np,pc->nc", rows.mean(axis=1), to_cepstra)
    shapes[:, 0] = levels.mean(axis=1)
    return heard[kept], f0[kept], shapes, take.log_f0
