"""A voice as a processor."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from pyvt._checks import Floats, shown
from pyvt._native import Block
from pyvt.errors import InvalidValueError
from pyvt.processors.built_in import BuiltIn, CoreParameter
from pyvt.processors.curve import Curve
from pyvt.processors.parameters import Setting
from pyvt.processors.speaker import Speaker, speaker_setting
from pyvt.voices.voice import Voice


def _voice(name: str, value: object) -> Voice:
    if not isinstance(value, Voice):
        raise InvalidValueError(
            f"{name} must be a Voice, from pyvt.learn, pyvt.train or pyvt.Voice.load, "
            f"not {shown(value)}"
        )
    return value


class Convert(BuiltIn):
    """Makes speech sound like `voice`'s target: anyone's if it was learned, or its source's if it
    was trained.

    `amount` morphs from the input itself (0) to the target (1). It belongs first in a chain.
    `speaker`, from `calibrate`, takes the place of what a learned voice measures as it listens, or
    of a trained voice's source's mean pitch.

    Examples
    --------
    >>> as_bob = pyvt.Convert(pyvt.Voice.load("bob.pyvt"))(audio, 48_000)
    """

    voice = Setting(_voice)
    amount = CoreParameter()
    speaker = speaker_setting()

    def __init__(
        self, voice: Voice, amount: float | Curve = 1, *, speaker: Speaker | None = None
    ) -> None:
        self.voice, self.amount, self.speaker = voice, amount, speaker

    def _block(self) -> Block:
        return cast(Block, self.voice.block)

    @property
    def _offline_only(self) -> bool:
        return not self.voice.model.streams

    def _render(
        self, blocks: Iterator[Floats], sample_rate: int, channels: int, latency_ms: float | None
    ) -> Iterator[Floats]:
        if self.speaker:
            raise InvalidValueError("a paper() voice follows its paper, and takes no speaker")
        audio = np.concatenate(list(blocks))
        changes = len(audio) and self.amount
        yield self.voice.model.render(audio, sample_rate, self.amount) if changes else audio
