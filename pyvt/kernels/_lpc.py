"""Linear prediction and line spectral pairs. Each call takes one frame, or one a row."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyvt import _checks, _native
from pyvt._checks import Doubles
from pyvt.errors import InvalidValueError

MAX_ORDER = 64


def lpc(frames: ArrayLike, order: int) -> Doubles:
    """Linear predictors of windowed frames, by the autocorrelation method.

    Parameters
    ----------
    frames : array of shape (frames, length)
        Already windowed.
    order : int
        From 1 to 64.

    Returns
    -------
    float64 array of shape (frames, order + 1)
        The coefficients of A(z), with a leading 1. The filter 1 / A(z) is always stable, and
        silence gives A(z) = 1.

    Examples
    --------
    >>> lpc([0.5 ** np.arange(50)], 1).round(6)
    array([[ 1. , -0.5]])
    """
    order = _checks.integer("order", order, 1, MAX_ORDER)
    array = _frames("frames", frames)
    rows = np.require(np.atleast_2d(array), "f4" if array.dtype == np.float32 else "f8", ["C", "A"])
    a = np.empty((len(rows), order + 1))
    if not _native.fit_lpc(rows, a):
        _checks.finite("frames", rows)
        peaks = np.abs(rows).max(axis=1, keepdims=True)  # finite, so their squares overflowed
        _native.fit_lpc(rows / np.maximum(peaks, 1), a)
    return a[0] if array.ndim == 1 else a


def lpc_to_lsp(a: ArrayLike) -> Doubles:
    """Line spectral pairs of linear predictors.

    Parameters
    ----------
    a : array of shape (frames, order + 1)
        With a leading 1, and an order from 2 to 64. An unstable filter has no line spectral
        pairs, and gets those of `stabilize_lpc(a)`.

    Returns
    -------
    float64 array of shape (frames, order)
        Radians, rising from 0 to pi.

    Examples
    --------
    >>> lpc_to_lsp([[1, 0, 0, 0]]).round(3)
    array([[0.785, 1.571, 2.356]])
    """
    a = _predictors(a, least_order=2)
    lsp = np.empty((*a.shape[:-1], a.shape[-1] - 1))
    _native.lpc_to_lsp(np.atleast_2d(a), np.atleast_2d(lsp))
    return lsp


def lsp_to_lpc(lsp: ArrayLike) -> Doubles:
    """Linear predictors of line spectral pairs: the inverse of `lpc_to_lsp`.

    Parameters
    ----------
    lsp : array of shape (frames, order)
        Radians, with an order from 2 to 64. The filter is stable if they rise from 0 to pi,
        which `stabilize_lsp` ensures.

    Returns
    -------
    float64 array of shape (frames, order + 1)

    Examples
    --------
    >>> lsp_to_lpc([[0.5, 1.0]]).round(3)
    array([[ 1.   , -1.418,  0.663]])
    """
    lsp = _coefficients("lsp", lsp, least_order=2)
    if lsp.size and max(lsp.max(), -lsp.min()) > 2 * np.pi:
        raise InvalidValueError(
            f"lsp must be in radians, from 0 to pi, but reaches {np.abs(lsp).max():g}: "
            "multiply Hz by 2 * pi / sample_rate"
        )
    a = np.empty((*lsp.shape[:-1], lsp.shape[-1] + 1))
    _native.lsp_to_lpc(np.atleast_2d(lsp), np.atleast_2d(a))
    return a


def stabilize_lpc(a: ArrayLike) -> Doubles:
    """Predictors with their roots reflected inside the unit circle.

    That keeps the shape of the magnitude response. Roots on the circle are drawn slightly inward.
    Stable filters come back unchanged.

    Parameters
    ----------
    a : array of shape (frames, order + 1)
        With a leading 1, and an order from 1 to 64.

    Examples
    --------
    >>> stabilize_lpc([[1, -2.5, 1]]).round(6)  # roots 2 and 0.5
    array([[ 1.  , -1.  ,  0.25]])
    """
    stable = _predictors(a, least_order=1).copy()
    _native.stabilize_lpc(np.atleast_2d(stable))
    return stable


def stabilize_lsp(lsp: ArrayLike, *, min_gap: float = 0.001) -> Doubles:
    """Line spectral pairs in rising order and apart. Those that already are come back unchanged.

    Parameters
    ----------
    lsp : array of shape (frames, order)
        Radians, with an order from 2 to 64.
    min_gap : float
        Radians to keep between neighbours, and from 0 and pi. It limits how sharp a resonance is.

    Examples
    --------
    >>> stabilize_lsp([[1.0, -0.2, 1.0]], min_gap=0.1)
    array([[0.1, 1. , 1.1]])
    """
    stable = _coefficients("lsp", lsp, least_order=2).copy()
    gap = _checks.number("min_gap", min_gap, 0, np.pi / (stable.shape[-1] + 1))
    _native.stabilize_lsp(np.atleast_2d(stable), gap)
    return stable


def _frames(name: str, values: ArrayLike) -> NDArray[Any]:
    array = _checks.real_array(name, values)
    if array.ndim not in (1, 2) or not array.shape[-1]:
        raise InvalidValueError(f"{name} must hold one frame a row, not have shape {array.shape}")
    return array


def _coefficients(name: str, values: ArrayLike, least_order: int, leading: int = 0) -> Doubles:
    array = _frames(name, values)
    _checks.integer(f"the order of {name}", array.shape[-1] - leading, least_order, MAX_ORDER)
    doubles: Doubles = np.require(array, np.float64, ["C", "A"])
    _checks.finite(name, np.atleast_2d(doubles))
    return doubles


def _predictors(a: ArrayLike, least_order: int) -> Doubles:
    array = _coefficients("a", a, least_order, leading=1)
    if (array[..., 0] != 1).any():
        raise InvalidValueError(
            "each row of a must start with 1: divide by its first value, or replace that value "
            "if it is a gain, as in SPTK"
        )
    return array
