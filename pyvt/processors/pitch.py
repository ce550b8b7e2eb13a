"""The voice effects that shape pitch over time."""

from collections.abc import Iterable

from pyvt.processors.built_in import BuiltIn, CoreParameter
from pyvt.processors.curve import Curve
from pyvt.processors.scales import Key, Scale, Whole


class SetPitch(BuiltIn):
    """Speaks or sings at `f0_hz`, up to 4400, and keeps the formants. 0 leaves the pitch alone.

    A `Curve` is a contour. Its zeros are gaps: beside one, the other point's value holds.

    Examples
    --------
    >>> heard = pyvt.analysis.pitch(audio, 48_000)
    >>> rising = pyvt.Curve(heard.times, heard.f0 * 2 ** (heard.times / 10))
    >>> question = pyvt.SetPitch(rising)(audio, 48_000)
    """

    f0_hz = CoreParameter()

    def __init__(self, f0_hz: float | Curve = 110) -> None:
        self.f0_hz = f0_hz


class PitchCorrect(BuiltIn):
    """Moves the voice to the nearest note of a scale.

    Parameters
    ----------
    key : str or int
        A note's name, such as "F#" or "Bb", or its semitones above C.
    scale : str or list of int
        A name, such as "major", "minor" or "pentatonic", or semitones above the key.
    retune_ms : float
        The time constant, up to 1000. 0 is the hard effect. From about 100, notes are centred
        and keep their vibrato and slides.
    amount : float
        The share of the correction that is made, from 0 to 1.
    tuning_hz : float
        The pitch of A4, from 380 to 500.

    Examples
    --------
    >>> in_tune = pyvt.PitchCorrect("A", "minor", retune_ms=150)(audio, 48_000)
    """

    key = Key()
    scale = Scale()
    tuning_hz = CoreParameter()
    retune_ms = CoreParameter()
    amount = CoreParameter()

    def __init__(
        self,
        key: str | int | Curve = "C",
        scale: str | Iterable[int] = "chromatic",
        retune_ms: float | Curve = 50,
        amount: float | Curve = 1,
        tuning_hz: float | Curve = 440,
    ) -> None:
        self.key, self.scale, self.tuning_hz = key, scale, tuning_hz
        self.retune_ms, self.amount = retune_ms, amount


class Harmony(BuiltIn):
    """Sings `steps` of a scale away from the voice, from -24 to 24: 2 is a third above.

    It gives that one voice, with the singer's own vibrato and tuning. The other parameters are
    those of `PitchCorrect`.

    Examples
    --------
    >>> trio = pyvt.Mix([pyvt.Gain(), pyvt.Harmony(2, "G"), pyvt.Harmony(-3, "G")])
    """

    key = Key()
    scale = Scale()
    tuning_hz = CoreParameter()
    steps = Whole()

    def __init__(
        self,
        steps: int | Curve = 2,
        key: str | int | Curve = "C",
        scale: str | Iterable[int] = "major",
        tuning_hz: float | Curve = 440,
    ) -> None:
        self.steps, self.key, self.scale, self.tuning_hz = steps, key, scale, tuning_hz


class Vibrato(BuiltIn):
    """Swings the pitch by `semitones` either way, up to 12, at `rate_hz`, from 0.1 to 20.

    Examples
    --------
    >>> swelling = pyvt.Vibrato(semitones=pyvt.Curve([0.5, 1.5], [0, 0.6]))(audio, 48_000)
    """

    rate_hz = CoreParameter()
    semitones = CoreParameter()

    def __init__(self, rate_hz: float | Curve = 5.5, semitones: float | Curve = 0.5) -> None:
        self.rate_hz, self.semitones = rate_hz, semitones


class Roughness(BuiltIn):
    """Makes the voice's periods unequal in length and level. Both parameters are from 0 to 1.

    `amount` varies them at random, as in an old or hoarse voice. `growl` varies them by turns,
    which adds an undertone an octave down.

    Examples
    --------
    >>> snarl = pyvt.Roughness(amount=0.5, growl=0.8)(audio, 48_000)
    """

    amount = CoreParameter()
    growl = CoreParameter()

    def __init__(self, amount: float | Curve = 0.5, growl: float | Curve = 0) -> None:
        self.amount, self.growl = amount, growl
