"""Processors that the core implements."""

from typing import Any, ClassVar

from pyvt._native import Block, Spec, parameter_table
from pyvt.processors.base import Processor
from pyvt.processors.parameters import Parameter
from pyvt.processors.speaker import Speaker


class CoreParameter(Parameter):
    """A parameter whose bounds are in the core's table. Declare them in the table's order."""

    def __init__(self) -> None:
        pass

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        table = {entry: bounds for entry, *bounds in parameter_table(owner.__name__)}
        self.low, self.high = table[name]


class BuiltIn(Processor):
    """Each direct subclass is the core's kind of that name."""

    _kind: ClassVar[str]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not hasattr(cls, "_kind"):
            cls._kind = cls.__name__

    def _block(self) -> Block:
        """Its kind, and its settings as the core reads them."""
        return Block(self._kind)

    @property
    def _speaker(self) -> Speaker | None:
        return getattr(self, "speaker", None)

    def _spec(self, sample_rate: int, channels: int) -> Spec:
        return Spec.leaf(self._block(), self._parameters, self._speaker)
