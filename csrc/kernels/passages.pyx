"""The passages that two sequences share, in order: local alignment (Smith and Waterman, 1981).

A path through the table is inside a passage, where it scores the likeness of the frames that it
pairs, or outside, where it skips frames of either sequence for nothing. Windows are as in dtw.pyx.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t

from base.arena cimport arena_floats, arena_take
from base.rows cimport MOST_LANES, padded, row_times_matrix

cdef enum:  # the bits of a cell's moves, of which the highest that is set counts
    OPENED = 1  # inside, and otherwise from the diagonal
    FROM_ABOVE = 2
    FROM_LEFT = 4
    CLOSED = 8  # outside, and otherwise from above
    SKIPPED_LEFT = 16


cdef Py_ssize_t passages_find(
    Arena* arena, Frames x, Frames y, const int* firsts, const int* stops, Costs costs,
    Py_ssize_t* path, double* score,
) noexcept nogil:
    """Put the best passages' steps at the end of `path`, which has room for x.count + y.count
    pairs. Returns the step at which they start."""
    cdef Py_ssize_t i, j, cells = 0, width = padded(y.count) + 1
    for i in range(x.count):
        cells += stops[i] - firsts[i]
    cdef uint8_t* moves = <uint8_t*>arena_take(arena, cells)
    cdef float* tiles = transposed_tiles(arena, y)
    cdef float* likeness = arena_floats(arena, width)
    cdef float* inside = arena_floats(arena, width)  # the last row's scores, column j's at j + 1
    cdef float* outside = arena_floats(arena, width)
    if arena.failed:
        return 0
    for j in range(width):
        inside[j], outside[j] = -INFINITY, 0 if j <= stops[0] else -INFINITY
    for i in range(x.count):
        for j in range(firsts[i] // MOST_LANES, padded(stops[i]) // MOST_LANES):
            row_times_matrix(
                likeness + j * MOST_LANES, x.data + i * x.dims, tiles + j * MOST_LANES * x.dims,
                x.dims, MOST_LANES,
            )
        j = firsts[i]
        fill_row(likeness + j, inside + j, outside + j, moves, stops[i] - j, costs)
        if j:
            inside[j] = outside[j] = -INFINITY
        moves += stops[i] - j
    score[0] = outside[y.count]
    return trace_back(moves, firsts, stops, x.count - 1, y.count - 1, path)


cdef float* transposed_tiles(Arena* arena, Frames y) noexcept nogil:
    """Each run of MOST_LANES frames, as a matrix with a frame in each column."""
    cdef float* tiles = arena_floats(arena, padded(y.count) * y.dims)
    cdef Py_ssize_t j, d, lane
    for j in range(y.count if tiles else 0):
        lane = j % MOST_LANES
        for d in range(y.dims):
            tiles[(j - lane) * y.dims + d * MOST_LANES + lane] = y.data[j * y.dims + d]
    return tiles


cdef void fill_row(
    const float* likeness, float* inside, float* outside, uint8_t* moves, int count, Costs costs
) noexcept nogil:
    """Replace the scores of the row above, which start one column before this row's."""
    cdef float corner = inside[0], opened = outside[0] - costs.opening
    cdef float left = -INFINITY, skipped = -INFINITY, gain, straight, best
    cdef int j, move
    for j in range(count):
        gain = likeness[j] - costs.chance
        straight = <float>0.5 * gain - costs.linger  # it uses up one frame, not two
        move = OPENED * (opened > corner)
        best = max(opened, corner) + gain
        corner, opened = inside[j + 1], outside[j + 1] - costs.opening
        move |= FROM_ABOVE * (corner + straight > best)
        best = max(corner + straight, best)
        move |= FROM_LEFT * (left + straight > best)
        inside[j + 1] = left = max(left + straight, best)
        move |= CLOSED * (left > outside[j + 1])
        best = max(left, outside[j + 1])
        moves[j] = move | SKIPPED_LEFT * (skipped > best)
        outside[j + 1] = skipped = max(skipped, best)


cdef Py_ssize_t trace_back(
    const uint8_t* moves, const int* firsts, const int* stops, Py_ssize_t i, Py_ssize_t j,
    Py_ssize_t* path,
) noexcept nogil:
    """Walk back from cell (i, j), whose row's moves end at `moves`."""
    cdef Py_ssize_t step = i + j + 2
    cdef bint inside = False, up, left
    cdef int move
    while i >= 0 and firsts[i] <= j < stops[i]:
        move = moves[j - stops[i]]
        left = move & SKIPPED_LEFT != 0
        up = not left
        if inside or move & CLOSED and not left:
            step -= 1
            path[2 * step], path[2 * step + 1] = i, j
            up = not move & FROM_LEFT
            left = not up or not move & FROM_ABOVE
            inside = not (up and left and move & OPENED)
        j -= left
        if up:
            moves -= stops[i] - firsts[i]
            i -= 1
    return step
