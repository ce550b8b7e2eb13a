from typing import final

from pyvt._native.node import Parameters
from pyvt._native.stream import Runner

@final
class Handle:
    def __init__(
        self,
        runner: Runner,
        sample_rate: int,
        entries: list[tuple[str, float, float, Parameters, int]],
    ) -> None: ...
    @property
    def address(self) -> int: ...
    @property
    def parameters(self) -> tuple[str, ...]: ...
