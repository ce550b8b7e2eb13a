"""How far speech lies from the target's: their reading of the same text, or any that they say."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from pyvt._checks import Floats
from pyvt._native import MAX_F0_HZ, MIN_F0_HZ
from pyvt.analysis.grid import cepstral_basis
from pyvt.kernels import dtw
from pyvt.voices.corpus.formant_warp import DB_PER_DISTANCE, ORDER
from pyvt.voices.corpus.recordings import Recording
from pyvt.voices.corpus.take import Indices, Take, centre_and_spread

LABELS = "distortion, dB", "F0 error, cents", "variance ratio"  # of Measures
OVERALL_LABELS = "nearest frame, dB", "pitch offset, cents", "pitch range ratio"
MOST_MATCHED = 3000  # frames of each side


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
    def measure(cls, recording: Recording, band: int) -> Self:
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

    distortion_db: float | None
    f0_error_cents: float | None
    variance_ratio: float | None

    def formatted(self) -> list[str]:
        return _formatted(self)


class Overall(NamedTuple):
    """Against all of the target's speech, whatever it says.

    Attributes
    ----------
    nearest_db
        The mel-cepstral distortion from a frame to the other side's nearest, as a mean both ways.
    pitch_offset_cents
        How far the mean pitch is above the target's.
    pitch_range_ratio
        The deviation of log F0 over the target's.
    """

    nearest_db: float
    pitch_offset_cents: float | None
    pitch_range_ratio: float | None

    def formatted(self) -> list[str]:
        return _formatted(self)


def _formatted(values: Measures | Overall) -> list[str]:
    return ["-" if v is None else f"{v:z.{n}f}" for v, n in zip(values, (2, 0, 2), strict=True)]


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


def compare_unaligned(ours: Features, target_variances: Floats) -> Errors:
    nothing = np.zeros(0, np.float32)
    return Errors(nothing, nothing, cepstra(ours.envelopes).var(axis=0), target_variances)


def compare_overall(ours: Sequence[Features], target: Sequence[Features]) -> Overall:
    band = min(features.envelopes.shape[1] for features in (*ours, *target))
    x, y = (_some_cepstra(side, band) for side in (ours, target))
    squares = ((x**2).sum(axis=1)[:, None] - 2 * x @ y.T + (y**2).sum(axis=1)).clip(0)
    nearest = DB_PER_DISTANCE * np.mean([np.sqrt(squares.min(axis)).mean() for axis in (0, 1)])
    f0 = [np.concatenate([each.f0[each.f0 > 0] for each in side]) for side in (ours, target)]
    if not all(map(len, f0)):
        return Overall(float(nearest), None, None)
    (centre, spread), (wanted, wanted_spread) = (centre_and_spread(np.log(hz)) for hz in f0)
    cents = 1200 * (centre - wanted) / math.log(2)
    return Overall(float(nearest), cents, spread / wanted_spread if wanted_spread else None)


def _some_cepstra(side: Sequence[Features], band: int) -> Floats:
    step = 1 + sum(len(features.f0) for features in side) // MOST_MATCHED
    return cepstra(np.concatenate([features.envelopes[::step, :band] for features in side]))


def summarise(sentences: Sequence[Errors]) -> Measures:
    distortions, cents, variances, target_variances = zip(*sentences, strict=True)
    aligned, voiced = np.concatenate(distortions), np.concatenate(cents)
    with np.errstate(all="ignore"):
        log_ratio = np.log(np.sum(variances, axis=0) / np.sum(target_variances, axis=0)).mean()
    return Measures(
        float(aligned.mean()) if len(aligned) else None,
        float(np.sqrt(np.mean(voiced**2))) if len(voiced) else None,
        float(np.exp(log_ratio)) if np.isfinite(log_ratio) else None,
    )
