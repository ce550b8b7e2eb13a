from libc.stdint cimport int8_t

from base.reader cimport Reader
from kernels.layer cimport Layer

cdef enum:
    MOST_ENTRIES = 16384
    MOST_NEIGHBOURS = 48


cdef struct Table:
    Layer keys  # from a query to its score for each entry
    int neighbours, width
    float* units  # of each column of values
    int8_t* values  # (entries, width)


cdef extern nogil:
    void table_read(Table* self, Reader* reader, int key_width, int width) noexcept
    float table_blend(const Table* self, const float* query, float* out, float* scores) noexcept
