"""What is known of one person: their timbre, and the usual pitch that their excursions are from.

That pitch is the mean of their first seconds. Then it is settled, and only creeps.
"""

from libc.math cimport INFINITY, expf, fabsf, logf, sqrtf

from analysis.profile cimport PROFILE_BANDS
from analysis.timbre cimport HABIT, WEIGHT, timbre_likeness
from base.rows cimport clamp, row_add

# Pitch is in octaves, and time in hops of voicing.
cdef const float SETTLED_HOPS = 400  # two seconds, or about a sentence
cdef const float MEMORY_HOPS = 4000, LATELY_HOPS = 200
cdef const float CREEP = 4e-5  # a hop: 10 cents a second
cdef const float EXCURSION_CREEP = 0.15  # the share of that during one
cdef const float HEALING_CREEP = 4  # times that, if recent speech suits the timbre far better
cdef const float EXCURSION = 0.2  # from the usual pitch, for a second
cdef const float WARY_HOPS = 100  # heard, at which a rise is half suspected of being one
cdef const float MOOD = 0.1  # the deviation of a sentence's pitch
cdef const float INTONATION = 0.22, SYLLABLE_HOPS = 30  # that of a syllable's, and its length
cdef const float EXCITED = 0.2, EXCITED_RISE = 0.25, EXCITED_SPREAD = 0.6  # a share of speech
cdef const float HABIT_ERROR = 0.3  # the deviation of a usual pitch from what timbre suggests
cdef const float FAR = 0.55  # from the usual pitch: it may have been a laugh's, or creak's
cdef const float LAUGH = 0.4  # above what timbre suggests
cdef const float DOUBT_RATE = 0.4  # ln of the odds of that, for each hop and octave beyond


cdef void sample_add(Sample* self, const Sample* other) noexcept nogil:
    row_add(self.timbre.sums, other.timbre.sums, 1, WEIGHT + 1)
    row_add(self.shapes.sums, other.shapes.sums, 1, PROFILE_BANDS + 1)
    if other.weight:
        self.weight += other.weight
        self.squares += other.squares
        self.octaves += (other.octaves - self.octaves) * (other.weight / self.weight)


cdef Speaker person_speaker(const Person* self) noexcept nogil:
    return Speaker(self.heard.octaves, SETTLED_HOPS if self.settled else sample_hops(&self.heard))


cdef void person_profile(const Person* self, Profile* profile) noexcept nogil:
    cdef float weight = self.heard.shapes.sums[PROFILE_BANDS], scale = 1 / weight if weight else 0
    cdef int i
    for i in range(PROFILE_BANDS):
        profile.bands[i] = scale * self.heard.shapes.sums[i]
    profile.octaves, profile.hops = self.heard.octaves, person_speaker(self).hops if scale else 0


cdef inline float habit(const Timbre* timbre) noexcept nogil:
    return timbre.sums[HABIT] / timbre.sums[WEIGHT]


cdef inline float scatter(float hops) noexcept nogil:
    """The variance of the mean pitch of so much calm speech."""
    return MOOD * MOOD + INTONATION * INTONATION * SYLLABLE_HOPS / (hops + SYLLABLE_HOPS)


cdef void person_hear(Person* self, const Sample* run) noexcept nogil:
    cdef Sample* heard = &self.heard
    cdef float usual = heard.octaves, known = sample_hops(heard), hops = sample_hops(run)
    cdef float kept = MEMORY_HOPS / (MEMORY_HOPS + hops), most
    row_add(heard.timbre.sums, heard.timbre.sums, kept - 1, WEIGHT + 1)
    row_add(heard.shapes.sums, heard.shapes.sums, kept - 1, PROFILE_BANDS + 1)
    heard.weight *= kept
    heard.squares *= kept
    sample_add(heard, run)
    self.lately += (run.octaves - self.lately) * hops / (hops + min(known, LATELY_HOPS) + 1e-9)
    cdef float fitting = habit(&heard.timbre) if heard.timbre.sums[WEIGHT] else usual
    cdef float move = heard.octaves - usual
    cdef float rise = max(run.octaves - max(usual, fitting - MOOD), 0)
    if self.settled:
        most = CREEP * hops
        if fabsf(usual - fitting) > fabsf(self.lately - fitting) + EXCURSION:
            most *= HEALING_CREEP
        elif fabsf(self.lately - usual) > EXCURSION:
            most *= EXCURSION_CREEP
        move = clamp(move, -most, most)
    else:  # The more is known, the less a rise counts.
        rise *= known / (known + WARY_HOPS) / EXCURSION
        move /= 1 + rise * rise * rise * rise
    heard.octaves = usual + move
    self.settled |= sample_hops(heard) >= SETTLED_HOPS


cdef bint person_is_known(const Person* self) noexcept nogil:
    """Whether their usual pitch is settled, and isn't more like a laugh's."""
    cdef const Timbre* timbre = &self.heard.timbre
    cdef bint high = timbre.sums[WEIGHT] and self.heard.octaves > habit(timbre) + LAUGH
    return self.settled and not high


cdef void person_forget_pitch(Person* self) noexcept nogil:
    self.heard.weight = self.heard.squares = self.settled = 0


cdef inline float density(float off, float variance) noexcept nogil:
    return expf(-off * off / (2 * variance)) / sqrtf(variance)


cdef float chance(float off, float variance) noexcept nogil:
    """Of speech that is so far above a usual pitch, calm or not. It is never 0."""
    cdef float excited = density(off - EXCITED_RISE, EXCITED_SPREAD * EXCITED_SPREAD)
    return (1 - EXCITED) * density(off, variance) + EXCITED * excited + <float>1e-3


cdef float person_likeness(const Person* self, const Sample* heard) noexcept nogil:
    """ln of the odds that it is them, against a stranger."""
    if not (self.heard.timbre.sums[WEIGHT] and heard.timbre.sums[WEIGHT]):
        return 0
    cdef float off = heard.octaves - self.heard.octaves, doubt = scatter(sample_hops(heard))
    cdef float own = chance(off, doubt + scatter(sample_hops(&self.heard)) - MOOD * MOOD)
    off = heard.octaves - habit(&heard.timbre)
    cdef float stranger = chance(off, doubt + HABIT_ERROR * HABIT_ERROR)
    return timbre_likeness(&self.heard.timbre, &heard.timbre) + logf(own / stranger)


cdef float person_misjudged(const Person* self, const Sample* heard) noexcept nogil:
    """ln of the odds that `heard` has their usual pitch, and what came before was the excursion.

    It must suit their timbre better, and far better if it is higher, as excursions mostly are.
    """
    if not (self.heard.timbre.sums[WEIGHT] and heard.timbre.sums[WEIGHT]):
        return -INFINITY
    cdef float fitting = (habit(&self.heard.timbre) + habit(&heard.timbre)) / 2
    cdef float off = heard.octaves - self.heard.octaves
    cdef float gain = fabsf(self.heard.octaves - fitting) - fabsf(heard.octaves - fitting)
    if gain < (FAR if off > 0 else 0):
        return -INFINITY
    return DOUBT_RATE * sample_hops(heard) * (fabsf(off) - FAR)
