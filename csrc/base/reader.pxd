from base.arena cimport Arena


cdef struct Reader:
    const unsigned char* at
    size_t left
    Arena* arena  # for what is read
    int status  # the first fault, or PYVT_OK


cdef extern nogil:
    bint require(Reader* self, bint condition) noexcept
    void refuse(Reader* self, int status) noexcept
    int reader_finish(Reader* self) noexcept
    const unsigned char* read_bytes(Reader* self, size_t size) noexcept
    void* read_room(Reader* self, Py_ssize_t size) noexcept
    int read_int(Reader* self, int low, int high) noexcept
    void read_version(Reader* self, int newest) noexcept
    double read_number(Reader* self, double low, double high) noexcept
    bint skip_nan(Reader* self) noexcept
    double* read_numbers(Reader* self, Py_ssize_t count, double largest) noexcept
    float* read_rows(Reader* self, Py_ssize_t rows, Py_ssize_t columns) noexcept


cdef inline size_t little_endian(const unsigned char* bytes, int count) noexcept nogil:
    cdef size_t value = 0
    cdef int i
    for i in range(count):
        value |= <size_t>bytes[i] << 8 * i
    return value
