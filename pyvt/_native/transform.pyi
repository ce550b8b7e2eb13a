from typing_extensions import disjoint_base

from pyvt._native.node import Parameters

MIN_F0_HZ: float
MAX_F0_HZ: float

@disjoint_base
class Transform:
    def __init__(self, parameters: Parameters) -> None: ...

@disjoint_base
class Cascade(Transform): ...
