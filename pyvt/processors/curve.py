"""A parameter's value over time."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyvt import _checks
from pyvt._checks import Doubles
from pyvt._native import MAX_CURVE_SECONDS
from pyvt.errors import InvalidValueError

SHOWN_POINTS = 6  # a `repr` only counts any more, since errors quote it


class Curve:
    """Takes the place of any numeric parameter: straight between its points, and held beyond them.

    Parameters
    ----------
    times : array
        Increasing, in seconds of the processor's input. A stream counts from its last reset.
    values : array
        One for each time.

    Examples
    --------
    >>> rising = pyvt.PitchShift(pyvt.Curve([0, 2], [0, 7]))
    >>> float(rising.semitones(1))
    3.5
    """

    def __init__(self, times: ArrayLike, values: ArrayLike) -> None:
        self._times, self._values = _row("times", times), _row("values", values)
        if len(self._times) != len(self._values):
            raise InvalidValueError(
                f"a Curve has one value for each time, not {len(self._values)} for "
                f"{len(self._times)}"
            )
        if (early := self._times[1:] <= self._times[:-1]).any():
            before, after = self._times[early.argmax() :][:2]
            raise InvalidValueError(
                f"a Curve's times must increase, and {after:g} follows {before:g}: "
                "for a jump, put two points a millisecond apart"
            )
        if max(-self._times[0], self._times[-1]) > MAX_CURVE_SECONDS:
            raise InvalidValueError(f"a Curve's times are seconds, within ±{MAX_CURVE_SECONDS:g}")

    @property
    def times(self) -> Doubles:
        return self._times

    @property
    def values(self) -> Doubles:
        return self._values

    def __call__(self, times: ArrayLike) -> Doubles:
        """Its values at `times`."""
        values: Doubles = np.interp(_checks.real_array("times", times), self._times, self._values)
        return values

    def __reduce__(self) -> tuple[Any, ...]:
        return Curve, (self._times, self._values)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Curve)
            and np.array_equal(self._times, other._times)
            and np.array_equal(self._values, other._values)
        )

    def __hash__(self) -> int:
        return hash((len(self._times), self._times[-1], self._values[-1]))

    def __repr__(self) -> str:
        if (count := len(self._times)) > SHOWN_POINTS:
            return f"<Curve of {count} points, from {self._times[0]:g} to {self._times[-1]:g} s>"
        return f"Curve({self._times.tolist()}, {self._values.tolist()})"


def as_curve(value: float | Curve) -> Curve:
    return value if isinstance(value, Curve) else Curve([0], [value])


def _row(name: str, values: ArrayLike) -> Doubles:
    """A read-only copy, since streams read it."""
    row = np.array(_checks.real_array(f"a Curve's {name}", values), np.float64)
    if row.ndim != 1 or not len(row):
        raise InvalidValueError(
            f"a Curve's {name} must be a list of one or more numbers, not of shape {row.shape}"
        )
    if not (good := np.isfinite(row)).all():
        raise InvalidValueError(
            f"a Curve's {name} hold NaN or infinity, first at index {good.argmin()}: "
            "leave those points out, or for SetPitch make their values 0"
        )
    row.flags.writeable = False
    return row
