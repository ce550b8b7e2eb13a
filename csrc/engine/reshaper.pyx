"""Gives audio the envelope that the transforms want, by filtering it with the difference.

Smoothing the difference, not the envelope, keeps the input's quick detail, and lets the filter
trail the audio by a few hops when there is no time to look ahead. A frame's neighbours are
reshaped with that frame's parameter values, so the smoothing doesn't spread a ramp.
"""

from libc.math cimport INFINITY, logf
from libc.string cimport memcpy, memset

from analysis.envelope cimport meter_measure
from analysis.pitch cimport MAX_F0_HZ, MIN_F0_HZ
from base.arena cimport arena_floats, arena_state, arena_state_floats
from base.rows cimport row_add
from base.tape cimport tape_at, tape_extend, tape_init, tape_reset
from base.windows cimport bell
from engine.analyser cimport RING_FRAMES, Heard, analyser_frame, analyser_want_envelopes
from engine.filter cimport filter_apply, filter_blend, filter_design, filter_init, filter_take
from engine.leveller cimport leveller_apply, leveller_reset
from engine.transform cimport Frame, cascade_reshape, cascade_tune

cdef const float MOST_BOOST = 4.6  # nepers, 40 dB: more would only raise an empty band's noise
cdef const float MOST_CUT = 9.2  # nepers, 80 dB: more would make the filter ring beyond its frame
cdef const float REPAIR_RATE = 0.1  # a voiced hop's step in the mean repair: 50 ms
cdef const float MOST_GAIN = 4  # of a whole frame: a beep is no formant, whatever its envelope says


cdef inline int reach(bint exact) noexcept nogil:
    """A trained mapping flickers from frame to frame. A warp follows its input."""
    return SMOOTHING if exact else 1


cdef void reshaper_init(
    Reshaper* self, Arena* arena, Analyser* analyser, Transform* cascade, bint breathes, bint exact
) noexcept nogil:
    cdef double width
    cdef int i, kind
    self.analyser, self.cascade, self.breathes, self.exact = analyser, cascade, breathes, exact
    for kind in range(2):
        width = reach(kind) + 1
        for i in range(2 * SMOOTHING + 1):
            self.weights[kind][i] = bell((i - SMOOTHING) / width) / width
    analyser_want_envelopes(analyser, arena, True)
    filter_init(&self.voice, arena, analyser.sample_rate, analyser.intake.audio.channels)
    if breathes:
        filter_init(&self.air, arena, analyser.sample_rate, 1)
        tape_init(&self.noise, arena, 1, 2 * analyser.hop)
    self.slots = <Slot*>arena_state(arena, RING_FRAMES * sizeof(Slot))
    self.usual_repair = arena_state_floats(arena, MOST_POINTS)
    self.gains = arena_floats(arena, MOST_POINTS)


cdef void reshaper_reset(Reshaper* self) noexcept nogil:
    tape_reset(&self.noise, 0)
    leveller_reset(&self.leveller)
    self.tuning, self.repaired, self.seed = 1, 0, 0


cdef inline Slot* slot_of(Reshaper* self, int64_t index) noexcept nogil:
    return self.slots + (index & (RING_FRAMES - 1))


cdef Slot* reshaped(Reshaper* self, int64_t index) noexcept nogil:
    """That frame's slot, or the newest, with the change that the present values ask for."""
    index = min(index, self.analyser.newest)
    cdef Slot* slot = slot_of(self, index)
    cdef const Heard* heard = analyser_frame(self.analyser, index)
    cdef Frame frame
    if index > -self.analyser.delay and (slot.index != index or slot.tuning != self.tuning):
        frame = cascade_reshape(self.cascade, self.analyser, index, slot.change)
        row_add(slot.change, heard.envelope, -1, MOST_POINTS)
        slot.breath, slot.exactness = frame.breath, frame.exactness
        slot.f0, slot.echo = frame.f0, frame.echo
        slot.pause = frame.pause.likely * frame.exactness
        slot.index, slot.tuning = index, self.tuning
    return slot


cdef void reshaper_compare(
    Reshaper* self, int64_t index, const float* centre, float f0
) noexcept nogil:
    """Measure a frame that was heard again, after overlap-add. NULL if that left it alone."""
    cdef Slot* slot = slot_of(self, index)
    cdef int i
    if not centre:
        memset(slot.repair, 0, sizeof(slot.repair))
    elif index & 1:  # Every other frame is enough for what is then smoothed.
        memcpy(slot.repair, slot_of(self, index - 1).repair, sizeof(slot.repair))
    else:
        meter_measure(self.analyser.meter, centre, f0, self.gains)
        memcpy(slot.repair, analyser_frame(self.analyser, index).envelope, sizeof(slot.repair))
        row_add(slot.repair, self.gains, -1, self.voice.points)
    if f0:
        for i in range(MOST_POINTS):
            self.usual_repair[i] += REPAIR_RATE * (slot.repair[i] - self.usual_repair[i])
    self.repaired = index


cdef void reshaper_render(Reshaper* self, int64_t index, const Tape* source) noexcept nogil:
    """Filter a frame of `source`, which finishes `voice.sums` up to its centre."""
    self.tuning += cascade_tune(self.cascade, index * self.voice.hop)
    cdef const Tape* audio = &self.analyser.intake.audio
    cdef const Slot* slot = reshaped(self, index)
    cdef bint idle = slot.pause == 1 and all_pause(self, index)
    cdef float pause = design(self, index, slot, idle)
    cdef int64_t start = (index - 1) * self.voice.hop
    cdef int channel
    if idle:  # What overlap-add took for a voice there is only rumble.
        source = audio
    for channel in range(source.channels):
        filter_take(&self.voice, tape_at(source, channel, start))
        if slot.echo and MIN_F0_HZ <= slot.f0 <= MAX_F0_HZ:
            filter_blend(
                &self.voice, tape_at(source, channel, start), self.analyser.sample_rate / slot.f0,
                slot.echo,
            )
        filter_apply(&self.voice, channel, MOST_GAIN / max(self.leveller.gain, 1))
    if self.breathes:
        breathe(self, slot, analyser_frame(self.analyser, index).envelope)
    if slot.exactness == 1:  # What overlap-add lost is made up too.
        source = audio
    leveller_apply(&self.leveller, &self.voice, source, start, slot.exactness, pause)


cdef float design(Reshaper* self, int64_t index, const Slot* slot, bint idle) noexcept nogil:
    """Make the filter of the frames about that one, and return how far they are a pause."""
    cdef float* gains = <float*>memset(self.gains, 0, MOST_POINTS * sizeof(float))
    cdef float weight, exactness = slot.exactness, pause = 0
    cdef float kept = 0.5 * logf(1 - slot.breath + 1e-20) if slot.breath else 0
    cdef const float* repair
    cdef const Slot* near
    cdef int i
    for i in range(-reach(self.exact), reach(self.exact) + 1):
        weight = (1 - exactness) * self.weights[0][SMOOTHING + i]
        weight += exactness * self.weights[1][SMOOTHING + i]
        near = reshaped(self, index + i)
        row_add(gains, near.change, weight, MOST_POINTS)
        pause += weight * near.pause
        repair = repair_for(self, index, index + i) if exactness and not idle else NULL
        if repair:
            row_add(gains, repair, exactness * weight, MOST_POINTS)
    for i in range(MOST_POINTS):
        gains[i] = max(-MOST_CUT, min(gains[i], MOST_BOOST) + kept)
    filter_design(&self.voice, gains)
    return pause


cdef bint all_pause(Reshaper* self, int64_t index) noexcept nogil:
    """Whether that frame is a pause, as are all that its filter is averaged over."""
    cdef int i
    for i in range(-SMOOTHING, SMOOTHING + 1):
        if reshaped(self, index + i).pause < 1:
            return False
    return True


cdef inline const float* repair_for(Reshaper* self, int64_t index, int64_t near) noexcept nogil:
    if index <= self.repaired + 1:
        return slot_of(self, min(near, self.repaired)).repair
    # One late frame's repair would do harm, but their mean holds.
    return self.usual_repair if analyser_frame(self.analyser, near).f0 else NULL


cdef void breathe(Reshaper* self, const Slot* slot, const float* heard) noexcept nogil:
    """Add white noise filtered to the wanted envelope, placed where the speaker is."""
    cdef int i, channel, hop = self.air.hop
    cdef float* noise = tape_extend(&self.noise, hop)
    cdef unsigned int bits
    # Uniform noise from -1 to 1 has a power of 1/3, spread over the sample rate.
    cdef float level = 0.5 * logf(3.0 * self.analyser.sample_rate * slot.breath + 1e-20)
    for i in range(hop):
        bits = (self.seed + i) * 0x9E3779B1u
        bits = (bits ^ (bits >> 16)) * 0x85EBCA6Bu
        bits = (bits ^ (bits >> 13)) * 0xC2B2AE35u
        noise[i] = <int>bits * <float>(1 / 2147483648.0) if slot.breath else 0
    self.seed += hop
    for i in range(self.air.points):
        self.gains[i] = heard[i] + min(slot.change[i], MOST_BOOST) + level
    filter_design(&self.air, self.gains)
    filter_take(&self.air, noise - hop)
    filter_apply(&self.air, 0, INFINITY)
    for channel in range(self.analyser.intake.audio.channels):
        row_add(
            self.voice.sums + channel * self.voice.stride, self.air.sums,
            self.analyser.intake.presence[channel], hop,
        )
