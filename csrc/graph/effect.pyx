"""What the effects with one parameter share: its ramp, a step a frame wherever blocks are cut."""

from libc.math cimport NAN, pow

from base.arena cimport arena_take
from base.control cimport control_at, control_steady


cdef Effect* effect_new(
    Arena* arena, Py_ssize_t size, int sample_rate, int channels
) noexcept nogil:
    cdef Effect* self = <Effect*>arena_take(arena, size)
    if self:
        self.node.process, self.node.reset, self.scale = process, reset, amplitude
        self.sample_rate, self.channels = sample_rate, channels
    return self


cdef double amplitude(double decibels, int sample_rate) noexcept nogil:
    return pow(10, decibels / 20)


cdef void process(Node* node, float* audio, Py_ssize_t frames) noexcept nogil:
    cdef Effect* self = <Effect*>node
    cdef Py_ssize_t count
    cdef double value
    while frames:
        value = control_at(self.control, self.time + 1)
        if value != self.value:
            self.value = value
            if self.prepare:
                self.prepare(self)
        count = control_steady(self.control, self.time + 1, frames)
        self.run(self, audio, count)
        self.time += count
        audio += count * self.channels
        frames -= count


cdef void reset(Node* node) noexcept nogil:
    cdef Effect* self = <Effect*>node
    self.time, self.value = 0, NAN
    if self.clear:
        self.clear(self)
