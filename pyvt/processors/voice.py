"""The voice effects that need no training."""

import numpy as np
from numpy.typing import ArrayLike

from pyvt import _blocks, _checks
from pyvt._native import MAX_KNOTS, Block
from pyvt.errors import InvalidValueError
from pyvt.processors.built_in import BuiltIn, CoreParameter
from pyvt.processors.curve import Curve
from pyvt.processors.parameters import Setting
from pyvt.processors.speaker import Speaker, checked_pitch, speaker_setting


class PitchShift(BuiltIn):
    """Moves the pitch by `semitones`, from -24 to 24, and keeps the formants.

    `range_ratio`, from 0 to 4, scales the intonation about the speaker's mean: 0 is a monotone.
    That mean is measured as they speak, unless `speaker`, from `calibrate`, gives it.

    Examples
    --------
    >>> higher = pyvt.PitchShift(semitones=4)(audio, 48_000)
    """

    semitones = CoreParameter()
    range_ratio = CoreParameter()
    speaker = speaker_setting()

    def __init__(
        self,
        semitones: float | Curve = 0,
        range_ratio: float | Curve = 1,
        *,
        speaker: Speaker | None = None,
    ) -> None:
        self.semitones, self.range_ratio, self.speaker = semitones, range_ratio, speaker


class FormantShift(BuiltIn):
    """Multiplies the formants' frequencies by `ratio`, from 0.5 to 2, and keeps the pitch.

    Examples
    --------
    >>> smaller = pyvt.FormantShift(ratio=1.15)(audio, 48_000)
    """

    ratio = CoreParameter()

    def __init__(self, ratio: float | Curve = 1) -> None:
        self.ratio = ratio


def _knots(name: str, values: ArrayLike) -> tuple[float, ...]:
    knots = np.atleast_1d(_checks.real_array(name, values)).astype(np.float64)
    highest = _checks.MAX_SAMPLE_RATE / 2
    if not (
        knots.ndim == 1
        and len(knots) <= MAX_KNOTS
        and ((knots >= 0) & (knots <= highest)).all()
        and (np.diff(knots) > 0).all()
    ):
        raise InvalidValueError(
            f"{name} must be up to {MAX_KNOTS} increasing frequencies from 0 to {highest:g} Hz"
        )
    return tuple(knots.tolist())


class FrequencyWarp(BuiltIn):
    """Moves what the envelope has at each of `from_hz` to the matching `to_hz`, linearly between.

    0 Hz and the top of the band stay put, and knots beyond the band are ignored.

    Examples
    --------
    >>> fronted = pyvt.FrequencyWarp([700, 1500, 3500], [700, 1900, 3500])(audio, 48_000)
    """

    from_hz = Setting(_knots)
    to_hz = Setting(_knots)

    def __init__(self, from_hz: ArrayLike, to_hz: ArrayLike) -> None:
        self.from_hz, self.to_hz = from_hz, to_hz
        self._matched_knots()

    def _matched_knots(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        from_hz, to_hz = self.from_hz, self.to_hz
        if len(from_hz) != len(to_hz):
            raise InvalidValueError(
                f"from_hz and to_hz must be equally long, not {len(from_hz)} and {len(to_hz)}"
            )
        return from_hz, to_hz

    def _block(self) -> Block:
        from_hz, to_hz = self._matched_knots()
        return Block(self._kind, _blocks.ints(len(from_hz)) + _blocks.floats(from_hz, to_hz))


def _gender(name: str, value: object) -> str:
    if not isinstance(value, str) or value not in ("female", "male"):
        raise InvalidValueError(f'{name} must be "female" or "male", not {_checks.shown(value)}')
    return value


def _goal(name: str, value: object) -> float | None:
    return None if value is None else checked_pitch(name, value)


class GenderShift(BuiltIn):
    """Moves pitch and formants to where a typical "female" or "male" voice has them.

    It adapts to the speaker's mean pitch, so a voice that is there already hardly changes.
    `amount` runs from 0, the input itself, through 1 to 1.5, which exaggerates.
    `pitch_hz` is the mean pitch to go to, up or down, in place of the typical one. `speaker`, from
    `calibrate`, gives the speaker's mean, which is then not measured.

    Examples
    --------
    >>> lower = pyvt.GenderShift("male")(audio, 48_000)
    """

    to = Setting(_gender)
    amount = CoreParameter()
    pitch_hz = Setting(_goal, optional=True)
    speaker = speaker_setting()

    def __init__(
        self,
        to: str,
        amount: float | Curve = 1,
        *,
        pitch_hz: float | None = None,
        speaker: Speaker | None = None,
    ) -> None:
        self.to, self.amount, self.pitch_hz, self.speaker = to, amount, pitch_hz, speaker

    def _block(self) -> Block:
        settings = _blocks.ints(self.to == "female") + _blocks.doubles(self.pitch_hz or 0)
        return Block(self._kind, settings)


class Whisper(BuiltIn):
    """Replaces the voice by noise of the same envelope. `amount`, 0 to 1, is its share of power.

    Examples
    --------
    >>> breathy = pyvt.Whisper(amount=0.3)(audio, 48_000)
    """

    amount = CoreParameter()

    def __init__(self, amount: float | Curve = 1) -> None:
        self.amount = amount
