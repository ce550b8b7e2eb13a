cdef struct Frames:  # a matrix in C order, a frame a row
    const float* data
    Py_ssize_t count, dims
