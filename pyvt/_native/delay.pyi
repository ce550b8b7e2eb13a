from typing_extensions import disjoint_base

from pyvt._native.node import Node

@disjoint_base
class Delay(Node):
    def __init__(self, latency: int, channels: int) -> None: ...
