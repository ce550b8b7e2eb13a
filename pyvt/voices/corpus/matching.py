"""Decides which pairs say the same words, and which parts of them if a reader left some out."""

import math
from typing import NamedTuple

import numpy as np

from pyvt import _native
from pyvt._checks import Floats
from pyvt.analysis.grid import cepstral_basis
from pyvt.voices.corpus import passages
from pyvt.voices.corpus.recordings import LeftOut
from pyvt.voices.corpus.scaling import pitch_rise, warp_matrix
from pyvt.voices.corpus.take import FRAMES_PER_SECOND, Indices, Take
from pyvt.voices.corpus.tasks import Map

ORDER = 11  # mel-cepstra that carry the words; higher ones carry the speaker
FORMANTS_PER_PITCH = 0.35  # log ratios: from men to women
WARPS = 1, 0.92, 1.08  # about that guess, for a child or a deep woman's voice
PACES = (6, 6), (5, 7), (7, 5), (4, 8), (8, 4)  # each reader's frames to one of a sketch
# Evidence (see `_evidence`): other words give 0, give or take 0.03, and the same words about 0.25,
# or 0.15 in heavy noise.
ENOUGH = 0.085  # for a pair on its own
SURE = 0.13  # for a part, which was picked for fitting; and to try no other warp or pace
DOUBTFUL, FOLDER_SHARE = 0.04, 0.35  # in a folder, this share of the median will do, down to this
LEAST_FOLDER = 4  # pairs
LONG = 400  # frames of a sketch: chance doesn't keep up a passage for twelve seconds
LEAST_SKIP = 20  # frames of a sketch by which one side of a gap is longer: two words
SKIP_SLACK = 0.5  # of the shorter side, by which it must be longer still
LEAST_DETOUR = 120  # frames of a sketch on both sides of a gap: noise hides shorter matches
LEAST_VOICED = 60  # frames in what is left out: with fewer it is a breath or a noise
LEAST_SHARE = 0.3  # of the shorter take, that short parts must cover


class Match(NamedTuple):
    """`parts` is `(parts, 2, 2)`: the start and the stop of each in the source's `speech` and in
    the target's. It is None if the takes are used whole."""

    evidence: float
    parts: Indices | None


def match(pairs: list[tuple[Take, Take]], band: int, map_: Map) -> list[tuple[Take, Take] | None]:
    """Each pair with only the speech that both takes share, or None if that is too little."""
    basis = cepstral_basis(band, ORDER)[0].astype(np.float32)
    ratio = math.exp(FORMANTS_PER_PITCH * pitch_rise(pairs))
    warped = [warp_matrix(ratio * warp, band) @ basis for warp in WARPS]
    matches = list(map_(lambda pair: _best_match(*pair, warped, basis), pairs))
    least = ENOUGH
    if len(pairs) >= LEAST_FOLDER:
        typical = float(np.median([found.evidence for found in matches]))
        least = min(max(FOLDER_SHARE * typical, DOUBTFUL), ENOUGH)
    results: list[tuple[Take, Take] | None] = []
    for (source, target), (evidence, parts) in zip(pairs, matches, strict=True):
        if parts is not None:
            source, target = source.only(parts[:, :, 0]), target.only(parts[:, :, 1])
        results.append((source, target) if evidence > least else None)
    return results


def unsaid(take: Take) -> list[LeftOut]:
    """The report's lines on the parts of a take that `match` left out, if they hold a word."""
    return [
        LeftOut(
            f"{take.recording.name} from {_clock(frames.start)} to {_clock(frames.stop)}",
            "the other speaker doesn't seem to say this part",
        )
        for frames in take.unused
        if np.count_nonzero(take.f0[frames.start : frames.stop]) > LEAST_VOICED
    ]


def _clock(frame: int) -> str:
    minutes, tenths = divmod(round(10 * frame / FRAMES_PER_SECOND), 600)
    return f"{minutes:02}:{tenths / 10:04.1f}"


def _best_match(source: Take, target: Take, warped: list[Floats], basis: Floats) -> Match:
    """Try the likeliest pace and warp, and the others unless that settles it."""
    slower = math.log(len(target.speech) / len(source.speech))
    paces = sorted(PACES, key=lambda pace: abs(math.log(pace[1] / pace[0]) - slower))

    def attempt(pace: tuple[int, int], warp: Floats) -> tuple[float, Match]:
        x, y = _sketch(source, warp, pace[0]), _sketch(target, basis, pace[1])
        return _match(source, target, x, y, pace)

    tried = [attempt(paces[0], warped[0])]
    if tried[0][1].parts is None and tried[0][1].evidence > SURE:
        return tried[0][1]
    tried += [attempt(pace, warped[0]) for pace in paces[1:]]
    pace = paces[np.argmax([score for score, _ in tried])]
    tried += [attempt(pace, warp) for warp in warped[1:]]
    return max(tried, key=lambda found: found[0])[1]


def _sketch(take: Take, basis: Floats, step: int) -> Floats:
    cepstra = (take.rows[:, : len(basis)] @ basis)[take.speech]
    return passages.sketch(_native.coarsen(cepstra, step))


def _match(
    source: Take, target: Take, x: Floats, y: Floats, pace: tuple[int, int]
) -> tuple[float, Match]:
    """A score by which to choose among sketches, and what these sketches say."""
    by_chance = passages.chance(x, y)
    path, score = passages.shared(x, y, by_chance)
    parts = _parts(source, target, path, pace, (len(x), len(y)))
    if parts is not None:
        evidence = np.array([_evidence(x[slice(*i)], y[slice(*j)], by_chance) for i, j in parts.swapaxes(1, 2)])
        parts = parts[evidence > SURE]
        covered = np.diff(parts, axis=1).min(axis=2).sum()
        if covered > min(LONG, LEAST_SHARE * min(len(x), len(y))):
            return score, Match(evidence.max(), parts * pace)
    elif len(path) > LONG:
        return score, Match(_evidence(x, y, by_chance), None)
    if max(len(x), len(y)) > LONG:
        return 0, Match(0, None)
    evidence = _evidence(x, y, by_chance)
    return score + evidence, Match(evidence, None)


def _evidence(x: Floats, y: Floats, by_chance: float) -> float:
    """How far their fit is above chance, scaled to what would be as unlikely in one sentence."""
    if min(len(x), len(y)) > LONG:
        return 2 * SURE
    return (passages.fit(x, y) - by_chance) * math.sqrt(min(len(x), len(y)) / passages.SENTENCE)


def _parts(
    source: Take, target: Take, path: Indices, pace: tuple[int, int], ends: tuple[int, int]
) -> Indices | None:
    """What lies between the gaps in `path` that hold words, or None if no gap does."""
    starts, stops = np.vstack([[0, 0], path + 1]), np.vstack([path, ends])
    gaps = np.stack([starts, np.maximum(starts, stops)], axis=1)
    lengths = gaps[:, 1] - gaps[:, 0]
    shorter, longer = lengths.min(axis=1), lengths.max(axis=1)
    skipped = longer - shorter > LEAST_SKIP + SKIP_SLACK * shorter
    detour = shorter > LEAST_DETOUR
    cuts = []
    for index in np.flatnonzero(skipped | detour):
        sides = zip((source, target), (gaps[index] * pace).T, strict=True)
        few, many = sorted(take.clear[take.speech[slice(*span)]].sum() for take, span in sides)
        if many - (0 if detour[index] else few) > LEAST_VOICED:
            cuts.append(gaps[index])
    if not cuts:
        return None
    parts: Indices = np.vstack([[0, 0], *cuts, ends]).reshape(-1, 2, 2)
    return parts[(parts[:, 1] > parts[:, 0]).all(axis=1)]
