from typing_extensions import disjoint_base

from pyvt._native.effect import Effect

@disjoint_base
class NoiseGate(Effect): ...
