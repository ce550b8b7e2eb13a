"""How far speech lies from the target's reading of the same text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from pyvt._checks import Floats
from pyvt._native import MAX_F0_HZ, MIN_F0_HZ, usable_points
from pyvt.analysis.grid import cepstral_basis
from pyvt.kernels import dtw
from pyvt.voices.corpus.formant_warp import DB_PER_DISTANCE, ORDER
from pyvt.voices.corpus.recordings import Pair, Recording
from pyvt.voices.corpus.take import Indices, Take

LABELS = "distortion, dB", "F0 error, cents", "variance ratio"  # of Measures


def cepstra(envelopes: Floats) -> Floats:
    """Mel-cepstra without the level."""
    return envelopes @ cepstral_basis(envelopes.shape[1], ORDER)[0][:, 1:].astype(np.float32)


@dataclass(frozen=True, eq=False)
class Features:
    """A recording's frames of speech. `frames` says which of all its frames they are."""

    frames: Indices
    f0: Floats
    envelopes: Floats

    @classmethod
    def measure(cls, recording: Recording, pair: Pair) -> Self:
        """Over the band that both of `pair`'s recordings hold."""
        band = usable_points(min(pair.source.sample_rate, pair.target.sample_rate))
        take = Take.measure(recording, MIN_F0_HZ, MAX_F0_HZ, band, 0)
        return cls(take.speech, take.f0[take.speech], take.rows[take.speech, :band])


class Measures(NamedTuple):
    """Against the target's speech. A measure is None where the recordings can't give it.

    Attributes
    ----------
    distortion_db
        The mean mel-cepstral distortion of aligned frames.
    f0_error_cents
        The root mean square of their F0 difference, where both are voiced.
    variance_ratio
        The mel-cepstra's variance within a sentence over the target's, as a geometric mean over
        coefficients. Below 1, speech sounds muffled.
    """

    distortion_db: float
    f0_error_cents: float | None
    variance_ratio: float | None

    def formatted(self) -> list[str]:
        return ["-" if v is None else f"{v:.{n}f}" for v, n in zip(self, (2, 0, 2), strict=True)]


class Errors(NamedTuple):
    """What one sentence adds to `Measures`."""

    distortions_db: Floats
    f0_cents: Floats
    variances: Floats
    target_variances: Floats


def align(ours: Features, target: Features) -> tuple[Indices, Indices]:
    """The steps of the path as `(2, steps)` frames, and those of them that are voiced in both."""
    steps = dtw(cepstra(ours.envelopes), cepstra(target.envelopes), multiscale=True).path.T
    return steps, steps[:, (ours.f0[steps[0]] > 0) & (target.f0[steps[1]] > 0)]


def compare(ours: Features, target: Features) -> Errors:
    (i, j), voiced = align(ours, target)
    x, y = cepstra(ours.envelopes), cepstra(target.envelopes)
    return Errors(
        DB_PER_DISTANCE * np.linalg.norm(x[i] - y[j], axis=1),
        1200 * np.log2(ours.f0[voiced[0]] / target.f0[voiced[1]]),
        x.var(axis=0),
        y.var(axis=0),
    )


def summarise(sentences: Sequence[Errors]) -> Measures:
    distortions, cents, variances, target_variances = zip(*sentences, strict=True)
    voiced = np.concatenate(cents)
    with np.errstate(all="ignore"):
        log_ratio = np.log(np.sum(variances, axis=0) / np.sum(target_variances, axis=0)).mean()
    return Measures(
        float(np.concatenate(distortions).mean()),
        float(np.sqrt(np.mean(voiced**2))) if len(voiced) else None,
        float(np.exp(log_ratio)) if np.isfinite(log_ratio) else None,
    )
