"""Whether two groups of sounds are two people, or one on another day or in another mood.

Two measures are weighed together, since they err differently. The timbre network's traits hold at
any pitch, but move with the microphone. How well one group's frames are matched among the other's
doesn't depend on the microphone, but does on pitch.
"""

import numpy as np

from pyvt import _native
from pyvt._checks import Doubles, Floats
from pyvt.voices.corpus.repeats import repeated
from pyvt.voices.corpus.runs import Mask, runs
from pyvt.voices.corpus.sounds import FRAMES_PER_SECOND
from pyvt.voices.corpus.voicing import Voicing

TRAITS = _native.TIMBRE_LAYERS[-1] - 2  # then come the habit and the weight

# What another microphone or room might do to an envelope, in nepers.
RIPPLES, RIPPLE = 6, 0.8  # cosines over the band; the first one's deviation, which falls as 1 / n
NOISE_DEPTH, NOISE_TILTS, NOISE_SHARE = 1.0, (0, 1.2), 0.5  # below the mean; of the shift it makes
NARROW_SHARE = 3  # of the shift between a wide band and the one that every recording has
DISGUISED = 300  # frames on which those are tried

FIRST_POINT, ORDER = 10, 18  # of the cepstra that are matched: from 400 Hz, above most F0
BLOCK = 10_000  # frames that are widened from half precision at once
MOST_MATCHED = 800  # frames of a group
LEAST_DISTANCE = 1e-3  # so that there is a ratio even if a recording repeats itself
LEAST_S = 1.5  # of voicing: with less, a group is nobody of its own
WOBBLE_SHARE, DISGUISE_SHARE = 0.15, 0.3  # in the covariance of one person's groups
# A logistic regression for ln of the odds of two people. An example is a pair of groups that
# `main_speaker` weighs when it is told the right answers, and one of two people counts double.
# The recordings are of LibriSpeech train-clean readers, and of 63 speechocean762 speakers alone.
# - One person: as recorded; in several chapters; with a third in another room through another
#   microphone; and with a third 3 to 7 semitones up.
# - Two: of either sex by turns of 4 or 10 s, or of one sex in separate files. The second has 12% to
#   60% of the first's time.
# The weights were rounded, and the last three then adjusted, so that few readers are split.
PER_LN_DISTANCE, PER_LN_MISMATCH = 1.1, 52
PER_OCTAVE = -3.5  # of a change of pitch that the timbre doesn't suggest, as in excitement
BY_TURNS, TURNS = 1.3, 3  # if they change places so often in a recording, they share a day
# The oddest few seconds of much speech are odd indeed, so a far smaller group needs more.
PER_LN_RARITY, RARITIES = -1.0, (4, 30)
BIAS = -7.0  # with a lean to one person


class Likeness:
    """A group is a mask on the sounds of `speech`. `wobble` is the covariance of one person's."""

    def __init__(self, speech: Voicing, wobble: Doubles, band: int) -> None:
        self._timbres, self._follows = speech.timbres, ~speech.starts_recording[1:]
        shapes, self._f0, self._sounds = speech.frames()
        band = min(band, shapes.shape[1])
        basis = _cosines(ORDER, band - FIRST_POINT).T.astype(np.float32)
        blocks = np.array_split(shapes[:, FIRST_POINT:band], 1 + len(shapes) // BLOCK)
        self._cepstra = np.concatenate([block @ basis for block in blocks])
        # A repeat would match itself, and so make its own group seem far nearer than any other.
        self._novel = ~repeated(self._cepstra, self._sounds)
        few = slice(None, None, 1 + len(self._f0) // DISGUISED)
        shifts = _shifts(shapes[few].astype(np.float32), self._f0[few].copy(), band)
        self._precision = np.linalg.inv(WOBBLE_SHARE * wobble + DISGUISE_SHARE * shifts.T @ shifts)

    def mean_cepstra(self) -> Doubles:
        """Of each sound."""
        starts, stops = runs(self._sounds)
        return np.asarray(np.add.reduceat(self._cepstra, starts) / (stops - starts)[:, None])

    def trait_distance(self, first: Mask, second: Mask) -> float:
        """Squared, in deviations of one person's traits."""
        apart = (_mean(first @ self._timbres) - _mean(second @ self._timbres))[:TRAITS]
        return float(apart @ self._precision @ apart)

    def odds(self, first: Mask, second: Mask) -> float:
        """ln of those that they are two people."""
        first, second = first & self._novel, second & self._novel
        ours, theirs = (np.flatnonzero(group[self._sounds]) for group in (first, second))
        smaller, larger = sorted([len(ours), len(theirs)])
        if smaller < LEAST_S * FRAMES_PER_SECOND:
            return -np.inf
        rises = [
            np.log2(np.median(self._f0[frames])) - _mean(group @ self._timbres)[TRAITS]
            for frames, group in [(ours, first), (theirs, second)]
        ]
        turns = self._follows & ((first[:-1] & second[1:]) | (second[:-1] & first[1:]))
        odds = (
            PER_LN_DISTANCE * np.log(self.trait_distance(first, second) + 1e-6)
            + PER_LN_MISMATCH * np.log(_mismatch(self._cepstra[ours], self._cepstra[theirs]))
            + PER_OCTAVE * abs(rises[0] - rises[1])
            + BY_TURNS * (turns.sum() >= TURNS)
            + PER_LN_RARITY * np.log(np.clip(larger / smaller, *RARITIES) / RARITIES[0])
        )
        return float(odds + BIAS)


def _mean(sums: Floats) -> Doubles:
    """The traits, then the habit."""
    return np.asarray(sums[:-1] / (sums[-1] + 1e-3), float)


def _cosines(count: int, points: int) -> Doubles:
    return np.cos(np.pi * np.outer(np.arange(1, count + 1), np.arange(points) + 0.5) / points)


def _shifts(shapes: Floats, f0: Floats, band: int) -> Doubles:
    """How the mean traits of these frames move under each disguise."""

    def traits(disguised: Floats | Doubles) -> Doubles:
        return _mean(_native.timbres(disguised.astype(np.float32), f0).sum(axis=0))[:TRAITS]

    narrow, cosines = shapes[:, :band], _cosines(RIPPLES, band)
    plain, ripples = traits(narrow), RIPPLE / np.arange(1, RIPPLES + 1)[:, None] * cosines
    shifts = [traits(narrow + ripple / 2) - traits(narrow - ripple / 2) for ripple in ripples]
    noise = np.random.default_rng(0).normal(-NOISE_DEPTH, 0.3, narrow.shape)
    for tilt in NOISE_TILTS:
        noisy = np.logaddexp(2 * narrow, 2 * (noise + tilt * cosines[0])) / 2
        shifts.append(NOISE_SHARE * (traits(noisy) - plain))
    return np.array([*shifts, NARROW_SHARE * (traits(shapes) - plain)])


def _mismatch(ours: Floats, theirs: Floats) -> float:
    """How far frames are from their nearest in the other group, over that in their own group.

    It is the product of both groups' ratios, so that it is 1 for one person, however varied.
    """
    ours, theirs = (frames[:: 1 + len(frames) // (2 * MOST_MATCHED)] for frames in (ours, theirs))
    ours, theirs = ours - ours.mean(axis=0), theirs - theirs.mean(axis=0)  # the microphones
    covariance = np.cov(np.concatenate([ours, theirs]).T) + 1e-6 * np.eye(ORDER)
    whitener = np.linalg.cholesky(np.linalg.inv(covariance))
    count = min(len(ours), len(theirs), MOST_MATCHED) // 2

    def halves(frames: Floats) -> tuple[Floats, Floats]:
        """Early and late, since a frame's neighbours in time would match it too well."""
        spread = np.arange(count) * (len(frames) // 2) // count
        white = (frames @ whitener).astype(np.float32)
        return white[spread], white[::-1][spread]

    (a, late_a), (b, late_b) = halves(ours), halves(theirs)
    across = _nearest(a, late_b) * _nearest(b, late_a)
    return float(np.sqrt(across / (_nearest(a, late_a) * _nearest(b, late_b))))


def _nearest(first: Floats, second: Floats) -> float:
    """The mean distance from a frame to the nearest of the other set, one way times the other."""
    squares = (first**2).sum(axis=1)[:, None] - 2 * first @ second.T + (second**2).sum(axis=1)
    there, back = (
        np.sqrt(squares.min(axis=axis).clip(0)).mean() + LEAST_DISTANCE for axis in (0, 1)
    )
    return float(there * back)
