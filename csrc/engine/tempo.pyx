"""Maps input time to output time and back, for a speed that is a curve over the input's.

Where the speed goes from s to s (1 + r) in an input of length L, a share u of that input takes

    integral of dx / (s (1 + r x / L)) = L ln(1 + r u) / (r s).
"""

from libc.math cimport expm1, log1p

from base.arena cimport arena_take
from base.curve cimport curve_at, locate

cdef const double LEAST_SECONDS = 1e-6  # between knots, so that no slope is infinite


cdef void tempo_init(
    Tempo* self, Arena* arena, const Curve* speed, double sample_rate
) noexcept nogil:
    cdef Py_ssize_t i, point = 0, n = 1, size = (speed.count + 1) * sizeof(double)
    self.inputs, self.outputs = <double*>arena_take(arena, size), <double*>arena_take(arena, size)
    self.speeds = <double*>arena_take(arena, size)
    if arena.failed:
        return
    self.slowest = self.fastest = self.speeds[0] = curve_at(speed, 0, False, &point)
    for i in range(speed.count):
        if speed.times[i] > 0:
            self.inputs[n] = max(speed.times[i], self.inputs[n - 1] / sample_rate + LEAST_SECONDS)
            self.inputs[n] *= sample_rate
            self.speeds[n], self.count = speed.values[i], n + 1
            self.outputs[n] = output_after(self, n - 1, self.inputs[n])
            self.slowest = min(self.slowest, self.speeds[n])
            self.fastest = max(self.fastest, self.speeds[n])
            n += 1
    self.count, self.cursor = 1 if self.slowest == self.fastest else n, 0


cdef inline double slope(const Tempo* self, Py_ssize_t knot, double since) noexcept nogil:
    """r s / L, at a time `since` the knot."""
    if since < 0 or knot + 1 == self.count:
        return 0
    return (self.speeds[knot + 1] - self.speeds[knot]) / (self.inputs[knot + 1] - self.inputs[knot])


cdef double output_after(const Tempo* self, Py_ssize_t knot, double input_time) noexcept nogil:
    cdef double since = (input_time - self.inputs[knot]) / self.speeds[knot]
    cdef double rise = slope(self, knot, since)
    return self.outputs[knot] + (log1p(rise * since) / rise if rise else since)


cdef double tempo_output(Tempo* self, double input_time) noexcept nogil:
    self.cursor = locate(self.inputs, self.count, input_time, self.cursor)
    return output_after(self, self.cursor, input_time)


cdef double tempo_input(Tempo* self, double output_time) noexcept nogil:
    cdef Py_ssize_t knot = locate(self.outputs, self.count, output_time, self.cursor)
    cdef double since = output_time - self.outputs[knot], rise = slope(self, knot, since)
    self.cursor = knot
    return self.inputs[knot] + self.speeds[knot] * (expm1(rise * since) / rise if rise else since)


cdef double tempo_speed(Tempo* self, double output_time) noexcept nogil:
    cdef double since = tempo_input(self, output_time)
    since -= self.inputs[self.cursor]
    return self.speeds[self.cursor] + since * slope(self, self.cursor, since)
