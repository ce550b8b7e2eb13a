"""Dynamic frequency warping."""

import numpy as np
from numpy.typing import ArrayLike

from pyvt import _checks
from pyvt._checks import Floats
from pyvt._native import warp_spectra
from pyvt.errors import InvalidValueError

MAX_BINS = 2**20  # a float32 still places an eighth of a bin there


def dfw(
    log_spectra: ArrayLike,
    from_hz: ArrayLike,
    to_hz: ArrayLike,
    sample_rate: int,
    *,
    grid_hz: ArrayLike | None = None,
) -> Floats:
    """Move what lies at `from_hz` to `to_hz`, stretching each spectrum evenly between the knots.

    Parameters
    ----------
    log_spectra : array_like
        `(frames, bins)` or `(bins,)`.
    from_hz, to_hz : array_like
        `(frames, knots)`, or `(knots,)` for all frames. Each row increases, strictly between 0 and
        half the sample rate. Those two frequencies stay put.
    sample_rate : int
    grid_hz : array_like, optional
        The bins' increasing frequencies. By default they run evenly from 0 to half the sample rate.

    Returns
    -------
    numpy.ndarray
        float32, shaped like `log_spectra`.

    Examples
    --------
    >>> dfw([0, 6, 0, 0, 0], [1000], [2000], 8000).tolist()
    [0.0, 3.0, 6.0, 0.0, 0.0]
    """
    top_hz = _checks.sample_rate(sample_rate) / 2
    spectra = _floats("log_spectra", log_spectra)
    if spectra.ndim not in (1, 2) or not 2 <= spectra.shape[-1] <= MAX_BINS:
        raise InvalidValueError(
            f"log_spectra must be (frames, bins) with 2 to {MAX_BINS} bins, not {spectra.shape}"
        )
    rows = np.atleast_2d(spectra)
    sources = _knots("from_hz", from_hz, len(rows), top_hz)
    targets = _knots("to_hz", to_hz, len(rows), top_hz)
    if sources.shape != targets.shape:
        raise InvalidValueError(
            f"from_hz has {sources.shape[1]} knots and to_hz {targets.shape[1]}: give both as many"
        )
    grid = None if grid_hz is None else _grid(grid_hz, rows.shape[1])
    warped, finite = warp_spectra(rows, sources, targets, top_hz, grid)
    if not finite:
        _checks.finite("log_spectra", rows)
    return warped.reshape(spectra.shape)


def _floats(name: str, values: ArrayLike) -> Floats:
    with np.errstate(over="ignore"):
        return np.require(_checks.real_array(name, values), np.float32, ("C", "A"))


def _knots(name: str, values: ArrayLike, frames: int, top_hz: float) -> Floats:
    knots = np.atleast_2d(_floats(name, values))
    if knots.ndim != 2 or len(knots) not in (1, frames):
        raise InvalidValueError(f"{name} must be ({frames}, knots) or (knots,), not {knots.shape}")
    edges = np.empty((knots.shape[1] + 2, len(knots)), np.float32)
    edges[0], edges[1:-1], edges[-1] = 0, knots.T, top_hz
    rising = (edges[1:] > edges[:-1]).all(axis=0)
    if not rising.all():
        frame = rising.argmin()
        raise InvalidValueError(
            f"{name} must increase strictly between 0 and {top_hz:g} Hz, leaving those ends out, "
            f"but frame {frame} has {knots[frame].tolist()}"
        )
    return knots if len(knots) == frames else knots.repeat(frames, axis=0)


def _grid(values: ArrayLike, bins: int) -> Floats:
    grid = _floats("grid_hz", values)
    if grid.shape != (bins,) or not (
        grid[0] >= 0 and (grid[1:] > grid[:-1]).all() and grid[-1] < np.inf
    ):
        raise InvalidValueError(f"grid_hz must be {bins} increasing frequencies, one for each bin")
    return grid
