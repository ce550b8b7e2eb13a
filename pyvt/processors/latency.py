"""Divides a stream's delay among its voice passes."""

import math
from bisect import bisect_right
from collections.abc import Callable

from pyvt import _checks
from pyvt.errors import InvalidValueError

LIVE_LATENCY_MS = 40  # a stream's default: about the most that talkers put up with in headphones
MAX_LATENCY_MS = 60_000  # bounds the delay lines that a Mix allocates
UNLIMITED = 2**31  # frames: a share that lets each pass take what sounds best


def checked_latency(latency_ms: float | None) -> float | None:
    if latency_ms is None:
        return None
    return _checks.number("latency_ms", latency_ms, 0, MAX_LATENCY_MS)


def whole_frames(milliseconds: float, sample_rate: int) -> int:
    """Rounded down, except that a time computed from frames gives those frames back."""
    return math.floor(milliseconds * sample_rate / 1000 + 1e-6)


def pass_share(total: Callable[[int], int], sample_rate: int, latency_ms: float | None) -> int:
    """The most frames that each voice pass may take, if the whole then takes `total(share)`."""
    least = total(0)
    if latency_ms is None:
        budget = max(least, whole_frames(LIVE_LATENCY_MS, sample_rate))
    elif (budget := whole_frames(latency_ms, sample_rate)) < least:
        least_ms = math.ceil(least * 100_000 / sample_rate) / 100
        raise InvalidValueError(
            f"latency_ms={latency_ms:g} can't be met at {sample_rate} Hz: "
            f"the least is latency_ms={least_ms:g}"
        )
    return bisect_right(range(budget + 1), budget, key=total) - 1
