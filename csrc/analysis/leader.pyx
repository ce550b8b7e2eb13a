"""Chooses the leader: the channel that holds the voice, and that analysis hears.

A voice is periodic, and rises above its channel's background. Noise, however loud, is not periodic,
and a fan or a tone doesn't rise. The analysis says how periodic the leader is. Another channel is
tracked, by its scout, only while it could win. Of channels that are alike, the loudest leads.
"""

from libc.math cimport INFINITY, copysignf, fabsf, sqrtf

from analysis.pitch cimport (
    MAX_F0_HZ, MIN_F0_HZ, hop_length, tracker_advance, tracker_clarity, tracker_init, tracker_reset
)
from base.arena cimport arena_take
from base.rows cimport clamp, row_dot
from base.tape cimport tape_at

cdef const int MEAN_HOPS = 20  # the memory of energies and scores: a short syllable
cdef const int SETTLING_HOPS = 4  # after which a mean, or a scout that has woken, is believed
cdef const float ALIKE = 0.9  # correlation from which two channels hold the same sound
cdef const float LOUDER = 2  # energy ratio that counts, so that the lead seldom changes
cdef const float MOST_STEP = 2  # amplitude ratio that a handover hides: more is a new sound
cdef const float RISEN = 8  # energy ratio to the background: more than rumble varies by
cdef const float RECOVERY = 1.004  # a hop's growth of the background: 3.5 dB a second
cdef const float DEEPEST = 1e-8  # the background's least share of the energy: 0 could not grow

# A score is near 1 for a clear voice.
cdef const float UNCLEAR = 0.7  # correlation that coloured noise often reaches
cdef const float HINT = 0.05  # the score of what only rises, or is only periodic
cdef const float NOTHING = 0.001  # the score under which any louder channel is as good a guess
cdef const float VOICE = 0.3  # the score that earns trust, which no hint can overturn
cdef const int TRUST_HOPS = 1000  # longer than a pause within one person's turn
cdef const float TRUSTED_MARGIN = 0.12, MARGIN = 0.01  # by which a score must beat the leader's
cdef const float LOYALTY = 1.3  # the ratio that it must beat too, unless its channel is louder


cdef void leader_init(Leader* self, Arena* arena, int sample_rate, int channels) noexcept nogil:
    cdef int i
    self.count, self.hop = channels, hop_length(sample_rate)
    self.channels = <Channel*>arena_take(arena, channels * sizeof(Channel))
    if self.channels:
        for i in range(channels):
            tracker_init(&self.channels[i].scout, arena, sample_rate, MIN_F0_HZ, MAX_F0_HZ, 1)


cdef void leader_reset(Leader* self) noexcept nogil:
    cdef Channel* channel
    cdef int i
    self.lead, self.age, self.trusted = Lead(0, 1), 0, 0
    for i in range(self.count):
        channel = self.channels + i
        channel.energy = channel.likeness = channel.score = 0
        channel.background, channel.scouted = INFINITY, 0
        tracker_reset(&channel.scout)


cdef bint leader_advance(Leader* self, const Tape* audio, float clarity) noexcept nogil:
    """Hear the last hop, given the leader's clarity. True if the lead passes to another sound."""
    cdef Lead* lead = &self.lead
    cdef Channel* leader = self.channels + lead.channel
    cdef int i, best = lead.channel
    self.age = min(self.age + 1, MEAN_HOPS)
    lead.gain += (copysignf(1, lead.gain) - lead.gain) / MEAN_HOPS
    self.contested = False
    measure(self, audio)
    for i in range(self.count):
        if is_alike(self.channels + i):
            self.channels[i].scouted = 0
            add_evidence(self.channels + i, clarity)
        else:
            self.contested |= self.channels[i].energy > 0
            add_evidence(self.channels + i, scout(self, i, audio))
    self.trusted = TRUST_HOPS if leader.score > VOICE else max(self.trusted - 1, 0)
    for i in range(self.count):
        if wins(self, self.channels + i) and (
            best == lead.channel or self.channels[i].score > self.channels[best].score
        ):
            best = i
    return best != lead.channel and hand_over(self, best)


cdef inline bint is_alike(const Channel* channel) noexcept nogil:
    return fabsf(channel.likeness) > ALIKE


cdef inline bint has_risen(const Channel* channel) noexcept nogil:
    return channel.energy > RISEN * channel.background


cdef void measure(Leader* self, const Tape* audio) noexcept nogil:
    """Correlation is normalised hop by hop, so that channels stay alike through a pan."""
    cdef const float* led = tape_at(audio, self.lead.channel, audio.end - self.hop)
    cdef const float* row
    cdef Channel* channel
    cdef float energy, match, led_energy = row_dot(led, led, self.hop)
    cdef int i
    for i in range(self.count):
        channel, row = self.channels + i, tape_at(audio, i, audio.end - self.hop)
        energy = led_energy if row == led else row_dot(row, row, self.hop)
        channel.energy += (energy - channel.energy) / self.age
        if row == led:
            channel.likeness = 1
        elif energy and channel.energy:
            match = row_dot(row, led, self.hop) / (sqrtf(energy) * sqrtf(led_energy) + <float>1e-30)
            channel.likeness += (match - channel.likeness) * (energy / channel.energy) / self.age
        if self.age >= SETTLING_HOPS:
            channel.background = min(RECOVERY * channel.background, channel.energy)
            channel.background = max(channel.background, DEEPEST * channel.energy)


cdef float scout(Leader* self, int index, const Tape* audio) noexcept nogil:
    """The clarity of a channel that is unlike the leader, or 0 if it could not win."""
    cdef Channel* channel = self.channels + index
    cdef const Channel* leader = self.channels + self.lead.channel
    cdef bint outdoes = channel.energy > LOUDER * leader.energy or leader.score < VOICE
    if not channel.energy or self.trusted and not (has_risen(channel) and outdoes):
        channel.scouted = 0
        return 0
    tracker_advance(&channel.scout, tape_at(audio, index, audio.end))
    channel.scouted = min(channel.scouted + 1, SETTLING_HOPS)
    return tracker_clarity(&channel.scout) if channel.scouted == SETTLING_HOPS else 0


cdef void add_evidence(Channel* channel, float clarity) noexcept nogil:
    cdef float periodic = clamp((clarity - UNCLEAR) / (1 - UNCLEAR), 0, 1)
    cdef float evidence = HINT + periodic if has_risen(channel) else HINT * periodic
    channel.score += (evidence - channel.score) / MEAN_HOPS


cdef bint wins(const Leader* self, const Channel* channel) noexcept nogil:
    cdef const Channel* leader = self.channels + self.lead.channel
    cdef bint louder = channel.energy > LOUDER * leader.energy
    if is_alike(channel):  # In a pause, that may be a noise that both microphones hear.
        return louder and (has_risen(channel) or not self.trusted)
    if louder and not self.trusted and leader.score < NOTHING:
        return True
    cdef float margin = TRUSTED_MARGIN if self.trusted else MARGIN
    return channel.score > (1 if louder else LOYALTY) * leader.score + margin


cdef bint hand_over(Leader* self, int index) noexcept nogil:
    """The gain makes up for the change, so that what analysis hears doesn't flip or step."""
    cdef Lead* lead = &self.lead
    cdef Channel* new = self.channels + index
    cdef float likeness = new.likeness, old_energy = self.channels[lead.channel].energy
    cdef bint alike = is_alike(new)
    cdef float step = clamp(sqrtf(new.energy / old_energy), 1, MOST_STEP) if alike else 1
    cdef int i
    lead.channel, lead.gain = index, lead.gain / copysignf(step, likeness)
    for i in range(self.count):
        self.channels[i].likeness *= likeness
    new.likeness = 1
    return not alike
