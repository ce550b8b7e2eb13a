cdef extern from "simd/batch.h" nogil:
    enum:
        BATCH
        MAX_ORDER
    ctypedef double Row[16]

    void gather(Row* rows, const double* frames, Py_ssize_t count, int width)
    void scatter(double* frames, Row* rows, Py_ssize_t count, int width)
