"""SetPitch. Its value is the F0 in Hz, or 0 to leave the pitch alone."""

from libc.math cimport isnan, log2, log2f

from analysis.person cimport Speaker
from base.arena cimport arena_take
from base.control cimport Control, control_at
from base.curve cimport Curve

# A contour reaches so many steps into its gaps: no two trackers agree on where voicing ends.
cdef const int REACH_STEPS = 2
cdef const double STEP_SECONDS = 0.01


cdef struct SetPitch:
    Transform transform
    bint measured
    float usual  # the mean of log2 over its curve's pitches


cdef Transform* set_pitch_new(Arena* arena, const void* settings, int sample_rate) noexcept nogil:
    cdef Transform* self = <Transform*>arena_take(arena, sizeof(SetPitch))
    if self:
        self.bend, self.shift, self.reset = bend, shift, reset
    return self


cdef void reset(Transform* transform) noexcept nogil:
    """The first comes as the stream opens. Only a later transform needs the mean."""
    cdef SetPitch* self = <SetPitch*>transform
    cdef const Curve* curve = &transform.controls.curve
    cdef Py_ssize_t i, count = 0
    cdef double total = 0
    if self.measured or not transform.next:
        return
    for i in range(curve.count):
        if curve.values[i]:
            total, count = total + log2(curve.values[i]), count + 1
    self.measured, self.usual = True, total / max(count, 1)


cdef double goal_hz(Control* control, double hz, double time) noexcept nogil:
    cdef double step = STEP_SECONDS * control.sample_rate
    cdef int i = 1
    while not hz and i <= REACH_STEPS and time < control.curve_end:
        hz = control_at(control, time - i * step) or control_at(control, time + i * step)
        i += 1
    return hz


cdef float bend(
    const Transform* self, const double* values, float octaves, double time
) noexcept nogil:
    cdef float hz = goal_hz(self.controls, values[0], time)
    return log2f(hz) - octaves if hz else 0


cdef float shift(
    const Transform* self, const double* values, float octaves, const Speaker* speaker
) noexcept nogil:
    cdef float usual = (<const SetPitch*>self).usual
    if not values[0]:
        return 0
    return (usual if isnan(self.controls.heard) else log2f(values[0])) - octaves
