"""The bounds of a stream's delay. The core divides it among the voice passes."""

from pyvt import _checks

MAX_LATENCY_MS = 60_000  # bounds the delay lines that a Mix allocates


def checked_latency(latency_ms: float | None) -> float | None:
    if latency_ms is None:
        return None
    return _checks.number("latency_ms", latency_ms, 0, MAX_LATENCY_MS)
