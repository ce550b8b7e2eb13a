"""Decides which pairs say the same words, and which parts of them if a reader left some out."""

import itertools

import numpy as np

from pyvt import _native
from pyvt._checks import Floats
from pyvt.analysis.grid import cepstral_basis
from pyvt.voices.corpus import passages
from pyvt.voices.corpus.recordings import LeftOut, clock
from pyvt.voices.corpus.scaling import formant_ratio, warp_matrix
from pyvt.voices.corpus.take import FRAMES_PER_SECOND, Indices, Take
from pyvt.voices.corpus.tasks import Map

ORDER = 14  # mel-cepstra that carry the words; higher ones carry the speaker
WARPS = 1, 0.9, 1.1  # ratios about the guess from pitch, for a child or a deep woman's voice
STEP = 6  # frames to one of a sketch, if both read at one pace
MOST_PACE = 1.7  # ratio of the readers' paces: beyond it, one has more to say
LEAST_SHARE = 0.6  # of the shorter take, that passages must cover: other sentences share words too
SURE = 80  # deviations: a score that needs no such share, since chance reaches only about 20
LEAST_PART = 250  # frames of passages, if the rest differs: fewer may be a common phrase
FOLDER_SHARE = 0.25  # of the pairs: if so many match, the others are likelier faint than wrong
FOLDER_DOUBT = 0.7  # share of the usual evidence, that those others then need
LEAST_SKIP = 120  # frames by which one side of a gap is longer: two words
SKIP_SLACK = 0.5  # of the shorter side, by which it must be longer still
LEAST_DETOUR = 500  # frames on both sides of a gap: noise hides shorter matches
LEAST_VOICED = 60  # frames in what is left out: with fewer it is a breath or a noise

Takes = tuple[Take, Take]


def match(pairs: list[Takes], band: int, map_: Map) -> list[Takes | None]:
    """Each pair with only the speech that both takes share, or None if that is too little."""
    basis = cepstral_basis(band, ORDER)[0].astype(np.float32)
    ratio = formant_ratio(pairs)
    bases = [(warp_matrix(ratio * warp, band) @ basis, basis) for warp in WARPS]
    found = list(map_(lambda pair: _match(pair, bases, 1), pairs))
    if found.count(None) > (1 - FOLDER_SHARE) * len(pairs):
        return found

    def second_chance(sure: Takes | None, pair: Takes) -> Takes | None:
        return sure or (pair if _match(pair, bases[:1], FOLDER_DOUBT) is pair else None)

    return list(map_(second_chance, found, pairs))


def unsaid(take: Take) -> list[LeftOut]:
    """The report's lines on the parts of a take that `match` left out, if they hold a word."""
    return [
        LeftOut(
            f"{take.recording.public_name} from {clock(frames.start / FRAMES_PER_SECOND)} "
            f"to {clock(frames.stop / FRAMES_PER_SECOND)}",
            "the other speaker doesn't seem to say this part",
        )
        for frames in take.unused
        if np.count_nonzero(take.f0[frames.start : frames.stop]) > LEAST_VOICED
    ]


def _match(pair: Takes, bases: list[tuple[Floats, Floats]], doubt: float) -> Takes | None:
    """Try each warp and pace until the takes match whole, or else keep the best one's parts."""
    lengths = np.array([len(take.speech) for take in pair])
    pace = np.clip(lengths[0] / lengths[1], 1 / MOST_PACE, MOST_PACE) ** 0.5
    paces = dict.fromkeys([(round(STEP * pace), round(STEP / pace)), (STEP, STEP)])
    best, best_score = None, 0.0
    for warped, steps in itertools.product(bases, paces):
        x, y = map(_sketch, pair, warped, steps)
        path, score = passages.shared(x, y, doubt)
        gaps = _gaps(path, (len(x), len(y))) * steps
        covered = lengths - np.diff(gaps, axis=1).sum(axis=(0, 1))
        if score > best_score and (score > SURE or (covered > LEAST_SHARE * lengths).any()):
            cuts = _with_words(pair, gaps)
            if not len(cuts):
                return pair
            if covered.min() > LEAST_PART:
                best, best_score = cuts, score
    return None if best is None else (pair[0].without(best[..., 0]), pair[1].without(best[..., 1]))


def _sketch(take: Take, basis: Floats, step: int) -> Floats:
    return passages.sketch(_native.coarsen(take.rows[take.speech, : len(basis)], step), basis)


def _gaps(path: Indices, ends: tuple[int, int]) -> Indices:
    """What `path` skips, as `(gaps, 2, 2)`: a start and a stop, each in source and target."""
    starts, stops = np.vstack([[0, 0], path + 1]), np.vstack([path, ends])
    gaps: Indices = np.stack([starts, stops], axis=1)[(stops > starts).any(axis=1)]
    return gaps


def _with_words(pair: Takes, gaps: Indices) -> Indices:
    """The gaps in which one reader says what the other doesn't."""

    def holds_words(gap: Indices) -> bool:
        sides = [take.speech[slice(*span)] for take, span in zip(pair, gap.T, strict=True)]
        shorter, longer = sorted(map(len, sides))
        few, many = sorted(take.clear[side].sum() for take, side in zip(pair, sides, strict=True))
        if shorter > LEAST_DETOUR:
            return bool(many > LEAST_VOICED)
        return longer - shorter > LEAST_SKIP + SKIP_SLACK * shorter and many - few > LEAST_VOICED

    return gaps[list(map(holds_words, gaps))]
