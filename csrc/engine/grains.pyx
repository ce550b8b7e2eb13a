"""Streaming overlap-add: which grain goes where, decided as late as it can be.

The output runs from one grain's centre to the next, the first fading out as the second fades in.
Voiced grains are cut at pitch marks and spaced by the wanted period. Elsewhere grains pass the
input through, and their windows sum to one. A grain is read only as it is played, so it may be
chosen before all of it has arrived.

At a speed other than 1, a burst plays between two grains of one shift, and no other grain holds it.
"""

from libc.math cimport ceil, fabs, floor, sqrtf
from libc.string cimport memset

from analysis.marks cimport Mark, marker_before, marker_mark
from analysis.pitch cimport MAX_F0_HZ, MIN_F0_HZ, tracker_f0_at, tracker_trailing
from base.arena cimport arena_floats
from base.rows cimport clamp, row_dot, row_sum
from base.tape cimport tape_at, tape_extend, tape_init, tape_reset
from engine.analyser cimport Heard, analyser_frame, analyser_want_marks
from engine.pace cimport pace_place, pace_play
from engine.tempo cimport tempo_speed
from engine.transform cimport cascade_pitch, cascade_roughness
from kernels.psola cimport SINC_REACH, Span, add_half_grain

cdef const int MOST_RATIO = 4  # by which the output's F0 may lie beyond the tracker's range
cdef const double SLEW = 0.04  # samples a sample, back to the input's timing: under a semitone
cdef const double SLIP = 0.15  # the most that a grain moves from where it was due, in widths
cdef const float MOST_GAIN = 4  # of a grain, to keep a period's power
cdef const double LEAST_FADE = 0.25  # hops, into a burst: a shorter one would click
cdef const double LEAST_SIZE = 0.4  # hops: smaller grains would buzz
cdef const double REACH = 1.8  # periods from its place that a blend of two is heard to reach
cdef const double NEAR = 1.5  # periods: a pulse so near a burst is played with it, to keep in step
cdef const double WIDEST = 3  # sizes: the longest fade of a grain that passes the input through
# At full roughness, the shares by which a period's length and level vary: at random, and by turns.
cdef const float JITTER = 0.08, SHIMMER = 0.7, GROWL_LENGTH = 0.04, GROWL_LEVEL = 0.7


cdef inline Span span(const Tape* tape, int channel, int64_t count) noexcept nogil:
    return Span(tape_at(tape, channel, tape.end - count), tape.end - count, tape.end)


cdef void grains_init(
    Grains* self, Arena* arena, Analyser* analyser, int mark_delay, Transform* cascade, int headroom
) noexcept nogil:
    """The input leads what is being played by `headroom` or more."""
    self.analyser, self.cascade, self.hop = analyser, cascade, analyser.hop
    self.marker = analyser_want_marks(analyser, arena, mark_delay)
    self.pace, self.headroom = NULL, headroom - SINC_REACH - 1
    tape_init(&self.out, arena, analyser.intake.audio.channels, 16 * self.hop)
    self.cycle = arena_floats(arena, analyser.intake.audio.kept)


cdef void grains_reset(Grains* self, int64_t start) noexcept nogil:
    tape_reset(&self.out, start)
    self.current = Grain(start, [0, 0], 0, 0, 1, 0, 0)
    self.altered_until, self.seed, self.bursting, self.turn = -1e9, 1, False, 1
    plan(self)


cdef void grains_advance(Grains* self) noexcept nogil:
    """Add one hop to `out`."""
    cdef int channel, hop = self.hop
    cdef int64_t start = self.out.end
    tape_extend(&self.out, hop)
    for channel in range(self.out.channels):
        memset(tape_at(&self.out, channel, start), 0, hop * sizeof(float))
    while True:
        if not self.scheduled and self.due - (1 + SLIP) * self.width < self.out.end:
            schedule(self, start)
        lay(self, &self.current, self.width)
        if not self.scheduled:
            return
        lay(self, &self.next, -self.width)
        if self.next.time >= self.out.end:
            return
        self.current = self.next
        plan(self)


cdef void lay(Grains* self, Grain* grain, double length) noexcept nogil:
    cdef int channel, hop = self.hop
    cdef const Tape* audio = &self.analyser.intake.audio
    cdef Span out, source
    for channel in range(self.out.channels):
        out = span(&self.out, channel, hop)
        source = span(audio, channel, audio.kept)
        add_half_grain(
            out, source, grain.time, length, grain.shift[0], grain.gain * (1 - grain.blend),
            grain.bias * self.analyser.intake.image[channel],
        )
        if grain.blend:
            add_half_grain(
                out, source, grain.time, length, grain.shift[1], grain.gain * grain.blend, 0
            )


cdef inline float wanted(Grains* self, float f0, double time) noexcept nogil:
    cdef const Heard* frame = analyser_frame(self.analyser, <int64_t>(time / self.hop + 0.5))
    return cascade_pitch(self.cascade, f0, frame.speaker, time)


cdef bint leaves_alone(Grains* self, double time) noexcept nogil:
    """Whether the period that starts at `time` is wanted as it is."""
    cdef float f0 = tracker_f0_at(self.marker.pitch, self.due) or 100
    cdef double middle = time + 0.5 * self.marker.sample_rate / f0
    if self.pace or wanted(self, f0, middle) != f0:
        return False
    return not is_rough(cascade_roughness(self.cascade, middle))


cdef inline bint is_rough(Rough rough) noexcept nogil:
    return rough.hoarse > 0 or rough.growl > 0


cdef void plan(Grains* self) noexcept nogil:
    """Set when the next grain is due, and the width of the fades on the way there."""
    cdef double time = self.current.time, period = self.current.period
    cdef float f0, rate = self.marker.sample_rate
    self.scheduled = False
    if not period:
        self.width = stretched_width(self) if self.pace else self.hop
        self.due = time + self.width
        return
    cdef double middle = time + 0.5 * rate / max(wanted(self, rate / period, time), 40)
    cdef double tracked = voiced_place(self, middle) + tracker_trailing(self.marker.pitch, period)
    f0 = wanted(self, tracker_f0_at(self.marker.pitch, tracked) or rate / period, middle)
    f0 = clamp(f0, MIN_F0_HZ // MOST_RATIO, min(MAX_F0_HZ * MOST_RATIO, rate / 4))
    self.rough = cascade_roughness(self.cascade, middle)
    if is_rough(self.rough):
        self.turn = -self.turn
        f0 /= 1 + unevenness(self, JITTER, GROWL_LENGTH)
    self.due, self.width = time + rate / f0, min(period, rate / f0)


cdef void schedule(Grains* self, int64_t start) noexcept nogil:
    cdef Grain* grain = &self.next
    cdef double interval = self.due - self.current.time
    grain[0] = Grain(self.due, [0, 0], 0, 0, 1, 0, 0)
    if self.bursting:
        end_burst(self, grain)
    elif self.pace and start_burst(self, grain):
        self.bursting = True
    elif self.current.period and not leaves_alone(self, self.due) and take_periods(
        self, grain, voiced_place(self, grain.time)
    ):
        level(self, grain, self.width, interval)
        if is_rough(self.rough):
            shimmer(self, grain)
    else:
        pass_through(self, grain)
        if not self.current.period:
            find_onset(self, grain)
    # Fades that meet stay complementary when the grain has moved.
    if self.width > 0.999 * interval and self.current.time >= start:
        self.width = grain.time - self.current.time
    if self.current.period or grain.period or self.current.shift[0]:
        self.altered_until = grain.time
    self.scheduled = True


cdef inline double voiced_place(Grains* self, double time) noexcept nogil:
    cdef double reach = REACH * self.current.period
    return pace_place(self.pace, time, reach, reach) if self.pace else time


cdef bint take_periods(Grains* self, Grain* grain, double place) noexcept nogil:
    """Fill the grain from the marks about `place`. False if voicing has ended there."""
    cdef double slip
    cdef int64_t index = marker_before(self.marker, place)
    cdef Mark* early = marker_mark(self.marker, index)
    cdef Mark* late = marker_mark(self.marker, index + 1)
    cdef double centre = early.time, drift = early.drift, other = centre
    if early.last:
        if place - early.time > 0.5 * early.period:
            return False
    elif index + 1 == self.marker.count:  # no later mark yet: reuse this one, or predict
        centre += early.period * max(0, floor((place - centre) / early.period - 0.5))
    elif late.time - place < self.headroom - SLIP * self.width:
        # Blend the two periods. The late mark has slipped along the waveform, so each is cut
        # where its share of that slip puts it.
        grain.blend = (place - early.time) / (late.time - early.time)
        slip = late.drift - early.drift
        centre += grain.blend * slip
        drift += grain.blend * slip
        other = late.time - (1 - grain.blend) * slip
    # The grain moves with the slip, so that the waveform keeps the wanted period.
    slip = SLIP * self.width
    grain.time += clamp(drift - self.current.drift, -slip, slip)
    grain.shift[0], grain.shift[1] = centre - grain.time, other - grain.time
    grain.drift, grain.period = drift, early.period
    return True


cdef void level(Grains* self, Grain* grain, double width, double interval) noexcept nogil:
    """Set gain and bias so that a train of this grain has the input's power and no DC."""
    cdef const Tape* mono = self.analyser.intake.mono
    cdef Span source = span(mono, 0, mono.kept)
    cdef double centre = grain.time + grain.shift[0], period = grain.period
    centre -= period * max(0, ceil((centre + period + 1 - source.end) / period))
    cdef int64_t mark = <int64_t>(centre + 0.5)
    cdef int length = <int>ceil(min(interval, 2 * width)), whole = <int>(period + 0.5)
    cdef const float* before = tape_at(mono, 0, mark - whole // 2)
    cdef float mean = row_sum(before, whole) / whole
    cdef float power = row_dot(before, before, whole) / whole - mean * mean
    memset(self.cycle, 0, length * sizeof(float))
    add_half_grain(Span(self.cycle, 0, length), source, 0, width, mark, 1, -mean)
    add_half_grain(Span(self.cycle, 0, length), source, length, -width, mark - length, 1, -mean)
    cdef float excess = row_sum(self.cycle, length) / width
    cdef float made = row_dot(self.cycle, self.cycle, length) - excess * excess * width
    if made > 0 and power > 0:
        grain.gain = clamp(sqrtf(power * interval / made), 1 / MOST_GAIN, MOST_GAIN)
    grain.bias = -grain.gain * (mean + excess)


cdef float unevenness(Grains* self, float at_random, float by_turns) noexcept nogil:
    """A share with a mean of 0, for this period."""
    return at_random * self.rough.hoarse * jitter(self) + by_turns * self.rough.growl * self.turn


cdef void shimmer(Grains* self, Grain* grain) noexcept nogil:
    """Vary the grain's level, and keep the mean power."""
    cdef float random = SHIMMER * self.rough.hoarse, turns = GROWL_LEVEL * self.rough.growl
    cdef float spread = random * random / 3 + turns * turns
    cdef float gain = max(1 + unevenness(self, SHIMMER, GROWL_LEVEL), 0) / sqrtf(1 + spread)
    grain.gain *= gain
    grain.bias *= gain


cdef void pass_through(Grains* self, Grain* grain) noexcept nogil:
    cdef double shift = self.current.shift[self.current.blend > 0.5]
    cdef double slew = SLEW * (grain.time - self.current.time)
    if self.pace:
        grain.shift[0] = floor(scattered_place(self, grain.time) - grain.time)
    elif shift and tracker_f0_at(self.marker.pitch, grain.time) and not marker_mark(
        self.marker, marker_before(self.marker, grain.time)
    ).last:
        grain.shift[0] = shift - clamp(shift, -slew, slew)


cdef void find_onset(Grains* self, Grain* grain) noexcept nogil:
    """Make it the first voiced grain if a pulse comes before the following grain could."""
    cdef double shift = self.current.shift[0], after = self.current.time + shift + 1
    cdef int64_t index = marker_before(self.marker, after)
    cdef Mark* mark = marker_mark(self.marker, index)
    cdef double place
    if index + 1 < self.marker.count:
        mark = marker_mark(self.marker, index + 1)
        place = mark.time
    else:
        place = mark.time + mark.period * (floor((after - mark.time) / mark.period) + 1)
    if self.pace and place + mark.period > self.pace.next.start:
        return
    if not mark.last and place - shift < grain.time + 1 and not leaves_alone(self, place - shift):
        grain[0] = Grain(place - shift, [shift, shift], mark.drift, 0, 1, 0, mark.period)


cdef double grain_size(Grains* self) noexcept nogil:
    """A hop, or less beside a burst, so that grains can come close to it."""
    cdef double place = self.current.time + self.current.shift[0]
    cdef double room = min(place - self.pace.free, self.pace.next.start - place)
    return clamp(room / WIDEST, LEAST_SIZE * self.hop, self.hop)


cdef double stretched_width(Grains* self) noexcept nogil:
    """From a grain that passes the input through to the next, which may start or end a burst."""
    cdef Pace* pace = self.pace
    cdef double time = self.current.time, shift = self.current.shift[0]
    cdef double fade = LEAST_FADE * self.hop
    if self.bursting:
        return pace_play(pace, time, shift, fade) - time
    cdef double width = grain_size(self) * (2 + jitter(self))  # uneven: noise must gain no pitch
    width = min(width, 0.5 * (pace.next.start - pace.free), pace.next.start - time - shift - fade)
    return max(pace.due - time if pace.due - time < width + fade else width, fade)


cdef double scattered_place(Grains* self, double time) noexcept nogil:
    """Near the paced place, as far off at random as the gap between two bursts has room for."""
    cdef double size = grain_size(self), gap = self.pace.next.start - self.pace.free
    cdef double room = min(2 * size, 0.5 * gap), speed = tempo_speed(self.pace.tempo, time)
    cdef double scatter = size * min(1, 4 * fabs(speed - 1))
    scatter = clamp(0.5 * (gap - self.width - room), 0, scatter)
    cdef double place = pace_place(self.pace, time, self.width + scatter, room + scatter)
    return place + scatter * jitter(self)


cdef bint start_burst(Grains* self, Grain* grain) noexcept nogil:
    """Make the grain lead into the next burst, in step with any voicing. False if it is early."""
    cdef double start = self.pace.next.start, period = self.current.period
    cdef double early = self.pace.due - 1 - grain.time
    if early > 2 * period:
        return False
    cdef Mark* mark = marker_mark(self.marker, marker_before(self.marker, start))
    if start - mark.time < NEAR * period and mark.time >= self.pace.free:
        if early > start - mark.time + 0.5 * period:
            return False
        take_periods(self, grain, mark.time)
        grain.period = 0
    elif early > 0.5 * period:
        return False
    elif start > 0:  # otherwise the first grain has begun it
        grain.shift[0] = floor(start - grain.time)
    return True


cdef void end_burst(Grains* self, Grain* grain) noexcept nogil:
    """Play on as the burst did, up to the next pulse if there is voicing."""
    cdef double shift = self.current.shift[0], end = grain.time + shift
    cdef int64_t index = marker_before(self.marker, end)
    cdef Mark* mark = marker_mark(self.marker, index + 1)
    grain.shift[0], self.bursting = shift, False
    if index + 1 < self.marker.count and not mark.last and mark.time - end < NEAR * mark.period:
        if mark.time + mark.period < self.pace.next.start and mark.time - shift < self.pace.due:
            grain[0] = Grain(mark.time - shift, [shift, shift], mark.drift, 0, 1, 0, mark.period)


cdef float jitter(Grains* self) noexcept nogil:
    """From -1 to 1."""
    self.seed = self.seed * 1664525u + 1013904223u
    return (self.seed >> 8) / 8388608.0 - 1
