"""When each stage of a pass acts. docs/architecture.md draws it.

Everything happens once a hop, at fixed times, so where the host cuts its blocks changes nothing.
With less than the best latency the later stages close up, and use the newest analysis there is.
"""

from analysis.envelope cimport ENVELOPE_DELAY
from analysis.pitch cimport PITCH_DELAY, PITCH_SETTLING

cdef const int GRAIN_HOPS = 4  # of look-ahead that overlap-add gets before others: two male periods


cdef Schedule schedule_for(int latency_hops, bint filters, bint exact) noexcept nogil:
    """`pitch` and `envelope` depend on the latency alone, so that renderers can share them."""
    cdef Schedule delays
    cdef int hops = latency_hops - 1, settled = PITCH_DELAY + PITCH_SETTLING
    cdef int lead = filters  # of overlap-add over the filter
    if exact:
        lead = max(1, min(hops - GRAIN_HOPS, (hops + 1) // 2, 1 + ENVELOPE_DELAY + SMOOTHING))
    delays.filter, delays.grains = hops, hops - lead
    # A lopsided window that can be revised beats a centred one that can't.
    delays.pitch = PITCH_DELAY if hops > settled else 1
    delays.marks = max(0, min(delays.grains - GRAIN_HOPS - 1, settled))
    delays.envelope = max(ENVELOPE_DELAY, min(hops - SMOOTHING - 1, settled))
    return delays
