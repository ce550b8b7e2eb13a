from typing_extensions import disjoint_base

from pyvt._native.node import Node, Parameters

@disjoint_base
class Effect(Node):
    def __init__(self, parameters: Parameters, sample_rate: int, channels: int) -> None: ...
