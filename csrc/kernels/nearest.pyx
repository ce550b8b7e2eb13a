"""A table of entries that is searched by dot product, and gives a blend of the nearest few.

An entry's share is its lead over the first one that is left out. So the blend changes smoothly with
the query, and is as narrow as the entries are dense.
"""

from libc.string cimport memcpy, memset

from base.reader cimport read_bytes, read_int, read_room, read_rows
from kernels.layer cimport layer_apply, layer_read

cdef extern from "simd/layer.h" nogil:
    int first_above "CHOSEN(first_above)"(const float*, float, int, int)

cdef const float LEAST_SCORE = -2  # of an entry that may be chosen


cdef void table_read(Table* self, Reader* reader, int key_width, int width) noexcept nogil:
    cdef int entries = read_int(reader, 1, MOST_ENTRIES)
    self.neighbours, self.width = read_int(reader, 1, MOST_NEIGHBOURS), width
    layer_read(&self.keys, reader, key_width, entries)
    self.units = read_rows(reader, 1, width)
    cdef const unsigned char* values = read_bytes(reader, entries * width)
    self.values = <int8_t*>read_room(reader, entries * width)
    if self.values:
        memcpy(self.values, values, entries * width)


cdef void rank(const Table* self, const float* scores, int* entries, float* best) noexcept nogil:
    """The neighbours and the next entry, with their scores, the nearest first."""
    cdef int place, last = self.neighbours
    cdef int entry = first_above(scores, LEAST_SCORE, 0, self.keys.outputs)
    for place in range(last + 1):
        entries[place], best[place] = 0, LEAST_SCORE
    while entry < self.keys.outputs:
        place = last
        while place and best[place - 1] < scores[entry]:
            entries[place], best[place] = entries[place - 1], best[place - 1]
            place -= 1
        entries[place], best[place] = entry, scores[entry]
        entry = first_above(scores, best[last], entry + 1, self.keys.outputs)


cdef float table_blend(
    const Table* self, const float* query, float* out, float* scores
) noexcept nogil:
    """Write the blended values, and return the blended score. `scores` has room for every entry."""
    cdef int[MOST_NEIGHBOURS + 1] entries
    cdef float[MOST_NEIGHBOURS + 1] best
    cdef float share, total = 0, score = 0
    cdef int i, j, width = self.width
    cdef const int8_t* values
    layer_apply(&self.keys, scores, query)
    rank(self, scores, entries, best)
    memset(out, 0, width * sizeof(float))
    for i in range(self.neighbours):
        share, values = best[i] - best[self.neighbours] + 1e-6, self.values + entries[i] * width
        for j in range(width):
            out[j] += share * values[j]
        total += share
        score += share * best[i]
    for j in range(width):
        out[j] *= self.units[j] / total
    return score / total
