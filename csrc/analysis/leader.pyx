"""Chooses the leader: the channel that holds the voice, and that analysis hears.

A voice is periodic, and rises above its channel's background. Noise, however loud, is not periodic,
and a fan or a tone doesn't rise. The analysis says how periodic the leader is. Another channel is
tracked, by its scout, only while it could win. Of channels that are alike, the loudest leads.
"""

from libc.math cimport INFINITY

from analysis.pitch cimport (
    MAX_F0_HZ, MIN_F0_HZ, hop_length, tracker_advance, tracker_clarity, tracker_init, tracker_reset
)
from base.arena cimport arena_take
from base.rows cimport clamp, row_dot
from base.tape cimport tape_at

cdef const int MEAN_HOPS = 20  # the memory of energies, products and scores: a short syllable
cdef const int SETTLING_HOPS = 4  # after which a mean, or a scout that has woken, is believed
cdef const float ALIKE = 0.8  # squared correlation from which two channels hold the same sound
cdef const float LOUDER = 2  # energy ratio that counts, so that the lead seldom changes
cdef const float RISEN = 8  # energy ratio to the background: more than rumble varies by
cdef const float RECOVERY = 1.004  # a hop's growth of the background: 3.5 dB a second

# A score is near 1 for a clear voice.
cdef const float UNCLEAR = 0.7  # correlation that coloured noise often reaches
cdef const float HINT = 0.05  # the score of what only rises, or is only periodic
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
    self.channel, self.polarity, self.age, self.trusted = 0, 1, 0, 0
    for i in range(self.count):
        channel = self.channels + i
        channel.energy = channel.product = channel.score = 0
        channel.background, channel.scouted = INFINITY, 0
        tracker_reset(&channel.scout)


cdef bint leader_advance(Leader* self, const Tape* audio, float clarity) noexcept nogil:
    """Hear the last hop, given the leader's clarity. True if the lead passes to another sound."""
    cdef Channel* leader = self.channels + self.channel
    cdef int i, best = self.channel
    self.age = min(self.age + 1, MEAN_HOPS)
    for i in range(self.count):
        measure(self, i, audio)
    for i in range(self.count):
        if is_alike(self.channels + i, leader):
            self.channels[i].scouted = 0
            add_evidence(self.channels + i, clarity)
        else:
            add_evidence(self.channels + i, scout(self, i, audio))
    self.trusted = TRUST_HOPS if leader.score > VOICE else max(self.trusted - 1, 0)
    for i in range(self.count):
        if wins(self, self.channels + i) and (
            best == self.channel or self.channels[i].score > self.channels[best].score
        ):
            best = i
    return best != self.channel and hand_over(self, best)


cdef inline bint is_alike(const Channel* channel, const Channel* leader) noexcept nogil:
    cdef double product = channel.product
    return channel == leader or product * product > ALIKE * <double>channel.energy * leader.energy


cdef inline bint has_risen(const Channel* channel) noexcept nogil:
    return channel.energy > RISEN * channel.background


cdef void measure(Leader* self, int index, const Tape* audio) noexcept nogil:
    cdef Channel* channel = self.channels + index
    cdef const float* row = tape_at(audio, index, audio.end - self.hop)
    cdef const float* led = tape_at(audio, self.channel, audio.end - self.hop)
    channel.energy += (row_dot(row, row, self.hop) - channel.energy) / self.age
    channel.product += (row_dot(row, led, self.hop) - channel.product) / self.age
    if self.age >= SETTLING_HOPS:
        channel.background = min(RECOVERY * channel.background, channel.energy)
        channel.background = max(channel.background, 1e-8 * channel.energy)


cdef float scout(Leader* self, int index, const Tape* audio) noexcept nogil:
    """The clarity of a channel that is unlike the leader, or 0 if it could not win."""
    cdef Channel* channel = self.channels + index
    cdef const Channel* leader = self.channels + self.channel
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
    cdef const Channel* leader = self.channels + self.channel
    cdef bint louder = channel.energy > LOUDER * leader.energy
    if is_alike(channel, leader):  # In a pause, that may be a noise that both microphones hear.
        return louder and (has_risen(channel) or not self.trusted)
    if louder and not self.trusted and leader.score < 0.1 * MARGIN:
        return True
    cdef float margin = TRUSTED_MARGIN if self.trusted else MARGIN
    return channel.score > (1 if louder else LOYALTY) * leader.score + margin


cdef bint hand_over(Leader* self, int index) noexcept nogil:
    """The polarity follows the channel's, so that what analysis hears doesn't flip."""
    cdef Channel* old = self.channels + self.channel
    cdef Channel* new = self.channels + index
    cdef bint alike = is_alike(new, old)
    cdef float share = new.product / (old.energy + <float>1e-30)
    cdef int i
    if share < 0:
        self.polarity = -self.polarity
    for i in range(self.count):
        self.channels[i].product *= share
    new.product, self.channel = new.energy, index
    return not alike
