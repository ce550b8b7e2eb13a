"""Finds the main speaker.

Sounds are first sorted into more groups than there are people, by their timbre and their place in
time. Then groups are joined for as long as one person could have made both. What a microphone or
noise does to the traits is measured on the recordings themselves, and counts for little.
"""

import numpy as np

from pyvt import _native
from pyvt._checks import Doubles, Floats
from pyvt.voices.corpus.runs import Mask, around, best_path
from pyvt.voices.corpus.take import Indices
from pyvt.voices.corpus.voicing import Voicing

STRAY = _native.timbre_variances()[1]
TRAITS = len(STRAY)

GROUPS, SEEDS, ROUNDS = 10, 300, 3  # at most; sounds that are tried as the first of one; passes
SEED_REACH = 2  # sounds either way, that a seed takes in
WOBBLE = 1.0  # the variance of one sound's traits beyond what its weight explains, over `STRAY`
TURN_COST = 12  # minus ln of the odds of a turn where there is no pause
LEAST_S = 1.5  # of voicing: a smaller group joins the nearest
# Squared distances in deviations, from which two groups are two people.
APART = 5.5
APART_BY_TURNS, TURNS = 3.5, 4  # if they change places so often, they share a day and a room
DOUBT_S = 3.0  # of voicing in the smaller one, at which it takes twice the distance

# Disguises of the envelopes, in nepers.
RIPPLES, RIPPLE = 6, 0.8  # cosines over the band; the first one's deviation, which falls as 1 / n
NOISE_DEPTH, NOISE_TILTS, NOISE_SHARE = 1.0, (0, 1.2), 0.5  # below the mean; of the shift it makes
NARROW_SHARE = 3  # of the shift between a wide band and the one that most recordings have


def main_speaker(speech: Voicing, band: int) -> Mask:
    """Which sounds are of the person who speaks most."""
    timbres = speech.gather([sounds.timbres for sounds in speech.recordings]).astype(float)
    weights = timbres[:, -1] + 1e-3
    traits = timbres[:, :TRAITS] / weights[:, None]
    costs, seconds = TURN_COST * speech.bonds, speech.seconds

    def regrouped(centres: Doubles) -> Indices:
        misfits = [((traits - centre) ** 2 * precisions).sum(axis=1) for centre in centres]
        return np.unique(best_path(np.transpose(misfits) / -2, costs), return_inverse=True)[1]

    precisions = 1 / (WOBBLE * STRAY + 1 / weights[:, None])
    groups = regrouped(_seeds(traits, weights))
    for _ in range(ROUNDS):
        groups = regrouped(_centres(groups, traits, weights))
    leeway = np.diag(2 * STRAY) + _disguises(speech, band)
    follows = ~speech.starts_recording[1:]
    while groups.any():
        doubts = _distances(_centres(groups, traits, weights), leeway)
        doubts /= _needed(groups, seconds, follows)
        np.fill_diagonal(doubts, np.inf)
        first, second = np.unravel_index(doubts.argmin(), doubts.shape)
        if doubts[first, second] > 1:
            break
        groups = np.unique(np.where(groups == second, first, groups), return_inverse=True)[1]
    return np.asarray(groups == np.bincount(groups, seconds).argmax())


def _centres(groups: Indices, traits: Doubles, weights: Doubles) -> Doubles:
    members = (groups == np.arange(groups.max() + 1)[:, None]) * weights
    return np.asarray(members @ traits / members.sum(axis=1, keepdims=True))


def _seeds(traits: Doubles, weights: Doubles) -> Doubles:
    """Each is the one that most lowers the misfit that those before it leave."""
    sums = around(traits * weights[:, None], SEED_REACH).sum(axis=0)
    smooth = sums / around(weights, SEED_REACH).sum(axis=0)[:, None]
    scaled = (smooth / np.sqrt(STRAY)).astype(np.float32)
    step = 1 + len(traits) // SEEDS
    squares = (scaled**2).sum(axis=1)
    misfits = squares[::step, None] - 2 * scaled[::step] @ scaled.T + squares
    least, seeds = np.full(len(traits), np.inf, np.float32), []
    for _ in range(GROUPS):
        seeds.append(np.minimum(misfits, least).sum(axis=1).argmin())
        least = np.minimum(least, misfits[seeds[-1]])
    return np.asarray(smooth[::step][seeds])


def _distances(centres: Doubles, leeway: Doubles) -> Doubles:
    apart = centres[:, None] - centres
    return np.asarray((apart @ np.linalg.inv(leeway) * apart).sum(axis=2))


def _needed(groups: Indices, seconds: Doubles, follows: Mask) -> Doubles:
    """The distance from which each two groups are two people."""
    spoken = np.bincount(groups, seconds)
    turns = np.zeros((len(spoken), len(spoken)))
    np.add.at(turns, (groups[:-1], groups[1:]), follows)
    needed = np.interp(turns + turns.T, [1, TURNS], [APART, APART_BY_TURNS])
    least = np.minimum.outer(spoken, spoken)
    return np.asarray(needed * (1 + DOUBT_S / least) * np.where(least < LEAST_S, 1e3, 1))


def _disguises(speech: Voicing, band: int) -> Doubles:
    """The covariance of the shifts of the traits that another microphone or room might make."""
    random = np.random.default_rng(0)
    chosen = speech.spread(np.ones(speech.chosen.sum(), bool))
    samples: dict[int, list[tuple[Floats, Floats]]] = {}
    for sounds, spoken in zip(speech.recordings, chosen, strict=True):
        kept = spoken[sounds.sampled]
        if kept.any():
            sample = sounds.envelopes[kept], sounds.f0[kept]
            samples.setdefault(sounds.envelopes.shape[1], []).append(sample)
    covariance = np.zeros((TRAITS, TRAITS))
    for alike in samples.values():
        envelopes, f0 = map(np.concatenate, zip(*alike, strict=True))
        shifts = _shifts(envelopes, f0, band, random)
        covariance += shifts.T @ shifts / len(samples)
    return covariance


def _shifts(envelopes: Floats, f0: Floats, band: int, random: np.random.Generator) -> Doubles:
    def traits(disguised: Floats | Doubles) -> Doubles:
        sums = _native.timbres(disguised.astype(np.float32), f0).sum(axis=0, dtype=float)
        return np.asarray(sums[:TRAITS] / (sums[-1] + 1e-3))

    orders = np.arange(1, RIPPLES + 1)[:, None]
    ripples = np.cos(np.pi * orders * np.linspace(0, 1, envelopes.shape[1]))
    plain = traits(envelopes)
    shifts = [
        traits(envelopes + r / 2) - traits(envelopes - r / 2) for r in RIPPLE / orders * ripples
    ]
    level = envelopes[:, 1 : _native.LEAST_BAND].mean(axis=1, keepdims=True)
    noise = random.normal(level - NOISE_DEPTH, 0.3, envelopes.shape)
    for tilt in NOISE_TILTS:
        noisy = np.logaddexp(2 * envelopes, 2 * (noise + tilt * ripples[0])) / 2
        shifts.append(NOISE_SHARE * (traits(noisy) - plain))
    return np.array([*shifts, NARROW_SHARE * (traits(envelopes[:, :band]) - plain)])
