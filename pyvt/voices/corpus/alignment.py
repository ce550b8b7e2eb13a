"""Finds which frames of two readings say the same thing, and whether they say the same at all."""

import numpy as np

from pyvt._checks import Floats
from pyvt.analysis.grid import cepstral_basis
from pyvt.kernels import Gmm, dtw
from pyvt.voices.corpus.scaling import warp_matrix
from pyvt.voices.corpus.take import Indices, Take
from pyvt.voices.corpus.tasks import Map, Progress

ORDER = 15  # mel-cepstra that carry the words; higher ones carry the speaker
ROUNDS = 2  # of converting the source and aligning again
LEVEL_WEIGHT = 0.5  # the level varies far more than the other coefficients
FRAMES_PER_COMPONENT = 1500  # of the rough mapping, which must not learn its own misalignment
MOST_COMPONENTS = 8
MOST_FRAMES = 12_000
# Contrasts (see `_contrast`): the same words give 0.5 to 0.85, or up to 0.93 in noise, and other
# words give about 1. Between the two limits, a pair is judged against the rest of its folder.
SURELY_SAME, SURELY_DIFFERENT = 0.86, 0.93
OUTLYING = 0.15
FORMANTS_PER_PITCH = 0.45  # log ratios: between a woman's rise over a man and a child's


def align(
    pairs: list[tuple[Take, Take]], band: int, map_: Map, jobs: int, progress: Progress
) -> list[Indices | None]:
    """Each pair's path as `(steps, 2)` frames, or None where the words differ."""
    # Unless the formants are moved first, a man and a child seem to say different words.
    rise = np.median(
        [np.median(target.log_f0) - np.median(source.log_f0) for source, target in pairs]
    )
    ratio = np.exp(FORMANTS_PER_PITCH * np.clip(rise, -1, 1))
    sources = _features([source for source, _ in pairs], band, ratio)
    targets = _features([target for _, target in pairs], band, 1)
    contrasts = list(map_(_contrast, sources, targets))
    limit = np.clip(np.median(contrasts) + OUTLYING, SURELY_SAME, SURELY_DIFFERENT)
    kept = [i for i, contrast in enumerate(contrasts) if contrast < limit]
    results: list[Indices | None] = [None] * len(pairs)
    if not kept:
        return results
    sources, targets = [sources[i] for i in kept], [targets[i] for i in kept]
    paths = list(map_(_path, sources, targets))
    for done in range(1, ROUNDS + 1):
        progress("aligning", done, ROUNDS + 1)
        rough = _rough_mapping(sources, targets, paths, jobs)
        paths = list(map_(_path, map_(rough.regress, sources), targets))
    progress("aligning", ROUNDS + 1, ROUNDS + 1)
    for i, path in zip(kept, paths, strict=True):
        source, target = pairs[i]
        results[i] = np.stack([source.speech[path[:, 0]], target.speech[path[:, 1]]], axis=1)
    return results


def _features(takes: list[Take], band: int, ratio: float) -> list[Floats]:
    """Mel-cepstra of the speech frames, less each take's mean, which is the room's and voice's."""
    warp = warp_matrix(ratio, band)
    basis = warp @ cepstral_basis(band, ORDER)[0].astype(np.float32)
    basis[:, 0] *= LEVEL_WEIGHT
    cepstra = [take.rows[take.speech, :band] @ basis for take in takes]
    centred = [rows - rows.mean(axis=0) for rows in cepstra]
    spread = np.sqrt(sum((rows**2).sum(axis=0) for rows in centred) / sum(map(len, centred)))
    scale = (spread + 1e-3) ** -0.5  # halfway to equal weights for all coefficients
    return [rows * scale for rows in centred]


def _path(x: Floats, y: Floats) -> Indices:
    return dtw(x, y, multiscale=True).path


def _contrast(x: Floats, y: Floats) -> float:
    """The cost of aligning the readings, over that of aligning one with the other backwards."""
    x, y = x[::3, :10], y[::3, :10]
    return dtw(x, y, multiscale=True).cost / (dtw(x, y[::-1], multiscale=True).cost + 1e-9)


def _rough_mapping(
    sources: list[Floats], targets: list[Floats], paths: list[Indices], jobs: int
) -> Gmm:
    frames = sum(map(len, paths))
    stride = 1 + frames // MOST_FRAMES
    joint = np.concatenate(
        [
            np.hstack([x[path[::stride, 0]], y[path[::stride, 1]]])
            for x, y, path in zip(sources, targets, paths, strict=True)
        ]
    )
    components = min(1 + frames // FRAMES_PER_COMPONENT, MOST_COMPONENTS)
    return Gmm.fit(joint, components, iterations=4, jobs=jobs)
