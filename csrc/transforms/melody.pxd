from libc.stdint cimport int64_t

from analysis.centre cimport Centre
from base.arena cimport Arena
from engine.analyser cimport RING_FRAMES
from engine.transform cimport Transform
from transforms.scale cimport Scale


cdef struct Melody:  # the first member of a struct that holds the rest
    Transform transform
    Centre centre
    int hop, note
    float evidence  # for another note
    float margin  # by which another must be nearer
    int age  # hops of voicing, counted to the end of its onset
    int doubted  # hops that a new note would be dated back by
    bint leaving  # the voice is on its way to another note
    int64_t newest
    int notes[RING_FRAMES]


cdef extern nogil:
    Melody* melody_new(Arena* arena, Py_ssize_t size, int sample_rate) noexcept
    void melody_reset(Transform* self) noexcept
    void melody_hear(Transform* self, const double* values, float f0, int64_t index) noexcept
    int melody_note(const Melody* self, Scale scale, float pitch, double time) noexcept


cdef inline int melody_slot(const Melody* self, double time) noexcept nogil:
    """The place in a ring of the frame at sample `time`, or of the newest."""
    return min(<int64_t>(time / self.hop + 0.5), self.newest) & (RING_FRAMES - 1)
