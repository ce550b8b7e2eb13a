"""What a voice chain needs around it."""

from pyvt.processors.built_in import BuiltIn, CoreParameter
from pyvt.processors.curve import Curve


class Gain(BuiltIn):
    """Changes the level by `gain_db`, from -120 to 60.

    Examples
    --------
    >>> quieter = pyvt.Gain(gain_db=-6)(audio, 48_000)
    """

    gain_db = CoreParameter()

    def __init__(self, gain_db: float | Curve = 0) -> None:
        self.gain_db = gain_db


class HighPass(BuiltIn):
    """Removes rumble and DC: 3 dB down at `cutoff_hz`, and 12 dB an octave below it.

    The cutoff is from 1 to 20,000 Hz, and acts as at most 0.45 of the sample rate.

    Examples
    --------
    >>> clean = pyvt.HighPass(cutoff_hz=80)(audio, 48_000)
    """

    cutoff_hz = CoreParameter()

    def __init__(self, cutoff_hz: float | Curve = 70) -> None:
        self.cutoff_hz = cutoff_hz


class NoiseGate(BuiltIn):
    """Fades to silence while the RMS level stays under `threshold_db`, from -120 to 0 dBFS.

    All channels open and close together.

    Examples
    --------
    >>> gated = pyvt.NoiseGate(threshold_db=-45)(audio, 48_000)
    """

    threshold_db = CoreParameter()

    def __init__(self, threshold_db: float | Curve = -50) -> None:
        self.threshold_db = threshold_db


class Limiter(BuiltIn):
    """Keeps every sample within `ceiling_db`, from -60 to 0 dBFS, without clipping.

    It looks 1.5 ms ahead and turns all channels down together. Audio that stays under the
    ceiling passes unchanged.

    Examples
    --------
    >>> safe = pyvt.Limiter(ceiling_db=-1)(audio, 48_000)
    """

    ceiling_db = CoreParameter()

    def __init__(self, ceiling_db: float | Curve = -1) -> None:
        self.ceiling_db = ceiling_db
