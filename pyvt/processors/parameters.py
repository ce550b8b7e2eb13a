"""Validated attributes, declared once in a class's body."""

import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Generic, Self, TypeVar, cast, overload

from pyvt import _checks
from pyvt._native import Parameters
from pyvt.errors import InvalidValueError
from pyvt.processors.curve import Curve

T = TypeVar("T")


class Attribute(Generic[T]):
    name: str
    optional = False

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: "Configurable", owner: type) -> T: ...
    def __get__(self, instance: "Configurable | None", owner: type) -> Self | T:
        return self if instance is None else self.read(instance)

    def read(self, instance: "Configurable") -> T:
        raise NotImplementedError


class Parameter(Attribute[Any]):
    """A number from `low` to `high` that open streams follow, or a `Curve` for new ones.

    A class's parameters lie in its native `Parameters` in the order of their declaration. NaN
    stands there for a curve.

    Examples
    --------
    >>> class Tremolo(pyvt.Processor):
    ...     rate_hz = pyvt.Parameter(0.1, 20)
    """

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = low, high

    def read(self, instance: "Configurable") -> Any:
        number = float(instance._parameters.array[instance._slots[self.name]])
        return instance._last_curves[self.name] if math.isnan(number) else self.decode(number)

    def __set__(self, instance: "Configurable", value: Any) -> None:
        if isinstance(value, bool):
            raise InvalidValueError(f"{self.name} must be a number, not {value}")
        if isinstance(value, Curve):
            self.check_curve(value)
            instance._last_curves = {**instance._last_curves, self.name: value}
        number = math.nan if isinstance(value, Curve) else self.encode(value)
        instance._parameters.array[instance._slots[self.name]] = number

    def encode(self, value: Any) -> float:
        """The number that stands for a user's value."""
        is_many = isinstance(value, list | tuple) or getattr(value, "shape", None)
        if is_many or hasattr(value, "times"):  # the latter is a result of pyvt.analysis
            raise InvalidValueError(
                f"{self.name} must be a number, not {_checks.shown(value)}: "
                "for values over time, give pyvt.Curve(times, values)"
            )
        return _checks.number(self.name, value, self.low, self.high)

    def decode(self, number: float) -> Any:
        return number

    def check_curve(self, curve: Curve) -> None:
        for value in curve.values.min(), curve.values.max():
            _checks.number(f"each value of {self.name}'s Curve", float(value), self.low, self.high)


class Setting(Attribute[T]):
    """Any other value, which reaches new streams only.

    `check(name, value)` raises or returns what to keep. Copies share it, so it must not change.
    One that is `optional` is left out of the `repr` and of presets while it is None.
    """

    def __init__(self, check: Callable[[str, Any], T], optional: bool = False) -> None:
        self.check, self.optional = check, optional

    def read(self, instance: "Configurable") -> T:
        try:
            value: T = vars(instance)[self.name]
        except KeyError:
            if self.optional:
                return cast(T, None)
            raise AttributeError(self.name) from None
        return value

    def __set__(self, instance: "Configurable", value: object) -> None:
        vars(instance)[self.name] = self.check(self.name, value)


class Configurable:
    """Derives `repr`, copying and pickling from the attributes that a class declares.

    Each attribute is also a keyword of `__init__`, which is how a preset is loaded.
    """

    _attributes: ClassVar[dict[str, Attribute[Any]]] = {}
    _slots: ClassVar[dict[str, int]] = {}
    _parameters: Parameters
    _last_curves: Mapping[str, Curve] = {}  # by parameter; a number may have been set since

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        members = {name: m for base in reversed(cls.__mro__) for name, m in vars(base).items()}
        cls._attributes = {name: m for name, m in members.items() if isinstance(m, Attribute)}
        numeric = [name for name, m in members.items() if isinstance(m, Parameter)]
        cls._slots = {name: slot for slot, name in enumerate(numeric)}

    def __new__(cls, *args: Any, **options: Any) -> Self:
        self = super().__new__(cls)
        vars(self)["_parameters"] = Parameters([getattr(cls, name).low for name in cls._slots])
        return self

    def __setattr__(self, name: str, value: object) -> None:
        """A misspelt parameter would do nothing, so only users' classes take new attributes."""
        built_in = type(self).__module__.startswith("pyvt.")
        if built_in and self._attributes and name[0] != "_" and not hasattr(type(self), name):
            known = " and ".join(self._attributes)
            raise AttributeError(f"{type(self).__name__} has {known}, not {name!r}")
        super().__setattr__(name, value)

    def _values(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in self._attributes}
        return {
            n: v for n, v in values.items() if v is not None or not self._attributes[n].optional
        }

    def _curves(self) -> dict[int, Curve]:
        """Those that its parameters hold, by slot."""
        values = {self._slots[name]: getattr(self, name) for name in self._last_curves}
        return {slot: value for slot, value in values.items() if isinstance(value, Curve)}

    def __getstate__(self) -> object:
        """The usual state, but with parameters of its own even for a shallow copy."""
        own = {**vars(self), "_parameters": Parameters(self._parameters.array)}
        usual = super().__getstate__()
        return (own, usual[1]) if isinstance(usual, tuple) else own  # a pair if it has __slots__

    def __repr__(self) -> str:
        arguments = [
            f"{name}={value!r}".removesuffix(".0") for name, value in self._values().items()
        ]
        return f"{type(self).__name__}({', '.join(arguments)})"
