from libc.stdint cimport int64_t

from base.arena cimport Arena
from base.curve cimport Curve
from base.realtime cimport load_number

cdef enum:
    MOST_PARAMETERS = 5  # of one processor


cdef enum Motion:  # from one value to the next
    GLIDES
    STEPS  # it is a whole number, and a change comes at once
    GAPS  # 0 stands for no value, which nothing glides to or from

# From a parameter, at a sample rate, to what should move in a straight line.
ctypedef double (*Scale)(double value, int sample_rate) noexcept nogil


cdef struct Ramp:
    int64_t time  # of its start
    double start, goal


cdef struct Control:
    double* parameter  # which any thread may set; NaN asks for the curve
    double heard  # its last value
    Curve curve
    double curve_end  # the time from which ramps have taken its place
    double curve_start  # the time of the curve's 0
    double now  # the stream's input frame, while the curve is followed
    Py_ssize_t point  # of the curve, near the last that was used
    Motion motion
    Scale scale  # or NULL
    bint eager  # a value set before the first frame needs no ramp
    int sample_rate, length, spacing  # of ramps, in frames
    int64_t delay
    Ramp* ramps  # a ring
    int64_t capacity, count, cursor
    double goal, settled  # the last ramp's, and when it gets there


cdef extern nogil:
    void control_init(
        Control* self, Arena* arena, int sample_rate, int64_t delay, int64_t memory
    ) noexcept
    void control_reset(Control* self) noexcept
    void control_change(Control* self, double value, int64_t now) noexcept
    double control_read(Control* self) noexcept
    double control_look_up(Control* self, double time) noexcept
    int64_t control_steady(Control* self, int64_t time, int64_t most) noexcept


cdef inline void control_listen(Control* self, int64_t now) noexcept nogil:
    """Take up a change of the parameter, as made at the stream's input frame `now`."""
    cdef double value = load_number(self.parameter)
    if value != self.heard:
        control_change(self, value, now)


cdef inline double control_at(Control* self, double time) noexcept nogil:
    return self.goal if time >= self.settled else control_look_up(self, time)
