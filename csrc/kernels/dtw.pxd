from base.arena cimport Arena
from base.frames cimport Frames


cdef extern nogil:
    Py_ssize_t dtw_align(
        Arena* arena, Frames x, Frames y, const int* firsts, const int* stops, Py_ssize_t* path,
        double* cost,
    ) noexcept
    void dtw_coarsen(Frames x, Py_ssize_t factor, float* means) noexcept
    void dtw_surround(
        const Py_ssize_t* path, Py_ssize_t steps, int factor, int radius, int rows, int columns,
        int* firsts, int* stops,
    ) noexcept
