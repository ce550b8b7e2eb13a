"""Finds the main speaker.

Sounds are first sorted into more groups than there are people, by their timbre and their place in
time. Then groups are joined for as long as one person could have made both.
"""

import itertools

import numpy as np

from pyvt._checks import Doubles
from pyvt.voices.corpus.likeness import TRAITS, Likeness
from pyvt.voices.corpus.runs import Mask, around, best_path
from pyvt.voices.corpus.take import Indices
from pyvt.voices.corpus.voicing import Voicing

GROUPS, ROUNDS = 10, 3  # at first, and the passes that settle them
SEEDS, SEED_REACH = 300, 2  # sounds that are tried as a group's first, with so many either side
MOST_TRUST = 10  # that a sound's weight approaches: its frames say much the same
PRIOR_SOUNDS = 10  # for which traits are taken to wobble as the network was trained to make them
TRIED = 3  # of the nearest pairs of groups, among which the likeliest are joined
TURN_COST = 7  # minus ln of the odds of a turn where there is no pause


def main_speaker(speech: Voicing, band: int) -> Mask:
    """Which sounds are of the person who speaks most. Every recording has `band` points."""
    timbres = speech.timbres
    weights = timbres[:, -1].astype(float) + 1e-3
    traits, trust = timbres[:, :TRAITS] / weights[:, None], 1 / (1 / weights + 1 / MOST_TRUST)
    bonds = speech.bonds
    neighbours = (bonds**2 * ~speech.starts_recording)[1:]
    wobble = _wobble(traits, trust, neighbours)
    white = _whitened(traits, wobble)

    def regrouped(rows: Doubles, centres: Doubles) -> Indices:
        fits = trust[:, None] * (rows @ centres.T - (centres**2).sum(axis=1) / 2)
        return np.unique(best_path(fits, TURN_COST * bonds), return_inverse=True)[1]

    groups = regrouped(white, _seeds(white, trust))
    for _ in range(ROUNDS):
        groups = regrouped(white, _centres(groups, white, trust))
    likeness = Likeness(speech, wobble, band)
    while (joined := _joined(groups, likeness)) is not None:
        groups = regrouped(white, _centres(joined, white, trust))
    if groups.any():
        # Their spectra don't tell who is somebody else, but do place the turns of those who are.
        rows = np.hstack([traits, likeness.mean_cepstra()])
        white = _whitened(rows, _wobble(rows, trust, neighbours))
        for _ in range(ROUNDS):
            groups = regrouped(white, _centres(groups, white, trust))
    return np.asarray(groups == np.bincount(groups, speech.seconds).argmax())


def _wobble(traits: Doubles, trust: Doubles, bonds: Doubles) -> Doubles:
    """The covariance of one person's sounds at a trust of 1, from how neighbours differ.

    In some voices a trait swings from word to word by more than lies between two people.
    """
    steps = np.diff(traits, axis=0) / np.sqrt(1 / trust[1:] + 1 / trust[:-1])[:, None]
    scatter = steps.T * bonds @ steps + PRIOR_SOUNDS * np.eye(traits.shape[1])
    return np.asarray(scatter / (bonds.sum() + PRIOR_SOUNDS))


def _whitened(rows: Doubles, covariance: Doubles) -> Doubles:
    return np.asarray(rows @ np.linalg.cholesky(np.linalg.inv(covariance)))


def _centres(groups: Indices, traits: Doubles, trust: Doubles) -> Doubles:
    members = (groups == np.arange(groups.max() + 1)[:, None]) * trust
    return np.asarray(members @ traits / members.sum(axis=1, keepdims=True))


def _seeds(traits: Doubles, trust: Doubles) -> Doubles:
    """Each is the one that most lowers the misfit that those before it leave."""
    sums = around(traits * trust[:, None], SEED_REACH).sum(axis=0)
    smooth = (sums / around(trust, SEED_REACH).sum(axis=0)[:, None]).astype(np.float32)
    tried = smooth[:: 1 + len(traits) // SEEDS]
    heard = smooth[:: 1 + len(traits) // (10 * SEEDS)]
    misfits = (tried**2).sum(axis=1, keepdims=True) - 2 * tried @ heard.T
    least, seeds = np.full(len(heard), np.inf, np.float32), []
    for _ in range(GROUPS):
        seeds.append(np.minimum(misfits, least).sum(axis=1).argmin())
        least = np.minimum(least, misfits[seeds[-1]])
    return np.asarray(tried[seeds], float)


def _joined(groups: Indices, likeness: Likeness) -> Indices | None:
    """With the nearest two that may be one person as one group, if there are two such."""
    members = [groups == group for group in range(groups.max() + 1)]
    pairs = sorted(
        itertools.combinations(members, 2), key=lambda pair: likeness.trait_distance(*pair)
    )
    for start in range(0, len(pairs), TRIED):
        tried = pairs[start : start + TRIED]
        odds = [likeness.odds(*pair) for pair in tried]
        if min(odds) < 0:
            first, second = tried[np.argmin(odds)]
            return np.unique(np.where(second, groups[first][0], groups), return_inverse=True)[1]
    return None
