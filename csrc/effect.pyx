"""What the effects with one parameter share: its ramp, a step a frame wherever blocks are cut."""

from libc.math cimport pow

from pyvt._native.node cimport Node, Parameters, glide, ramp_frames, settle


cdef class Effect(Node):
    """A subclass allocates its buffers, then calls this `__init__`."""

    def __init__(self, Parameters parameters not None, int sample_rate, int channels):
        self.parameters = parameters
        self.sample_rate = sample_rate
        self.channels = channels
        self.reset()

    cdef double convert(self, double parameter) noexcept nogil:
        """The value that moves in a straight line. By default, an amplitude from decibels."""
        return pow(10, parameter / 20)

    cdef void prepare(self, double value) noexcept nogil:
        """Take up a new value."""

    cdef void run(self, float* audio, Py_ssize_t frames) noexcept nogil:
        """Process audio while the value stays the same."""

    cdef void clear(self) noexcept nogil:
        """Forget all audio."""

    cdef int process(self, float* audio, Py_ssize_t frames) except -1 nogil:
        cdef double parameter = self.parameters.values[0]
        if parameter != self.parameter:
            self.parameter = parameter
            self.goal = self.convert(parameter)
        while frames and (self.ramp.left or self.ramp.goal != self.goal):
            self.prepare(glide(&self.ramp, self.goal, ramp_frames(self.sample_rate)))
            self.run(audio, 1)
            audio += self.channels
            frames -= 1
        self.run(audio, frames)
        return 0

    cdef int reset(self) except -1 nogil:
        self.parameter = self.parameters.values[0]
        self.goal = self.convert(self.parameter)
        settle(&self.ramp, self.goal)
        self.prepare(self.goal)
        self.clear()
        return 0
