"""One speaker's recordings, cut into the clips that a voice is learned from."""

import statistics
from typing import NamedTuple

import numpy as np

from pyvt._checks import Floats
from pyvt._native import usable_points
from pyvt.analysis.frames import mono
from pyvt.voices.corpus.recordings import LeftOut, Speech, list_recordings
from pyvt.voices.corpus.tasks import Progress

LONGEST_S = 20


class Clip(NamedTuple):
    """Unbroken speech of the main speaker, with its pauses. `audio` is mono."""

    audio: Floats
    sample_rate: int


class Material(NamedTuple):
    clips: list[Clip]
    used: list[str]
    left_out: list[LeftOut]

    @property
    def seconds(self) -> float:
        return sum(len(audio) / sample_rate for audio, sample_rate in self.clips)


def gather(speech: Speech, sample_rate: int | None, progress: Progress) -> Material:
    recordings = list_recordings(speech, sample_rate)
    band = statistics.median_low(usable_points(each.sample_rate) for each in recordings)
    clips, used = [], []
    for done, recording in enumerate(recordings, 1):
        if usable_points(recording.sample_rate) >= band:
            audio, rate = recording.load()
            parts = np.array_split(mono(audio, rate), len(audio) // (LONGEST_S * rate) + 1)
            clips += [Clip(part, rate) for part in parts]
            used.append(recording.label or recording.name)
        progress("listening", done, len(recordings))
    return Material(clips, used, [])
