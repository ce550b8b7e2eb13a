"""The node that runs a user's Python code."""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from pyvt._native.node cimport Node
from pyvt._native.realtime cimport FLUSH_TO_ZERO, amplify, float_mode, set_float_mode

import numpy as np

from pyvt._checks import audio_frames, real_array
from pyvt.errors import InvalidValueError


cdef class Callback(Node):
    """`open_state()` gives a function of one block, which may keep or change its argument."""

    cdef object open_state, function, name

    def __init__(self, open_state, name, Py_ssize_t latency, int channels):
        self.open_state = open_state
        self.name = name
        self.latency = latency
        self.channels = channels
        self.function = open_state()

    cdef int process(self, float* audio, Py_ssize_t frames) except -1 nogil:
        with gil:
            return self.call(audio, frames)

    cdef int call(self, float* audio, Py_ssize_t frames) except -1:
        cdef float[:, ::1] samples
        cdef const float[:, ::1] processed
        samples = block = np.empty((frames, self.channels), np.float32)
        memcpy(&samples[0, 0], audio, frames * self.channels * sizeof(float))
        result = np.asarray(call_with_denormals(self.function, (block,)))
        if result.shape != (frames, self.channels):
            raise InvalidValueError(
                f"{self.name} must return an array of its block's shape, "
                f"{(frames, self.channels)}, not {result.shape}"
            )
        processed = audio_frames(real_array(f"the result of {self.name}", result))
        amplify(&processed[0, 0], audio, frames * self.channels, 1)
        return 0

    cdef int reset(self) except -1 nogil:
        with gil:
            self.function = call_with_denormals(self.open_state, ())
        return 0


cdef call_with_denormals(function, tuple arguments):
    """Python code expects IEEE arithmetic, and would pass any other on to threads it starts."""
    cdef uint64_t mode = float_mode()
    set_float_mode(mode & ~FLUSH_TO_ZERO)
    try:
        return function(*arguments)
    finally:
        set_float_mode(mode)
