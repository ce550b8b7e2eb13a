cdef struct Buffer:  # fills the bytes just before its memory
    Buffer* older
    size_t size
    bint is_state


cdef struct Arena:  # zeros make an empty one
    Buffer* newest
    bint failed


cdef extern nogil:
    void* arena_take(Arena* self, Py_ssize_t size) noexcept
    void* arena_state(Arena* self, Py_ssize_t size) noexcept
    void arena_clear(Arena* self) noexcept
    void arena_free(Arena* self) noexcept


cdef inline float* arena_floats(Arena* self, Py_ssize_t count) noexcept nogil:
    return <float*>arena_take(self, count * sizeof(float))


cdef inline float* arena_state_floats(Arena* self, Py_ssize_t count) noexcept nogil:
    return <float*>arena_state(self, count * sizeof(float))
