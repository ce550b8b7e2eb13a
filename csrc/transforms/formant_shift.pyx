"""FormantShift. Its value is the ratio."""

from engine.transform cimport Frame
from transforms.warping cimport Warping, warping_new, warping_scale


cdef Transform* formant_shift_new(
    Arena* arena, const void* settings, int sample_rate
) noexcept nogil:
    cdef Transform* self = <Transform*>warping_new(arena, sizeof(Warping), sample_rate)
    if self:
        self.reshape = reshape
    return self


cdef void reshape(Transform* self, const double* values, Frame* frame) noexcept nogil:
    warping_scale(<Warping*>self, frame, values[0])
