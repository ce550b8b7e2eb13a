"""Dynamic time warping inside a window: row i of the table spans firsts[i] to stops[i] - 1.

A window's edges never move left, each row touches the one before, and it holds both corners.
Only the move into each cell is kept, in two bits.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t

from base.arena cimport arena_floats, arena_take


cdef extern from "simd/dtw.h" nogil:
    enum: COLUMNS, MOST_LANES
    int strip_rows "CHOSEN(strip_rows)"()
    float distance "CHOSEN(distance)"(const float* a, const float* b, Py_ssize_t dims)
    float fill_strip "CHOSEN(fill_strip)"(
        const float* x, int rows, const float* y, Py_ssize_t dims, const int* firsts,
        const int* stops, float* edge, float offset, uint8_t* moves, float* lanes,
    )

cdef enum:
    MARGIN = MOST_LANES + COLUMNS  # columns by which a strip's steps can overrun its window


cdef Py_ssize_t dtw_align(
    Arena* arena, Frames x, Frames y, const int* firsts, const int* stops, Py_ssize_t* path,
    double* cost,
) noexcept nogil:
    """Put the cheapest path at the end of `path`, which has room for x.count + y.count - 1 pairs.
    Returns the step at which it starts."""
    cdef Py_ssize_t rows = x.count, columns = y.count, dims = x.dims
    cdef Py_ssize_t height = strip_rows(), strips = (rows + height - 1) // height, strip, i, start
    cdef Py_ssize_t* starts = <Py_ssize_t*>arena_take(arena, (strips + 1) * sizeof(Py_ssize_t))
    if not starts:
        return 0
    for strip in range(strips):
        i = strip * height
        starts[strip + 1] = starts[strip] + height // 4 * (
            stops[min(i + height, rows) - 1] - firsts[i] + MARGIN
        )
    cdef uint8_t* moves = <uint8_t*>arena_take(arena, starts[strips])
    cdef float* lanes = arena_floats(arena, dims * height)
    cdef float* edge = arena_floats(arena, columns + 2 * MARGIN)
    cdef float offset = 0
    if not edge:
        return 0
    edge += MARGIN
    for i in range(columns + MARGIN):
        edge[i] = INFINITY  # edge[-1] stays 0: the path enters from there
    for strip in range(strips):
        i = strip * height
        offset = fill_strip(
            x.data + i * dims, min(height, rows - i), y.data, dims, firsts + i, stops + i, edge,
            offset, moves + starts[strip], lanes,
        )
    start = trace_back(moves, starts, firsts, rows - 1, columns - 1, path)
    cost[0] = 0
    for i in range(start, rows + columns - 1):
        cost[0] += distance(x.data + path[2 * i] * dims, y.data + path[2 * i + 1] * dims, dims)
    return start


cdef Py_ssize_t trace_back(
    const uint8_t* moves, const Py_ssize_t* starts, const int* firsts, int i, int j,
    Py_ssize_t* path,
) noexcept nogil:
    """Fill the end of `path` from cell (i, j) backward, and return where it starts."""
    cdef int height = strip_rows(), strip = i // height, lane = i % height
    cdef bint straight, left
    cdef const uint8_t* bits
    cdef Py_ssize_t step
    for step in range(<Py_ssize_t>i + j, -1, -1):
        path[2 * step], path[2 * step + 1] = i, j
        if i == 0 and j == 0:
            return step
        bits = moves + starts[strip] + <Py_ssize_t>(j + lane - firsts[i - lane]) * (height >> 2)
        straight, left = bit(bits, lane), bit(bits, height + lane)
        j -= left or not straight
        if not (straight and left):
            i -= 1
            lane -= 1
            if lane < 0:
                strip, lane = strip - 1, height - 1
    return 0


cdef inline bint bit(const uint8_t* bits, int index) noexcept nogil:
    return bits[index >> 3] >> (index & 7) & 1


cdef void dtw_coarsen(Frames x, Py_ssize_t factor, float* means) noexcept nogil:
    """Add the mean of each run of `factor` frames. The last frame fills up the last run."""
    cdef Py_ssize_t i, k, d
    cdef float share = 1.0 / factor
    cdef const float* frame
    for i in range((x.count + factor - 1) // factor):
        for k in range(i * factor, (i + 1) * factor):
            frame = x.data + min(k, x.count - 1) * x.dims
            for d in range(x.dims):
                means[i * x.dims + d] += share * frame[d]


cdef void dtw_surround(
    const Py_ssize_t* path, Py_ssize_t steps, int factor, int radius, int rows, int columns,
    int* firsts, int* stops,
) noexcept nogil:
    """The window within `radius` rows or columns of a path through coarsened frames."""
    cdef Py_ssize_t low = 0, high = 0, i
    for i in range(rows):
        while (path[2 * low] + 1) * factor <= i - radius:
            low += 1
        while high < steps - 1 and path[2 * high + 2] * factor <= i + radius:
            high += 1
        firsts[i] = max(path[2 * low + 1] * factor - radius, 0)
        stops[i] = min((path[2 * high + 1] + 1) * factor + radius, columns)
