"""A table of entries that is searched by dot product, and gives a blend of the nearest few.

An entry's share is its weight times its lead over the first one that is left out. So the blend
changes smoothly with the query, and is as narrow as the entries are dense.
"""

from libc.math cimport INFINITY
from libc.string cimport memset

from base.reader cimport read_int, read_rows
from base.rows cimport padded, row_add
from kernels.layer cimport layer_apply, layer_read

cdef extern from "simd/layer.h" nogil:
    int first_above "CHOSEN(first_above)"(const float*, float, int, int)


cdef void table_read(Table* self, Reader* reader, int key_width, int width) noexcept nogil:
    cdef int entries = read_int(reader, 1, MOST_ENTRIES)
    self.neighbours, self.width = read_int(reader, 1, MOST_NEIGHBOURS), width
    layer_read(&self.keys, reader, key_width, entries)
    self.weights, self.values = read_rows(reader, 1, entries), read_rows(reader, entries, width)


cdef void rank(
    const Table* self, const float* query, float* scores, int count, int* entries, float* best
) noexcept nogil:
    """The `count` nearest entries and their scores, the nearest first."""
    cdef int place, entry
    layer_apply(&self.keys, scores, query)
    for place in range(count):
        entries[place], best[place] = 0, -INFINITY
    entry = first_above(scores, -INFINITY, 0, self.keys.outputs)
    while entry < self.keys.outputs:
        place = count - 1
        while place and best[place - 1] < scores[entry]:
            entries[place], best[place] = entries[place - 1], best[place - 1]
            place -= 1
        entries[place], best[place] = entry, scores[entry]
        entry = first_above(scores, best[count - 1], entry + 1, self.keys.outputs)


cdef int table_best(const Table* self, const float* query, float* scores) noexcept nogil:
    """`scores` is scratch, with room for every entry."""
    cdef int entry
    cdef float score
    rank(self, query, scores, 1, &entry, &score)
    return entry


cdef float table_blend(
    const Table* self, const float* query, float* out, float* scores
) noexcept nogil:
    """Write the blended values, and return the blended score."""
    cdef int[MOST_NEIGHBOURS + 1] entries
    cdef float[MOST_NEIGHBOURS + 1] best, shares
    cdef float total = 1e-20, score = 0
    cdef int i, count = self.neighbours
    rank(self, query, scores, count + 1, entries, best)
    for i in range(count):
        shares[i] = self.weights[entries[i]] * (max(best[i], -1) - max(best[count], -1) + 1e-6)
        total += shares[i]
    memset(out, 0, self.width * sizeof(float))
    for i in range(count):
        row_add(out, self.values + entries[i] * padded(self.width), shares[i] / total, self.width)
        score += max(best[i], -1) * shares[i] / total
    return score
