from base.arena cimport Arena
from base.curve cimport Curve


cdef struct Tempo:  # knots, the first at 0
    double* inputs
    double* outputs
    double* speeds
    Py_ssize_t count, cursor
    double slowest, fastest


cdef extern nogil:
    void tempo_init(Tempo* self, Arena* arena, const Curve* speed, double sample_rate) noexcept
    double tempo_output(Tempo* self, double input_time) noexcept
    double tempo_input(Tempo* self, double output_time) noexcept
    double tempo_speed(Tempo* self, double output_time) noexcept
