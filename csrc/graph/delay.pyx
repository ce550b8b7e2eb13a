"""A pure delay, of a frame or more."""

from base.arena cimport arena_state_floats, arena_take


cdef struct Delay:
    Node node
    float* ring
    Py_ssize_t size, position
    int channels


cdef Node* delay_new(Arena* arena, Py_ssize_t frames, int channels) noexcept nogil:
    cdef Delay* self = <Delay*>arena_take(arena, sizeof(Delay))
    if self:
        self.node.process, self.size, self.channels = process, frames * channels, channels
        self.ring = arena_state_floats(arena, self.size)
    return <Node*>self


cdef void process(Node* node, float* audio, Py_ssize_t frames) noexcept nogil:
    cdef Delay* self = <Delay*>node
    cdef Py_ssize_t left = frames * self.channels, count, i
    cdef float* oldest
    while left:
        count = min(left, self.size - self.position)
        oldest = self.ring + self.position
        for i in range(count):
            audio[i], oldest[i] = oldest[i], audio[i]
        self.position = 0 if self.position + count == self.size else self.position + count
        audio += count
        left -= count
