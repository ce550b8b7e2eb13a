"""Streaming overlap-add: which grain goes where, decided as late as it can be.

The output runs from one grain's centre to the next, the first fading out as the second fades in.
Voiced grains are cut at pitch marks and spaced by the wanted period. Elsewhere grains pass the
input through, and their windows sum to one. A grain is read only as it is played, so it may be
chosen before all of it has arrived.
"""

cimport cython
from libc.math cimport ceil, fabs, floor, sqrtf
from libc.string cimport memset

from pyvt._native.marks cimport Mark
from pyvt._native.psola cimport SINC_REACH, add_half_grain
from pyvt._native.rows cimport clamp, row_dot, row_sum

cdef float MIN_F0_HZ = 12, MAX_F0_HZ = 4400  # of the output: two octaves beyond the tracker's range
cdef double SLEW = 0.04  # samples a sample, back to the input's timing: under a semitone
cdef double SLIP = 0.15  # the most that a grain moves from where it was due, in widths
cdef float MOST_GAIN = 4  # of a grain, to keep a period's power


cdef inline Span span(Tape tape, int channel, int64_t count) noexcept nogil:
    return Span(tape.at(channel, tape.end - count), tape.end - count, tape.end)


@cython.final
cdef class Synthesiser:
    """Output time t plays input time `t * speed`, which the input leads by `headroom` or more."""

    def __init__(
        self, Intake intake, Marker marker, Transform transform, double speed, int headroom
    ):
        self.intake, self.marker, self.transform = intake, marker, transform
        self.speed, self.headroom = speed, headroom - SINC_REACH - 1
        self.out = Tape(intake.audio.channels, 16 * intake.hop)
        self.arena = Arena()
        self.cycle = self.arena.floats(intake.audio.kept)

    cdef void reset(self, int64_t start) noexcept nogil:
        self.out.reset(start)
        self.current = Grain(start, [0, 0], 0, 0, 1, 0, 0)
        self.altered_until, self.seed = -1e9, 1
        self.plan()

    cdef void advance(self) noexcept nogil:
        """Add one hop to `out`."""
        cdef int channel, hop = self.intake.hop
        cdef int64_t start = self.out.end
        self.out.extend(hop)
        for channel in range(self.out.channels):
            memset(self.out.at(channel, start), 0, hop * sizeof(float))
        while True:
            if not self.scheduled and self.due - (1 + SLIP) * self.width < self.out.end:
                self.schedule(start)
            self.lay(&self.current, self.width)
            if not self.scheduled:
                return
            self.lay(&self.next, -self.width)
            if self.next.time >= self.out.end:
                return
            self.current = self.next
            self.plan()

    cdef void lay(self, Grain* grain, double length) noexcept nogil:
        cdef int channel, hop = self.intake.hop
        cdef Span out, source
        for channel in range(self.out.channels):
            out = span(self.out, channel, hop)
            source = span(self.intake.audio, channel, self.intake.audio.kept)
            add_half_grain(
                out, source, grain.time, length, grain.shift[0], grain.gain * (1 - grain.blend),
                grain.bias * self.intake.image[channel],
            )
            if grain.blend:
                add_half_grain(
                    out, source, grain.time, length, grain.shift[1], grain.gain * grain.blend, 0
                )

    cdef void plan(self) noexcept nogil:
        """Set when the next grain is due, and the width of the fades on the way there."""
        cdef double time = self.current.time, period = self.current.period
        cdef float f0, rate = self.marker.sample_rate
        self.scheduled = False
        if not period:
            self.width = self.intake.hop
            if self.speed != 1:  # uneven fades, so that stretched noise has no pitch
                self.width *= 2 + self.random()
            self.due = time + self.width
            return
        cdef double middle = time + 0.5 * rate / max(self.transform.map_pitch(rate / period), 40)
        middle = middle * self.speed + self.marker.pitch.trailing(period)
        f0 = self.marker.pitch.f0_at(middle) or rate / period
        f0 = clamp(self.transform.map_pitch(f0), MIN_F0_HZ, min(MAX_F0_HZ, rate / 4))
        self.due, self.width = time + rate / f0, min(period, rate / f0)

    cdef void schedule(self, int64_t start) noexcept nogil:
        cdef Grain* grain = &self.next
        cdef float f0 = self.marker.pitch.f0_at(self.due * self.speed) or 100
        cdef bint neutral = self.speed == 1 and self.transform.map_pitch(f0) == f0
        cdef double interval = self.due - self.current.time
        grain[0] = Grain(self.due, [0, 0], 0, 0, 1, 0, 0)
        if self.current.period and not neutral and self.take_periods(grain):
            self.level(grain, self.width, interval)
        else:
            self.pass_through(grain)
            if not neutral and not self.current.period:
                self.find_onset(grain, start)
        # Fades that meet stay complementary when the grain has moved.
        if self.width > 0.999 * interval and self.current.time >= start:
            self.width = grain.time - self.current.time
        if self.current.period or grain.period or self.current.shift[0]:
            self.altered_until = grain.time
        self.scheduled = True

    cdef bint take_periods(self, Grain* grain) noexcept nogil:
        """Fill the grain from the marks about it. False if voicing has ended there."""
        cdef double place = grain.time * self.speed, slip
        cdef int64_t index = self.marker.before(place)
        cdef Mark* early = self.marker.mark(index)
        cdef Mark* late = self.marker.mark(index + 1)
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

    cdef void level(self, Grain* grain, double width, double interval) noexcept nogil:
        """Set gain and bias so that a train of this grain has the input's power and no DC."""
        cdef Span source = span(self.intake.mono, 0, self.intake.mono.kept)
        cdef double centre = grain.time + grain.shift[0], period = grain.period
        centre -= period * max(0, ceil((centre + period + 1 - source.end) / period))
        cdef int64_t mark = <int64_t>(centre + 0.5)
        cdef int length = <int>ceil(min(interval, 2 * width)), whole = <int>(period + 0.5)
        cdef const float* before = self.intake.mono.at(0, mark - whole // 2)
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

    cdef void pass_through(self, Grain* grain) noexcept nogil:
        cdef double shift = self.current.shift[self.current.blend > 0.5]
        cdef double scatter, slew = SLEW * (grain.time - self.current.time)
        if self.speed != 1:
            scatter = self.intake.hop * min(1, 4 * fabs(self.speed - 1))
            grain.shift[0] = floor(grain.time * (self.speed - 1) + scatter * self.random())
        elif self.marker.pitch.f0_at(grain.time) and not self.marker.mark(
            self.marker.before(grain.time)
        ).last:
            grain.shift[0] = shift - clamp(shift, -slew, slew)

    cdef void find_onset(self, Grain* grain, int64_t start) noexcept nogil:
        """Make it the first voiced grain if a pulse comes before the following grain could."""
        cdef double shift = self.current.shift[0], after = self.current.time + shift + 1
        cdef int64_t index = self.marker.before(after)
        cdef Mark* mark = self.marker.mark(index)
        cdef double place
        if index + 1 < self.marker.count:
            mark = self.marker.mark(index + 1)
            place = mark.time
        else:
            place = mark.time + mark.period * (floor((after - mark.time) / mark.period) + 1)
        if not mark.last and place - shift < grain.time + 1:
            grain[0] = Grain(place - shift, [shift, shift], mark.drift, 0, 1, 0, mark.period)

    cdef float random(self) noexcept nogil:
        """From -1 to 1."""
        self.seed = self.seed * 1664525u + 1013904223u
        return (self.seed >> 8) / 8388608.0 - 1
