"""The synthesis filter 1 / A(z) of linear prediction, with new coefficients for each frame."""

import numpy as np


def all_pole(const double[:, ::1] excitation, const double[:, ::1] a):
    """Filter `(frames, length)` pieces of one signal, each by its row of `a`."""
    cdef Py_ssize_t length = excitation.shape[1], order = a.shape[1] - 1, frame, i, lag, at = order
    result = np.zeros(order + excitation.shape[0] * length)
    cdef double[::1] out = result
    cdef double sample
    with nogil:
        for frame in range(excitation.shape[0]):
            for i in range(length):
                sample = excitation[frame, i]
                for lag in range(order, 0, -1):
                    sample -= a[frame, lag] * out[at - lag]
                out[at] = sample
                at += 1
    return result[order:].reshape(-1, length)
