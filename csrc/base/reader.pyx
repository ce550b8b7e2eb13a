"""Reads a block: little-endian int32, float64 and float32 values, from a stranger.

Nothing is allocated for bytes that aren't there. After a fault, numbers come out as their least
allowed value and pointers as NULL, so a run of reads needs one check of `status`.
"""

from libc.float cimport FLT_MAX
from libc.limits cimport INT_MAX
from libc.math cimport fabsf, isnan
from libc.string cimport memcpy

from base.arena cimport arena_take
from base.header cimport PYVT_DAMAGED, PYVT_NEWER, PYVT_NO_MEMORY
from base.rows cimport padded


cdef void refuse(Reader* self, int status) noexcept nogil:
    self.status = self.status or status


cdef bint require(Reader* self, bint condition) noexcept nogil:
    """Whether all is still well."""
    if not condition:
        refuse(self, PYVT_DAMAGED)
    return not self.status


cdef int reader_finish(Reader* self) noexcept nogil:
    """The status, now that no byte should be left."""
    require(self, not self.left)
    return self.status


cdef const unsigned char* read_bytes(Reader* self, size_t size) noexcept nogil:
    if not require(self, size <= self.left):
        return NULL
    self.at += size
    self.left -= size
    return self.at - size


cdef void* read_room(Reader* self, Py_ssize_t size) noexcept nogil:
    """Memory for what is being read."""
    cdef void* memory = NULL if self.status else arena_take(self.arena, size)
    if not memory:
        refuse(self, PYVT_NO_MEMORY)
    return memory


cdef int read_int(Reader* self, int low, int high) noexcept nogil:
    cdef const unsigned char* bytes = read_bytes(self, 4)
    cdef int value = <int>little_endian(bytes, 4) if bytes else low
    return value if require(self, low <= value <= high) else low


cdef void read_version(Reader* self, int newest) noexcept nogil:
    if read_int(self, 1, INT_MAX) > newest:
        refuse(self, PYVT_NEWER)


cdef double read_number(Reader* self, double low, double high) noexcept nogil:
    cdef const unsigned char* bytes = read_bytes(self, sizeof(double))
    cdef double value = low
    if bytes:
        memcpy(&value, bytes, sizeof(double))
    return value if require(self, low <= value <= high) else low


cdef bint skip_nan(Reader* self) noexcept nogil:
    """Pass over the next number if it is NaN, and return whether it was."""
    cdef double value = 0
    if self.left >= sizeof(double):
        memcpy(&value, self.at, sizeof(double))
    return isnan(value) and read_bytes(self, sizeof(double)) != NULL


cdef double* read_numbers(Reader* self, Py_ssize_t count, double largest) noexcept nogil:
    cdef Py_ssize_t i
    require(self, count * sizeof(double) <= self.left)
    cdef double* values = <double*>read_room(self, count * sizeof(double))
    for i in range(count if values else 0):
        values[i] = read_number(self, -largest, largest)
    return NULL if self.status else values


cdef float* read_rows(Reader* self, Py_ssize_t rows, Py_ssize_t columns) noexcept nogil:
    """A matrix of finite floats, with each row padded by zeros to whole vectors."""
    cdef Py_ssize_t i, stride = padded(columns), size = columns * sizeof(float)
    cdef const unsigned char* bytes = read_bytes(self, rows * size)
    cdef float* matrix = <float*>read_room(self, rows * stride * sizeof(float))
    cdef bint finite = True
    if not matrix:
        return NULL
    for i in range(rows):
        memcpy(matrix + i * stride, bytes + i * size, size)
    for i in range(rows * stride):
        finite &= fabsf(matrix[i]) <= <float>FLT_MAX
    return matrix if require(self, finite) else NULL
