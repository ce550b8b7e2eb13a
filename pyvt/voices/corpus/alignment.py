"""Finds which frames of two readings say the same thing."""

import numpy as np

from pyvt._checks import Floats
from pyvt.analysis.grid import cepstral_basis
from pyvt.kernels import Gmm, dtw
from pyvt.voices.corpus.scaling import formant_ratio, warp_matrix
from pyvt.voices.corpus.take import Indices, Take
from pyvt.voices.corpus.tasks import Map, Progress

ORDER = 15  # mel-cepstra that carry the words; higher ones carry the speaker
ROUNDS = 2  # of converting the source and aligning again
LEVEL_WEIGHT = 0.5  # the level varies far more than the other coefficients
FRAMES_PER_COMPONENT = 1500  # of the rough mapping, which must not learn its own misalignment
MOST_COMPONENTS = 8
MOST_FRAMES = 12_000


def align(
    pairs: list[tuple[Take, Take]], band: int, map_: Map, jobs: int, progress: Progress
) -> list[Indices]:
    """Each pair's path as `(steps, 2)` frames."""
    # Unless the formants are moved first, a man and a child seem to say different words.
    sources = _features([source for source, _ in pairs], band, formant_ratio(pairs))
    targets = _features([target for _, target in pairs], band, 1)
    paths = list(map_(_path, sources, targets))
    for done in range(1, ROUNDS + 1):
        progress("aligning", done, ROUNDS + 1)
        rough = _rough_mapping(sources, targets, paths, jobs)
        paths = list(map_(_path, map_(rough.regress, sources), targets))
    progress("aligning", ROUNDS + 1, ROUNDS + 1)
    return [
        np.stack([source.speech[path[:, 0]], target.speech[path[:, 1]]], axis=1)
        for (source, target), path in zip(pairs, paths, strict=True)
    ]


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
