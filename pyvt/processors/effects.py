"""What a voice chain needs around it."""

from typing import ClassVar

from pyvt._native import gain, gate, highpass, limiter
from pyvt._native.effect import Effect
from pyvt._native.node import Node
from pyvt.processors.base import Processor
from pyvt.processors.parameters import Parameter


class NativeEffect(Processor):
    _effect: ClassVar[type[Effect]]

    def _node(self, sample_rate: int, channels: int, share: int) -> Node:
        return self._effect(self._parameters, sample_rate, channels)


class Gain(NativeEffect):
    """Changes the level by `gain_db`, from -120 to 60.

    Examples
    --------
    >>> quieter = pyvt.Gain(gain_db=-6)(audio, 48_000)
    """

    _effect = gain.Gain
    gain_db = Parameter(-120, 60)

    def __init__(self, gain_db: float = 0) -> None:
        self.gain_db = gain_db


class HighPass(NativeEffect):
    """Removes rumble and DC: 3 dB down at `cutoff_hz`, and 12 dB an octave below it.

    The cutoff is from 1 to 20,000 Hz, and acts as at most 0.45 of the sample rate.

    Examples
    --------
    >>> clean = pyvt.HighPass(cutoff_hz=80)(audio, 48_000)
    """

    _effect = highpass.HighPass
    cutoff_hz = Parameter(1, 20_000)

    def __init__(self, cutoff_hz: float = 70) -> None:
        self.cutoff_hz = cutoff_hz


class NoiseGate(NativeEffect):
    """Fades to silence while the RMS level stays under `threshold_db`, from -120 to 0 dBFS.

    All channels open and close together.

    Examples
    --------
    >>> gated = pyvt.NoiseGate(threshold_db=-45)(audio, 48_000)
    """

    _effect = gate.NoiseGate
    threshold_db = Parameter(-120, 0)

    def __init__(self, threshold_db: float = -50) -> None:
        self.threshold_db = threshold_db


class Limiter(NativeEffect):
    """Keeps every sample within `ceiling_db`, from -60 to 0 dBFS, without clipping.

    It looks 1.5 ms ahead and turns all channels down together. Audio that stays under the
    ceiling passes unchanged.

    Examples
    --------
    >>> safe = pyvt.Limiter(ceiling_db=-1)(audio, 48_000)
    """

    _effect = limiter.Limiter
    ceiling_db = Parameter(-60, 0)

    def __init__(self, ceiling_db: float = -1) -> None:
        self.ceiling_db = ceiling_db

    def _latency(self, sample_rate: int, share: int) -> int:
        return limiter.look_ahead(sample_rate)
