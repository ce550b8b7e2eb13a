cdef class Parameters:
    cdef double[::1] values


cdef class Node:
    cdef readonly Py_ssize_t latency
    cdef readonly int channels

    cdef int process(self, float* audio, Py_ssize_t frames) except -1 nogil
    cdef int reset(self) except -1 nogil


cdef struct Ramp:
    double value, goal, step
    Py_ssize_t left


cdef inline void settle(Ramp* ramp, double value) noexcept nogil:
    ramp.value = ramp.goal = value
    ramp.left = 0


cdef inline double glide(Ramp* ramp, double goal, Py_ssize_t steps) noexcept nogil:
    """Take one step on a straight line that reaches each new goal, exactly, in `steps` steps."""
    if goal != ramp.goal:
        ramp.goal = goal
        ramp.step = (goal - ramp.value) / steps
        ramp.left = steps
    if ramp.left:
        ramp.left -= 1
        ramp.value = goal - ramp.step * ramp.left
    return ramp.value


cdef inline Py_ssize_t ramp_frames(int sample_rate) noexcept nogil:
    """20 ms: too slow to click, too fast to feel late."""
    return sample_rate // 50
