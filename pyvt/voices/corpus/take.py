"""One speaker's recordings, measured as the engine would measure them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pyvt import analysis
from pyvt._checks import Floats
from pyvt._native import descriptions
from pyvt.voices.corpus.recordings import Recording

Indices = NDArray[np.intp]

FRAMES_PER_SECOND = 200
NEPERS_PER_DB = np.log(10) / 20
SPEECH_RANGE_DB = 40  # below the loud vowels: the weakest fricatives
NOISE_MARGIN_DB = 8  # above the quietest frames: clear of steady noise
LEAST_RANGE_DB = 15  # what always counts as speech, in a take with no pause to measure
MARGIN_FRAMES = 6  # kept either side of speech, so that closures and onsets stay in
LOUD_RANGE_DB = 20  # frames whose F0 is the speaker's and not a hum's
BURST_FRAMES = 60  # the loudest voiced ones may be a cough or a beep, so they don't set the level


@dataclass(frozen=True, eq=False)
class Take:
    """A recording's frames, 5 ms apart.

    `rows` holds descriptions (see csrc/analysis/description.pyx), whose first `band` columns are
    the envelope relative to the running speech level. `speech` lists the frames that aren't pauses,
    but for those in `unused`: ranges of frames that the other speaker doesn't say.
    """

    recording: Recording
    f0: Floats
    rows: Floats
    loudness: Floats
    speech: Indices
    unused: tuple[range, ...] = ()

    @classmethod
    def measure(
        cls, recording: Recording, min_hz: float, max_hz: float, band: int, log_f0: float
    ) -> Self:
        found = analysis.envelope(*recording.load(), min_hz=min_hz, max_hz=max_hz)
        return cls.of(recording, found, band, log_f0)

    @classmethod
    def of(cls, recording: Recording, found: analysis.Envelope, band: int, log_f0: float) -> Self:
        rows, loudness = descriptions(found.log_amplitude, found.f0, band, log_f0)
        return cls(recording, found.f0, rows, loudness, speech_frames(loudness))

    def without(self, parts: Indices) -> Self:
        """The take without these parts of `speech`, each a start and a stop, in order."""
        pieces = np.split(self.speech, parts.ravel())
        unused = tuple(range(piece[0], piece[-1] + 1) for piece in pieces[1::2] if len(piece))
        return replace(self, speech=np.concatenate(pieces[::2]), unused=unused)

    @cached_property
    def used(self) -> NDArray[np.bool_]:
        used = np.ones(len(self.f0), bool)
        for frames in self.unused:
            used[frames.start : frames.stop] = False
        return used

    @cached_property
    def pauses(self) -> Indices:
        return np.setdiff1d(np.flatnonzero(self.used), self.speech, assume_unique=True)

    @cached_property
    def clear(self) -> NDArray[np.bool_]:
        """Which frames are clearly voiced speech."""
        voiced = (self.f0 > 0) & self.used
        ranked = np.sort(self.loudness[voiced])[::-1]
        loud = ranked[min(len(ranked) // 4, BURST_FRAMES)] if len(ranked) else 0
        clear: NDArray[np.bool_] = voiced & (self.loudness > loud - LOUD_RANGE_DB * NEPERS_PER_DB)
        return clear

    @property
    def log_f0(self) -> Floats:
        return np.log(self.f0[self.clear])


def speech_frames(loudness: Floats) -> Indices:
    if not len(loudness):
        return np.arange(0)
    # Mains hum swings from frame to frame, so the floor is that of the peaks over its period.
    ranked = np.sort(np.max([np.roll(loudness, lag) for lag in range(4)], axis=0))
    quiet, loud = ranked[len(ranked) // 30], ranked[-1 - min(len(ranked) // 30, 200)]
    depth_db = (loud - quiet) / NEPERS_PER_DB - NOISE_MARGIN_DB
    audible = loudness > loud - np.clip(depth_db, LEAST_RANGE_DB, SPEECH_RANGE_DB) * NEPERS_PER_DB
    near = np.convolve(audible, np.ones(2 * MARGIN_FRAMES + 1))[MARGIN_FRAMES:-MARGIN_FRAMES]
    return np.flatnonzero(near)


def centre_and_spread(log_f0: Floats) -> tuple[float, float]:
    """The mean and deviation, less the frames that are an octave off."""
    kept = log_f0[np.abs(log_f0 - np.median(log_f0)) <= 0.6]
    kept = kept if len(kept) else log_f0
    return float(kept.mean()), float(kept.std())
