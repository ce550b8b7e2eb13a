"""Measures a speaker beforehand."""

import math
from dataclasses import replace

import numpy as np

from pyvt._native import LEAST_BAND, MAX_F0_HZ, MIN_F0_HZ, without_tones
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
    for recording in list_recordings(speech, sample_rate):
        take = Take.measure(recording, MIN_F0_HZ, MAX_F0_HZ, LEAST_BAND, 0)
        log_f0 = np.append(log_f0, replace(take, f0=without_tones(take.f0)).log_f0)
        if len(log_f0) >= MOST_FRAMES:
            break
    if len(log_f0) < LEAST_FRAMES:
        raise TrainingError("there is too little voiced speech to measure: give a sentence or more")
    pitch_hz = round(math.exp(centre_and_spread(log_f0)[0]), 1)
    return Speaker(min(max(pitch_hz, MIN_F0_HZ), MAX_F0_HZ))
