from base.reader cimport Reader

cdef enum:
    MOST_COMPONENTS = 4096
    MOST_DIMENSIONS = 1024
    AUDIBLE_MARGIN = 5  # in log density: a component under 1% of the likeliest can't be heard
    EXACT_MARGIN = 14  # a millionth of a prediction


cdef struct Regression:
    Py_ssize_t components, inputs, outputs, dims, width
    Py_ssize_t scratch_size  # floats
    float* centre
    float* constants
    float* whiteners
    float* maps


cdef extern nogil:
    void regression_read(Regression* self, Reader* reader) noexcept
    void regression_predict(
        const Regression* self, const float* x, float* y, float margin, float* scratch
    ) noexcept
