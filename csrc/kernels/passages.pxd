from base.arena cimport Arena
from base.frames cimport Frames


cdef struct Costs:
    float chance  # taken from the likeness of any two frames, which is their dot product
    float linger  # of a step along one sequence only
    float opening  # of a passage


cdef extern nogil:
    Py_ssize_t passages_find(
        Arena* arena, Frames x, Frames y, const int* firsts, const int* stops, Costs costs,
        Py_ssize_t* path, double* score,
    ) noexcept
