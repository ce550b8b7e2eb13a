"""The voiced sounds of all the recordings, as one sequence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pyvt._checks import Doubles, Floats
from pyvt.voices.corpus.runs import Mask, widened
from pyvt.voices.corpus.sounds import FRAMES_PER_SECOND, Halves, Sounds
from pyvt.voices.corpus.take import Indices

PAUSE_S = 0.5  # without voicing, from which a sound is as free of the last as it gets
SPEAKING_REACH = 15  # frames either side of voicing
LEAST_BOND, FILE_BOND = 0.5, 0.3  # over such a pause, and from one recording to the next


@dataclass(frozen=True, eq=False)
class Voicing:
    """`chosen` has a value for every sound of every recording: whether it is in the sequence."""

    recordings: Sequence[Sounds]
    chosen: Mask

    @classmethod
    def of(cls, recordings: Sequence[Sounds], frames: Sequence[Mask]) -> Self:
        """The sounds that hold any of these voiced frames."""
        return cls(recordings, np.concatenate(list(map(Sounds.count, recordings, frames))) > 0)

    def gather(self, values: Sequence[NDArray[Any]]) -> NDArray[Any]:
        """From a value for each sound of each recording."""
        return np.asarray(np.concatenate(values)[self.chosen])

    def spread(self, values: NDArray[Any]) -> list[NDArray[Any]]:
        """Undo `gather`, with 0 for the other sounds."""
        every = np.zeros(len(self.chosen), values.dtype)
        every[self.chosen] = values
        return np.split(every, np.cumsum(list(map(len, self.recordings))))[:-1]

    def frames(self) -> tuple[Halves, Floats, Indices]:
        """The shape and F0 of each voiced frame, and the place of its sound in the sequence."""
        counts = [sounds.count(sounds.voiced) for sounds in self.recordings]
        kept = np.repeat(self.chosen, np.concatenate(counts))
        return (
            np.concatenate([sounds.shapes for sounds in self.recordings])[kept],
            np.concatenate([sounds.f0 for sounds in self.recordings])[kept],
            np.repeat(np.arange(self.chosen.sum()), self.gather(counts)),
        )

    @property
    def timbres(self) -> Floats:
        return self.gather([sounds.timbres for sounds in self.recordings])

    @property
    def cues(self) -> Floats:
        return self.gather([sounds.cues for sounds in self.recordings])

    @property
    def seconds(self) -> Doubles:
        """Of speaking in each sound: with consonants and short pauses, of which some have many."""
        near = [s.count(widened(s.voiced, SPEAKING_REACH)) for s in self.recordings]
        return np.asarray(self.gather(near) / FRAMES_PER_SECOND)

    @property
    def starts_recording(self) -> Mask:
        owners = self.gather([np.full(len(s), i) for i, s in enumerate(self.recordings)])
        return np.asarray(np.diff(owners, prepend=-1) > 0)

    @property
    def bonds(self) -> Doubles:
        """How surely each sound is of a piece with the one before, up to 1."""
        firsts, lasts = self.gather([sounds.voiced_spans() for sounds in self.recordings]).T
        pauses = (firsts - np.roll(lasts, 1)) / (PAUSE_S * FRAMES_PER_SECOND)
        within = np.interp(pauses, [0, 1], [1, LEAST_BOND])
        return np.where(self.starts_recording, FILE_BOND, within)
