"""FrequencyWarp. Its settings are a count of knots, where they are, and where they go."""

from libc.math cimport fabs

from base.header cimport PYVT_MAX_SAMPLE_RATE
from base.reader cimport read_int, read_room, read_rows, require
from engine.transform cimport Frame
from kernels.dfw cimport Warp
from transforms.warping cimport Warping, warping_new, warping_set, warping_sharpening, warping_warp


cdef struct FrequencyWarp:
    Warping warping
    float sharpening


cdef const float* read_knots(Reader* reader, int count) noexcept nogil:
    cdef const float* hz = read_rows(reader, 1, count)
    cdef int i
    for i in range(count if hz else 0):
        require(reader, (hz[i - 1] if i else 0) <= hz[i] <= PYVT_MAX_SAMPLE_RATE // 2)
    return hz


cdef const void* frequency_warp_read(Reader* reader) noexcept nogil:
    cdef Warp* knots = <Warp*>read_room(reader, sizeof(Warp))
    if knots:
        knots.knots = read_int(reader, 0, MOST_KNOTS)
        knots.from_hz = read_knots(reader, knots.knots)
        knots.to_hz = read_knots(reader, knots.knots)
    return knots


cdef Transform* frequency_warp_new(
    Arena* arena, const void* settings, int sample_rate
) noexcept nogil:
    cdef FrequencyWarp* self = <FrequencyWarp*>warping_new(
        arena, sizeof(FrequencyWarp), sample_rate
    )
    cdef double start, end, move = 0
    cdef Warp knots = (<Warp*>settings)[0]
    cdef Py_ssize_t i
    if not self:
        return NULL
    knots.top_hz = self.warping.top_hz
    for i in range(knots.knots):
        start, end = knots.from_hz[i], knots.to_hz[i]
        if max(start, end) < knots.top_hz:
            move = max(move, fabs(end - start) / max(start, end, 1))
    warping_set(&self.warping, knots)
    self.sharpening = warping_sharpening(move)
    self.warping.transform.reshape = reshape
    return <Transform*>self


cdef void reshape(Transform* transform, const double* values, Frame* frame) noexcept nogil:
    cdef FrequencyWarp* self = <FrequencyWarp*>transform
    if self.sharpening:
        warping_warp(&self.warping, frame, self.sharpening)
