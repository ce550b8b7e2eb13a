"""Dynamic time warping."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyvt import _checks, _native
from pyvt._checks import Floats
from pyvt.errors import InvalidValueError
from pyvt.kernels._features import features

Window = tuple[NDArray[np.intc], NDArray[np.intc]]  # each row's first column, and its last + 1

MAX_FRAMES = 2**24  # a day of speech at 5 ms a frame
MAX_CELLS = 2**32  # 1 GB at two bits a cell
COARSENING = 4  # frames averaged into one at each scale
COARSEST_CELLS = 64  # for each input frame: a table this small is searched whole
MIN_RADIUS, MAX_RADIUS = 8, 128  # frames searched around a coarse path
RADIUS_SHARE = 1 / 128  # of both lengths: longer takes hold longer pauses, which blur when coarse


class Alignment(NamedTuple):
    """`path` holds `(steps, 2)` indices into x and y, and `cost` the sum of distances along it."""

    path: NDArray[np.intp]
    cost: float


def dtw(
    x: ArrayLike, y: ArrayLike, *, band: float | None = None, multiscale: bool = False
) -> Alignment:
    """Align two sequences by dynamic time warping.

    The path runs from the first frames to the last, by steps of (1, 1), (1, 0) and (0, 1), and has
    the least sum of Euclidean distances.

    Parameters
    ----------
    x, y : array_like
        `(frames, dimensions)` each, or `(frames,)`.
    band : float, optional
        Keep within this many of y's frames of the straight line between the path's ends.
    multiscale : bool
        Search only near the path of coarser copies. Time and memory are then linear in the
        lengths, and the cost may be slightly above the least.

    Examples
    --------
    >>> dtw([0, 1, 2], [0, 1, 1, 2]).path.tolist()
    [[0, 0], [1, 1], [1, 2], [2, 3]]
    """
    x, y = features("x", x), features("y", y)
    rows, columns = len(x), len(y)
    if x.shape[1] != y.shape[1]:
        raise InvalidValueError(
            f"x and y must be (frames, dimensions) with equal dimensions, not {x.shape} and "
            f"{y.shape}: transpose them if frames come last"
        )
    if not (0 < rows <= MAX_FRAMES and 0 < columns <= MAX_FRAMES):
        raise InvalidValueError(f"x and y need 1 to {MAX_FRAMES} frames, not {rows} and {columns}")
    if multiscale:
        if band is not None:
            raise InvalidValueError("band and multiscale each choose where to search: pass one")
        radius = min(max(int(RADIUS_SHARE * (rows + columns)), MIN_RADIUS), MAX_RADIUS)
        return _coarse_to_fine(x, y, radius, COARSEST_CELLS * (rows + columns))
    if band is None:
        return _align(x, y, _whole(rows, columns), "pass multiscale=True or a narrow band, or ")
    window = _band(rows, columns, _checks.number("band", band, 0, np.inf))
    return _align(x, y, window, "narrow the band, pass multiscale=True in its place, or ")


def _align(x: Floats, y: Floats, window: Window, remedies: str = "") -> Alignment:
    firsts, stops = window
    if len(x) * len(y) > MAX_CELLS and (cells := (stops - firsts).sum(dtype=np.int64)) > MAX_CELLS:
        raise InvalidValueError(
            f"aligning {len(x)} with {len(y)} frames takes {cells:,} cells, and the limit is "
            f"{MAX_CELLS:,}: {remedies}align shorter pieces"
        )
    return Alignment(*_native.align(x, y, firsts, stops))


def _coarse_to_fine(x: Floats, y: Floats, radius: int, most_cells: int) -> Alignment:
    if len(x) * len(y) <= most_cells:
        return _align(x, y, _whole(len(x), len(y)))
    coarse = _native.coarsen(x, COARSENING), _native.coarsen(y, COARSENING)
    path = _coarse_to_fine(*coarse, radius, most_cells).path
    return _align(x, y, _native.surround(path, COARSENING, radius, len(x), len(y)))


def _whole(rows: int, columns: int) -> Window:
    return np.zeros(rows, np.intc), np.full(rows, columns, np.intc)


def _band(rows: int, columns: int, band: float) -> Window:
    if rows == 1:
        return _whole(rows, columns)
    line = np.arange(rows) * (columns - 1) / (rows - 1)
    firsts = np.ceil(line - band).clip(0).astype(np.intc)
    stops = np.floor(line + band + 1).clip(0, columns).astype(np.intc)
    if (firsts >= stops).any() or (firsts[1:] > stops[:-1]).any():
        raise InvalidValueError(
            f"no path between {rows} and {columns} frames fits in band={band:g}: "
            f"widen it to {int(line[1] / 2) + 1}"
        )
    return firsts, stops
