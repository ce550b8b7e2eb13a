"""Follows who speaks.

Voicing comes in runs of a syllable or a few, and a turn can begin only with a run. So every few
hops, each recent run is tried as the start of a turn, by a stranger or by someone remembered. When
the odds favour that, the runs from there on are taken from one person and given to the other.
"""

from libc.math cimport expf, fabsf, log2f
from libc.string cimport memmove, memset

from analysis.person cimport (
    person_forget_pitch, person_hear, person_likeness, person_misjudged, person_speaker,
    sample_add, sample_hops,
)
from analysis.profile cimport shapes_hear
from analysis.timbre cimport WEIGHT, timbre_hear
from analysis.tone cimport steadiness_hear
from base.rows cimport clamp

cdef const int SPOKEN_HOPS = 120  # of a run: the rest is a held note, whose pitch says nothing
cdef const int SUNG_HOPS = 300  # of a run, after which the next is likely the same singer's
cdef const int PAUSE_HOPS = 60  # of a gap that is no longer just a consonant
cdef const int BRIEF_HOPS = 130  # of voicing in all, under which it may have been nobody
cdef const int JUDGING_HOPS = 8  # between trials
cdef const float LOUDNESS_POWER = 0.6  # of a hop's amplitude, for its weight: loud ones are high
cdef const float LOW_OCTAVES = 6.4  # 85 Hz, under which voicing is mostly creak or rumble
cdef const float PER_LOW_OCTAVE = 8  # nepers by which it counts as fainter
cdef const float OTHER_TONE = 0.7  # octaves from the last ones, at which a tone starts afresh
# Costs are minus ln of the odds.
cdef const float TURN_COST = 4, HASTY_COST = 10  # of a turn, and more without a pause before it
cdef const float SUNG_COST = 6  # more after a sung phrase
cdef const float RETURN_GAIN = 1  # for someone who has spoken before
cdef const float REVISION_COST = 2  # of giving a whole turn to someone else
cdef const float MOST_ODDS = 0.25  # ln of those that a hop can give: creak is brief, but strange
cdef const float FAINT_RATIO = 1.5  # of weights, 6 dB, from which a hop gives less

cdef enum:  # who may have spoken, beside the other `people`
    SAME = 0
    STRANGER = PEOPLE


cdef inline bint is_brief(const Person* person) noexcept nogil:
    return person_speaker(person).hops < BRIEF_HOPS


cdef void follower_reset(Follower* self) noexcept nogil:
    memset(self, 0, sizeof(Follower))


cdef void follower_rewind(Follower* self) noexcept nogil:
    """Get ready to hear the same recording again, from its start."""
    cdef int i
    if self.first.heard.weight:
        bring_forward(self, STRANGER)
        self.people[0] = self.first
    for i in range(PEOPLE):
        if i and is_brief(self.people + i):  # Heard twice, it would pass for somebody.
            memset(self.people + i, 0, sizeof(Person))
        self.people[i].settled = self.people[i].heard.weight != 0
    self.count = self.voiced = self.gap = self.tone = 0
    memset(&self.steadiness, 0, sizeof(Steadiness))
    report(self)


cdef void follower_hear(
    Follower* self, float f0, float loudness, bint tone, const float* envelope, int points
) noexcept nogil:
    """`envelope` is NULL unless it was wanted, and may be so even then."""
    steadiness_hear(&self.steadiness, f0)
    if not f0:
        self.gap = min(self.gap + 1, PAUSE_HOPS)
        return
    if self.steadiness.age == 1:
        begin_run(self)
    if tone and not self.tone:
        take_back(self)
    cdef Run* run = &self.toned if self.tone else self.runs + self.count - 1
    cdef Person* person = &self.machine if self.tone else &self.people[0]
    self.voiced += self.voiced < SUNG_HOPS
    cdef bint spoken = self.voiced <= SPOKEN_HOPS
    cdef float octaves = log2f(f0) if spoken else run.sample.octaves
    add_frame(&run.sample, octaves, loudness - PER_LOW_OCTAVE * max(LOW_OCTAVES - octaves, 0))
    if envelope and spoken:
        timbre_hear(&run.sample.timbre, envelope, points, octaves)
        shapes_hear(&run.sample.shapes, envelope, points)
    person[0] = run.before
    person_hear(person, &run.sample)
    if envelope and spoken and not self.tone and self.voiced % JUDGING_HOPS < TIMBRE_STRIDE:
        judge(self)
    report(self)


cdef void report(Follower* self) noexcept nogil:
    """A tone is followed only until somebody speaks."""
    self.speaker = person_speaker(&self.people[0] if self.people[0].heard.weight else &self.machine)


cdef void add_frame(Sample* sample, float octaves, float loudness) noexcept nogil:
    cdef double weight = expf(LOUDNESS_POWER * clamp(loudness, -40, 40))
    sample.weight += weight
    sample.squares += weight * weight
    sample.octaves += (octaves - sample.octaves) * (weight / sample.weight)


cdef void drop_runs(Follower* self, int count) noexcept nogil:
    self.count -= count
    memmove(self.runs, self.runs + count, self.count * sizeof(Run))


cdef void reunite(Follower* self) noexcept nogil:
    """A speaker who has turned out to be like someone better known is that person."""
    cdef Person* speaker = self.people
    cdef Person* known
    cdef int who
    for who in range(1, PEOPLE):
        known = self.people + who
        if not known.heard.timbre.sums[WEIGHT] > speaker.heard.timbre.sums[WEIGHT] > 0:
            continue
        if person_likeness(known, &speaker.heard) > 0:
            person_hear(known, &speaker.heard)
            memset(speaker, 0, sizeof(Person))
            bring_forward(self, who)
            self.count = 0
            return


cdef void begin_run(Follower* self) noexcept nogil:
    reunite(self)
    if self.count == RUNS:
        drop_runs(self, 1)
    cdef bint dismissed = self.gap == PAUSE_HOPS and self.count and is_brief(self.people)
    dismissed &= not self.people[0].doubted
    if dismissed:  # It may have been a ringtone or a cough. If not, a trial soon finds so.
        self.people[0].doubted = True
        bring_forward(self, 1 if self.people[1].heard.weight else STRANGER)
        self.count = 0
    cdef Run* run = self.runs + self.count
    memset(&run.sample, 0, sizeof(Sample))
    run.before = self.people[0]
    run.cost = TURN_COST + HASTY_COST * (1 - <float>self.gap / PAUSE_HOPS)
    if self.voiced >= SUNG_HOPS and not self.tone:
        run.cost += SUNG_COST
    if dismissed:
        run.cost = REVISION_COST
    self.count += 1
    self.voiced = self.gap = self.tone = 0


cdef void take_back(Follower* self) noexcept nogil:
    """The last run has turned out to be a tone."""
    self.count -= 1
    self.toned, self.tone = self.runs[self.count], True
    self.people[0], self.toned.before = self.toned.before, self.machine
    if fabsf(self.toned.sample.octaves - self.machine.heard.octaves) > OTHER_TONE:
        person_forget_pitch(&self.toned.before)


cdef float telling_hops(const Sample* since, const Sample* before) noexcept nogil:
    """Hops that are far fainter than the speaker's count for less."""
    cdef float hops = sample_hops(since)
    if not before.squares:
        return hops
    return clamp(FAINT_RATIO * since.weight * before.weight / before.squares, hops / 3, hops)


cdef void judge(Follower* self) noexcept nogil:
    cdef Sample since
    cdef const Run* run
    cdef float odds, own, best = 0
    cdef int i, who, start = 0, winner = -1
    memset(&since, 0, sizeof(since))
    for i in range(self.count - 1, -1, -1):
        run = self.runs + i
        sample_add(&since, &run.sample)
        if MOST_ODDS * telling_hops(&since, &run.before.heard) < run.cost:
            continue
        own = person_likeness(&run.before, &since)
        for who in range(PEOPLE + 1):
            if who == SAME:
                odds = person_misjudged(&run.before, &since) + min(own, 0) - run.cost
            elif who == STRANGER:
                odds = -own - run.cost
            elif not self.people[who].heard.weight:
                continue
            else:
                odds = person_likeness(self.people + who, &since) - own - run.cost
                odds += RETURN_GAIN * (run.cost > REVISION_COST)
            if odds > best:
                best, start, winner = odds, i, who
    if winner >= 0:
        hand_over(self, start, winner)


cdef void hand_over(Follower* self, int start, int who) noexcept nogil:
    cdef Person* person = self.people
    cdef int i
    drop_runs(self, start)
    person[0] = self.runs[0].before
    if who == SAME:
        person_forget_pitch(person)
    else:
        if not is_brief(person) and not self.first.heard.weight:
            self.first = person[0]
        bring_forward(self, who)
    self.runs[0].cost = REVISION_COST
    for i in range(self.count):
        self.runs[i].before = person[0]
        person_hear(person, &self.runs[i].sample)


cdef void bring_forward(Follower* self, int who) noexcept nogil:
    cdef Person chosen
    memset(&chosen, 0, sizeof(chosen))
    if who != STRANGER:
        chosen = self.people[who]
    if self.people[0].heard.weight:
        memmove(self.people + 1, self.people, min(who, PEOPLE - 1) * sizeof(Person))
    elif who != STRANGER:  # The one who spoke was nobody after all.
        memmove(self.people + who, self.people + who + 1, (PEOPLE - 1 - who) * sizeof(Person))
        memset(self.people + PEOPLE - 1, 0, sizeof(Person))
    self.people[0] = chosen
