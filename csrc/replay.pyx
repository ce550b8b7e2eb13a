"""Runs a frame transform over frames that were measured beforehand, without the engine."""

from pyvt._native.grid cimport MOST_POINTS
from pyvt._native.transform cimport Frame, Transform


def replay(
    Transform transform not None, float[::1] f0, float[:, ::1] envelopes, const float[::1] levels
):
    """Map `f0` and `envelopes` in place. `levels` are the frames' amplitudes."""
    cdef float[MOST_POINTS] buffer
    cdef Frame frame
    cdef Py_ssize_t i, point
    with nogil:
        transform.reset()
        transform.follow_parameters(True)
        for i in range(f0.shape[0]):
            for point in range(MOST_POINTS):
                buffer[point] = envelopes[i, point] if point < envelopes.shape[1] else 0
            frame = Frame(f0[i], 0, &buffer[0])
            transform.hear(f0[i], levels[i])
            transform.map_envelope(&frame)
            f0[i] = transform.map_pitch(f0[i]) if f0[i] else 0
            for point in range(envelopes.shape[1]):
                envelopes[i, point] = buffer[point]


def pitch_range(Transform transform not None):
    """The least and greatest F0 that it expects, in Hz."""
    return transform.min_hz, transform.max_hz
