"""Pitch-synchronous overlap-add."""

import numpy as np
from numpy.typing import ArrayLike

from pyvt import _checks, _native
from pyvt._checks import Doubles, Floats
from pyvt.errors import InvalidValueError

FARTHEST = 2.0**30  # samples from the start: beyond it, a window's length would overflow
MAX_WORK = 2.0**34  # windowed samples: a few seconds


def psola(audio: ArrayLike, marks: ArrayLike, new_marks: ArrayLike) -> Floats:
    """Lay the nearest mark's two-period Hann grain at each new mark.

    Parameters
    ----------
    audio : array_like
        `(frames,)` or `(frames, channels)`. The result has the same shape.
    marks : array_like
        Two or more increasing positions in samples, which may be fractional. A grain reaches from
        the mark before to the mark after.
    new_marks : array_like
        Positions in any order. If they equal `marks`, the audio between them comes back.

    Examples
    --------
    >>> psola([0.0, 1, 0, 2, 0, 3, 0], [1, 3, 5], [1, 5]).round(3).tolist()
    [0.0, 1.0, 0.0, 0.0, 0.0, 3.0, 0.0]
    """
    frames = _checks.audio_frames(audio)
    _checks.finite("audio", frames)
    marks, new_marks = _positions("marks", marks), np.sort(_positions("new_marks", new_marks))
    periods = np.diff(marks)
    if not len(periods) or periods.min() <= 0:
        raise InvalidValueError("marks must be two or more positions, each after the one before")
    if len(new_marks) * min(periods.max(), len(frames)) > MAX_WORK:
        spans = np.convolve(periods, [1, 1]).clip(max=len(frames))
        if spans[np.searchsorted(marks[:-1] + periods / 2, new_marks)].sum() > MAX_WORK:
            raise InvalidValueError(
                f"the grains add up to over {MAX_WORK:.0f} samples: use fewer new_marks"
            )
    rows = np.zeros((frames.shape[1], len(frames) + 2 * _native.PSOLA_MARGIN), np.float32)
    rows[:, _native.PSOLA_MARGIN : -_native.PSOLA_MARGIN] = frames.T
    result = _native.psola(rows, marks, new_marks)
    return result[0] if np.ndim(audio) == 1 else np.ascontiguousarray(result.T)


def _positions(name: str, values: ArrayLike) -> Doubles:
    array = _checks.real_array(name, values).astype(np.float64)
    if array.ndim != 1 or not np.abs(array).max(initial=0) <= FARTHEST:
        raise InvalidValueError(f"{name} must be a row of finite positions within +-{FARTHEST:.0f}")
    return array
