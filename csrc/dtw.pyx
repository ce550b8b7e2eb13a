"""Dynamic time warping inside a window: row i of the table spans firsts[i] to stops[i] - 1.

A window's edges never move left, each row touches the one before, and it holds both corners.
Only the move into each cell is kept, in two bits.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t

from pyvt._native.arena cimport Arena

import numpy as np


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


def align(
    const float[:, ::1] x, const float[:, ::1] y, const int[::1] firsts, const int[::1] stops
):
    """The cheapest path and its cost."""
    cdef Py_ssize_t rows = x.shape[0], columns = y.shape[0], dims = x.shape[1]
    cdef Py_ssize_t height = strip_rows(), strips = (rows + height - 1) // height, strip, i, start
    cdef Arena arena = Arena()
    cdef Py_ssize_t* starts = <Py_ssize_t*>arena.take((strips + 1) * sizeof(Py_ssize_t))
    for strip in range(strips):
        i = strip * height
        starts[strip + 1] = starts[strip] + height // 4 * (
            stops[min(i + height, rows) - 1] - firsts[i] + MARGIN
        )
    cdef uint8_t* moves = <uint8_t*>arena.take(starts[strips])
    cdef float* lanes = arena.floats(dims * height)
    cdef float* edge = arena.floats(columns + 2 * MARGIN) + MARGIN
    steps = np.empty((rows + columns - 1, 2), dtype=np.intp)
    cdef Py_ssize_t[:, ::1] path = steps
    cdef float offset = 0
    cdef double cost = 0

    with nogil:
        for i in range(columns + MARGIN):
            edge[i] = INFINITY  # edge[-1] stays 0: the path enters from there
        for strip in range(strips):
            i = strip * height
            offset = fill_strip(
                &x[i, 0], min(height, rows - i), &y[0, 0], dims, &firsts[i], &stops[i],
                edge, offset, moves + starts[strip], lanes,
            )
        start = trace_back(moves, starts, &firsts[0], rows - 1, columns - 1, path)
        for i in range(start, path.shape[0]):
            cost += distance(&x[path[i, 0], 0], &y[path[i, 1], 0], dims)
    return steps[start:], cost


cdef Py_ssize_t trace_back(
    const uint8_t* moves, const Py_ssize_t* starts, const int* firsts, int i, int j,
    Py_ssize_t[:, ::1] path,
) noexcept nogil:
    """Fill the end of `path` from cell (i, j) backward, and return where it starts."""
    cdef int height = strip_rows(), strip = i // height, lane = i % height
    cdef bint straight, left
    cdef const uint8_t* bits
    cdef Py_ssize_t step
    for step in range(path.shape[0] - 1, -1, -1):
        path[step, 0], path[step, 1] = i, j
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


def coarsen(const float[:, ::1] x, Py_ssize_t factor):
    """The mean of each run of `factor` frames. The last frame fills up the last run."""
    cdef Py_ssize_t rows = (x.shape[0] + factor - 1) // factor, dims = x.shape[1], i, k, d
    means = np.zeros((rows, dims), dtype=np.float32)
    cdef float[:, ::1] out = means
    cdef float share = 1.0 / factor
    cdef const float* frame
    with nogil:
        for i in range(rows):
            for k in range(i * factor, (i + 1) * factor):
                frame = &x[min(k, x.shape[0] - 1), 0]
                for d in range(dims):
                    out[i, d] += share * frame[d]
    return means


def surround(const Py_ssize_t[:, ::1] path, int factor, int radius, int rows, int columns):
    """The window within `radius` rows or columns of a path through coarsened frames."""
    window = np.empty((2, rows), dtype=np.intc)
    cdef int[:, ::1] edges = window
    cdef Py_ssize_t last = path.shape[0] - 1, low = 0, high = 0, i
    with nogil:
        for i in range(rows):
            while (path[low, 0] + 1) * factor <= i - radius:
                low += 1
            while high < last and path[high + 1, 0] * factor <= i + radius:
                high += 1
            edges[0, i] = max(path[low, 1] * factor - radius, 0)
            edges[1, i] = min((path[high, 1] + 1) * factor + radius, columns)
    return window[0], window[1]
