"""Pitch-synchronous overlap-add with fractional marks (Moulines and Charpentier, 1990)."""

from libc.math cimport M_PI, ceil, cos, floor, pow

from base.windows cimport sinc

cdef extern from "simd/psola.h" nogil:
    void add_windowed "CHOSEN(add_windowed)"(
        float*, const float*, const float*, float, float, float, float, int
    )

cdef enum:
    PHASES = 128  # fractional delays in the table

cdef float[PHASES][2 * SINC_REACH] SINC


cdef void fill_sinc() noexcept nogil:
    cdef double taps[2 * SINC_REACH]
    cdef double offset, total
    cdef int phase, i
    for phase in range(PHASES):
        total = 0
        for i in range(2 * SINC_REACH):
            offset = i + 1 - SINC_REACH - phase / <double>PHASES
            taps[i] = sinc(offset) * pow(cos(M_PI / 2 * offset / (SINC_REACH + 0.4)), 1.5)
            total += taps[i]
        for i in range(2 * SINC_REACH):
            SINC[phase][i] = taps[i] / total


cdef void add_half_grain(
    Span out, Span source, double time, double length, double shift, float gain, float bias
) noexcept nogil:
    """Add `gain * source(t + shift) + bias` under a window that is 1 at `time` and 0 at
    `time + length`, as far as both spans reach. A negative length makes the rising half."""
    cdef double whole = floor(shift + 0.5 / PHASES)
    cdef int phase = min(<int>((shift - whole) * PHASES + 0.5), PHASES - 1)
    cdef int64_t offset = <int64_t>whole, reach = SINC_REACH if phase else 0
    cdef int64_t start = <int64_t>ceil(min(time, time + length))
    cdef int64_t end = <int64_t>ceil(max(time, time + length))
    start = max(start, out.start, source.start + reach - offset)
    end = min(end, out.end, source.end - reach - offset)
    if start < end:
        add_windowed(
            out.data + (start - out.start), source.data + (start + offset - source.start),
            &SINC[phase][0] if phase else NULL, gain, bias,
            0.5 * (start - time) / length, 0.5 / length if end - start > 1 else 0, end - start,
        )


cdef void overlap_add(
    Span out, Span source, const double* marks, Py_ssize_t mark_count, const double* new_marks,
    Py_ssize_t new_count,
) noexcept nogil:
    """Lay the nearest mark's grain at each new mark. Marks, two or more, are all in order."""
    cdef Py_ssize_t i, near = 0, last = mark_count - 1
    cdef double time, rise, fall
    for i in range(new_count):
        time = new_marks[i]
        while near < last and marks[near + 1] - time < time - marks[near]:
            near += 1
        rise = marks[max(near, 1)] - marks[max(near, 1) - 1]
        fall = marks[min(near + 1, last)] - marks[min(near + 1, last) - 1]
        add_half_grain(out, source, time, -rise, marks[near] - time, 1, 0)
        add_half_grain(out, source, time, fall, marks[near] - time, 1, 0)
