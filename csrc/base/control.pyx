"""A parameter as a function of time, so that each stage can use the value that its audio had.

Each change starts a straight ramp at the input frame where it was heard. Times count the frames
that reach the parameter's processor, which come `delay` after the stream's input.

A control that has a curve follows it, from its start at each reset, until a number is set.
"""

from libc.math cimport INFINITY, isnan, rint

from base.arena cimport arena_take
from base.curve cimport blend, curve_at, curve_flat_until
from base.realtime cimport store_number
from base.rows cimport clamp

cdef const int RAMPS_PER_SECOND = 50  # 20 ms: too slow to click, too fast to feel late
cdef const int CHANGES_PER_SECOND = 1000  # a closer one waits its turn, which bounds the ring
cdef const int64_t LONG_AGO = -1_000_000_000


cdef void control_init(
    Control* self, Arena* arena, int sample_rate, int64_t delay, int64_t memory
) noexcept nogil:
    """It remembers `memory` frames before the newest that its processor has got."""
    self.sample_rate, self.delay = sample_rate, delay
    self.length, self.spacing = sample_rate // RAMPS_PER_SECOND, sample_rate // CHANGES_PER_SECOND
    self.capacity = 4
    while self.capacity < (delay + memory) // self.spacing + 4:
        self.capacity *= 2
    self.ramps = <Ramp*>arena_take(arena, self.capacity * sizeof(Ramp))


cdef inline Ramp* ramp(Control* self, int64_t index) noexcept nogil:
    return self.ramps + (index & (self.capacity - 1))


cdef inline double scaled(const Control* self, double value) noexcept nogil:
    if self.motion == STEPS:
        return rint(value)
    return self.scale(value, self.sample_rate) if self.scale else value


cdef void hear(Control* self, double value) noexcept nogil:
    store_number(&self.heard, value)
    self.goal = scaled(self, value)


cdef void settle(Control* self) noexcept nogil:
    self.ramps[0] = Ramp(LONG_AGO, self.goal, self.goal)
    self.count, self.cursor, self.settled = 1, 0, LONG_AGO
    self.curve_end = -INFINITY


cdef void control_reset(Control* self) noexcept nogil:
    cdef double value = load_number(self.parameter)
    store_number(&self.now, 0)
    hear(self, self.heard if isnan(value) else value)
    settle(self)
    if isnan(self.heard):
        self.curve_end = self.settled = INFINITY


cdef void control_change(Control* self, double value, int64_t now) noexcept nogil:
    cdef Ramp* last = ramp(self, self.count - 1)
    cdef int64_t time = now + self.delay
    if isnan(value):
        store_number(&self.now, now)
        return
    hear(self, value)
    if self.eager and not now:
        settle(self)
    elif last.time >= time:
        last.goal = self.goal
    else:
        time = max(time, last.time + self.spacing)
        ramp(self, self.count)[0] = Ramp(time, control_look_up(self, time), self.goal)
        self.count += 1
        self.settled, self.curve_end = time + self.length, min(self.curve_end, time)


cdef double control_read(Control* self) noexcept nogil:
    """The parameter's value, or its curve's at the start of the last block. For any thread."""
    cdef double value = load_number(self.parameter)
    cdef Py_ssize_t point = 0
    if isnan(value):
        value = load_number(&self.heard)
    if isnan(value):
        value = curve_at(
            &self.curve, load_number(&self.now) / self.sample_rate, self.motion == GAPS, &point
        )
    return value


cdef Ramp* find(Control* self, double time) noexcept nogil:
    """The last ramp that starts by `time`. Callers move slowly, so it is near the last found."""
    cdef int64_t oldest = max(0, self.count - self.capacity), index = max(self.cursor, oldest)
    while index + 1 < self.count and ramp(self, index + 1).time <= time:
        index += 1
    while index > oldest and ramp(self, index).time > time:
        index -= 1
    self.cursor = index
    return ramp(self, index)


cdef inline double seconds(const Control* self, double time) noexcept nogil:
    return (time - self.curve_start) / self.sample_rate


cdef double control_look_up(Control* self, double time) noexcept nogil:
    if time < self.curve_end:
        return scaled(
            self, curve_at(&self.curve, seconds(self, time), self.motion == GAPS, &self.point)
        )
    cdef Ramp* found = find(self, time)
    cdef double share = max(time - found.time, 0) / self.length
    if share >= 1 or self.motion == STEPS or (self.motion == GAPS and not found.goal):
        return found.goal
    return blend(found.start, found.goal, share, self.motion == GAPS)


cdef int64_t control_steady(Control* self, int64_t time, int64_t most) noexcept nogil:
    """How many frames, from 1 to `most`, have the value that frame `time` has."""
    cdef double end
    if time < self.curve_end:
        end = curve_flat_until(&self.curve, seconds(self, time), &self.point) * self.sample_rate
        return <int64_t>clamp(min(self.curve_start + end, self.curve_end) - time, 1, most)
    if time < find(self, time).time + self.length:
        return 1
    if self.cursor + 1 == self.count:
        return most
    return min(most, ramp(self, self.cursor + 1).time + 1 - time)
