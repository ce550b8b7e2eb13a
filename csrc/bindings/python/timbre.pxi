# The network that tells speakers apart, for whole recordings.

from libc.math cimport log2f

from analysis cimport timbre


def timbres(const float[:, ::1] envelopes, const float[::1] f0):
    """Each frame's traits and habit times its weight, then the weight: 0 if it is unvoiced."""
    result = np.zeros((len(f0), timbre.WEIGHT + 1), np.float32)
    cdef float[:, ::1] out = result
    cdef Py_ssize_t i
    with nogil:
        for i in range(f0.shape[0]):
            if f0[i]:
                timbre.timbre_hear(
                    <timbre.Timbre*>&out[i, 0], &envelopes[i, 0], envelopes.shape[1], log2f(f0[i])
                )
    return result
