"""Measures a speaker beforehand."""

import math
from dataclasses import replace

import numpy as np

from pyvt._native import (
    MAX_F0_HZ,
    MIN_F0_HZ,
    PROFILE_BANDS,
    profile_frames,
    usable_points,
    without_tones,
)
from pyvt.errors import TrainingError
from pyvt.processors.speaker import Speaker
from pyvt.voices.corpus.recordings import Speech, list_recordings
from pyvt.voices.corpus.take import Take, centre_and_spread

LEAST_FRAMES = 100  # of voicing: half a second, or a few syllables
MOST_FRAMES = 60_000  # five minutes, after which no more recordings are read


def calibrate(speech: Speech, *, sample_rate: int | None = None) -> Speaker:
    """Measure one speaker, so that live effects are right from the first word and never drift.

    Parameters
    ----------
    speech
        A folder, a file, an array, or a list of files and arrays: a few sentences of any text,
        in the speaker's ordinary voice.
    sample_rate
        That of arrays. Files say their own.

    Examples
    --------
    >>> me = pyvt.calibrate("me.wav")
    >>> stream = pyvt.GenderShift("female", speaker=me).stream(48_000)
    """
    log_f0 = np.zeros(0, np.float32)
    shapes, weight = np.zeros(PROFILE_BANDS), 0.0
    for recording in list_recordings(speech, sample_rate):
        band = usable_points(recording.sample_rate)
        take = Take.measure(recording, MIN_F0_HZ, MAX_F0_HZ, band, 0)
        take = replace(take, f0=without_tones(take.f0))
        log_f0 = np.append(log_f0, take.log_f0)
        bands, weights = profile_frames(take.rows[take.clear, :band])
        shapes += (bands * weights[:, None]).sum(axis=0, dtype=np.float64)
        weight += weights.sum(dtype=np.float64)
        if len(log_f0) >= MOST_FRAMES:
            break
    if len(log_f0) < LEAST_FRAMES:
        raise TrainingError("there is too little voiced speech to measure: give a sentence or more")
    pitch_hz = round(math.exp(centre_and_spread(log_f0)[0]), 1)
    return Speaker(min(max(pitch_hz, MIN_F0_HZ), MAX_F0_HZ), tuple((shapes / weight).round(2)))
