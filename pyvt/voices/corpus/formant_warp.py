"""Formant equalisation: warps each target frame so that its formants lie where the source's do.

Envelopes are `(frames, points)` on the engine's grid, and formants `(frames, 2, 4)`, as
`formant_tracks.frame_formants` gives them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyvt._checks import Doubles, Floats
from pyvt._native import FORMANTS, SPEECH_BAND_HZ, move_formants
from pyvt.analysis.grid import cepstral_basis
from pyvt.voices.corpus.formant_tracks import Tracker, frame_formants
from pyvt.voices.corpus.prepare import Corpus, Sentence

ORDER = 39  # of the mel-cepstra that measure a warp's worth, as in the paper
DB_PER_DISTANCE = 10 * np.sqrt(2) / np.log(10)
MOST_FRAMES = 100_000  # eight minutes of speech: more is thinned, to bound memory
PEAK_WIDTH_HZ = 400  # moves as a whole: a measured bandwidth is too noisy to stretch a peak by


@dataclass(frozen=True, eq=False)
class Equalised:
    """The warped `target`, and its mel-cepstral distortion from the source before and after.

    `source_formants` and `target_formants` are those that the warps used.
    """

    target: Floats
    source_formants: Doubles
    target_formants: Doubles
    before_db: Floats
    after_db: Floats

    @property
    def kept(self) -> NDArray[np.bool_]:
        """The frames that warping brought closer. In the others a formant is probably wrong."""
        return self.after_db < self.before_db


class Frames(NamedTuple):
    """Aligned frames, as the equalisers take them."""

    source: Floats
    target: Floats
    source_formants: Doubles
    target_formants: Doubles


def aligned_envelopes(corpus: Corpus, most_frames: int = MOST_FRAMES) -> tuple[Floats, Floats]:
    """The source's and the target's, along each sentence's path."""
    band, stride = corpus.speakers.band, _stride(corpus, most_frames)
    pairs = [
        [source.rows[path[::stride, 0], :band], target.rows[path[::stride, 1], :band]]
        for _, source, target, path in corpus.sentences
    ]
    sources, targets = np.concatenate(pairs, axis=1)
    return sources, targets


def aligned_frames(
    corpus: Corpus, tracker: str | Tracker = "native", most_frames: int = MOST_FRAMES
) -> Frames:
    """`aligned_envelopes` and their formants."""
    stride = _stride(corpus, most_frames)

    def along_path(sentence: Sentence) -> list[Doubles]:
        takes = zip((sentence.source, sentence.target), sentence.path[::stride].T, strict=True)
        return [frame_formants(take.recording, tracker)[frames] for take, frames in takes]

    # Praat and the user's code may not be safe on threads.
    each = corpus.map if tracker == "native" else map
    formants = np.concatenate(list(each(along_path, corpus.sentences)), axis=1)
    return Frames(*aligned_envelopes(corpus, most_frames), *formants)


def _stride(corpus: Corpus, most_frames: int) -> int:
    return 1 + sum(len(sentence.path) for sentence in corpus.sentences) // most_frames


def equalise_as_published(
    source: Floats, target: Floats, source_formants: Doubles, target_formants: Doubles
) -> Equalised:
    """The whole spectrum moves, between knots at both edges of every formant."""
    warped = warp(target, target_formants, source_formants)
    before, after = _distortion_db(source, target), _distortion_db(source, warped)
    return Equalised(warped, source_formants, target_formants, before, after)


def equalise(
    source: Floats, target: Floats, source_formants: Doubles, target_formants: Doubles
) -> Equalised:
    """Peaks keep their width, the target's mean spectrum stays put, and one formant of a frame
    may be ignored, so that one tracking error doesn't cost the frame."""
    to, original = source_formants.copy(), target_formants.copy()
    to[:, 1] = original[:, 1] = PEAK_WIDTH_HZ
    mean = target.mean(axis=0)
    best, best_from, best_db = target.copy(), original.copy(), np.full(len(to), np.inf, np.float32)
    for start in [original, *(_ignoring(k, original, to) for k in range(FORMANTS))]:
        warped = warp(target - mean, start, to) + mean
        after = _distortion_db(source, warped)
        wins = after < best_db
        best[wins], best_from[wins], best_db[wins] = warped[wins], start[wins], after[wins]
    return Equalised(best, to, best_from, _distortion_db(source, target), best_db)


def warp(envelopes: Floats, start: Doubles, end: Doubles) -> Floats:
    """Move the formants at `start` to `end`."""
    arrays = (np.ascontiguousarray(array, np.float32) for array in (envelopes, start, end))
    return move_formants(*arrays)


def _ignoring(formant: int, start: Doubles, end: Doubles) -> Doubles:
    """`start` with one formant put where its neighbours alone would take it from."""
    x, y = (
        np.pad(formants[:, 0], [(0, 0), (1, 1)], constant_values=(0, SPEECH_BAND_HZ))
        for formants in (end, start)
    )
    below, above = formant, formant + 2
    share = (x[:, formant + 1] - x[:, below]) / (x[:, above] - x[:, below])
    moved = start.copy()
    moved[:, 0, formant] = y[:, below] + share * (y[:, above] - y[:, below])
    return moved


def _distortion_db(a: Floats, b: Floats) -> Floats:
    basis = cepstral_basis(a.shape[1], ORDER)[0][:, 1:] * DB_PER_DISTANCE
    distortion: Floats = np.linalg.norm((a - b) @ basis.astype(np.float32), axis=1)
    return distortion
