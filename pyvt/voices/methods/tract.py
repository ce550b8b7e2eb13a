"""The ratio of two speakers' formants, which is most of what one sentence can tell."""

import math

import numpy as np

from pyvt._checks import Floats
from pyvt.analysis.grid import cepstral_basis
from pyvt.errors import TrainingError
from pyvt.voices.corpus.prepare import Corpus
from pyvt.voices.corpus.scaling import warp_matrix
from pyvt.voices.model import Speakers

RATIOS = np.geomspace(1 / 1.35, 1.35, 61)  # of formants, 1% apart: beyond any two adults'
TRACT_PER_PITCH = 0.35  # log ratios: from men to women, formants rise by 1.2 and F0 by 1.7
RATIO_PRIOR_FRAMES = 200  # a second of voicing, for which the ratio is guessed from the pitch
FORMANT_CEPSTRA = 3, 24  # mel-cepstra that hold the formants, without the tilt
MOST_FRAMES = 3000  # more would not change so few numbers


def voiced_envelopes(corpus: Corpus) -> tuple[Floats, Floats]:
    """Of the aligned frames that both speakers voice."""
    band, pairs = corpus.speakers.band, []
    stride = 1 + sum(len(sentence.path) for sentence in corpus.sentences) // (2 * MOST_FRAMES)
    for _, source, target, path in corpus.sentences:
        i, j = path[(source.f0[path[:, 0]] > 0) & (target.f0[path[:, 1]] > 0)].T
        pairs.append([source.rows[i[::stride], :band], target.rows[j[::stride], :band]])
    both = np.concatenate(pairs, axis=1)
    if not both.size:
        raise TrainingError("the speakers never voice the same sound: give more speech")
    return both[0], both[1]


def tract_ratio(source: Floats, target: Floats, speakers: Speakers) -> float:
    """The ratio that best matches the frames, less their means, which the microphones colour."""
    band, (first, last) = speakers.band, FORMANT_CEPSTRA
    basis = cepstral_basis(band, last)[0][:, first:].astype(np.float32)
    source, wanted = source - source.mean(axis=0), (target - target.mean(axis=0)) @ basis
    misses = [
        np.linalg.norm(source @ (warp_matrix(ratio, band) @ basis) - wanted, axis=1).mean()
        for ratio in RATIOS
    ]
    rise = min(max(speakers.target_log_f0 - speakers.source_log_f0, -1), 1)
    trust = len(source) / (len(source) + RATIO_PRIOR_FRAMES)
    measured = math.log(RATIOS[np.argmin(misses)])
    return math.exp(trust * measured + (1 - trust) * TRACT_PER_PITCH * rise)
