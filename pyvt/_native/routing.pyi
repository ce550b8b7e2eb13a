from collections.abc import Sequence

from typing_extensions import disjoint_base

from pyvt._native.node import Node

@disjoint_base
class Group(Node):
    def __init__(self, nodes: Sequence[Node], channels: int) -> None: ...

class Series(Group): ...

@disjoint_base
class Parallel(Group): ...
