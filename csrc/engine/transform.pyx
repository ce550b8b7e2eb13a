"""A cascade: a list of transforms, each of which gets what the one before made.

That goes for the speaker's mean pitch too, so no transform has to follow the speaker itself.
"""

from libc.math cimport exp2f, log2f
from libc.string cimport memcpy

from analysis.pitch cimport MAX_F0_HZ, MIN_F0_HZ
from base.control cimport control_at
from base.reader cimport read_number, require
from base.realtime cimport load_number
from base.rows cimport clamp, row_add
from engine.analyser cimport Heard, analyser_frame

cdef const float MOST_OCTAVES = 16.6  # above 1 Hz: a cascade's shifts could compound to infinity
cdef const float RUMBLE_POINTS = 6  # to 250 Hz: a gain that moved there would spread it upwards
cdef const float CERTAIN = 1e9  # hops of voicing that a calibration counts for


cdef void change_speech(Frame* frame, float* change, float amount, int points) noexcept nogil:
    """Add to the envelope, but raise nothing in a pause, and leave the bare room as it is."""
    cdef float speech = 1 - frame.pause.likely, stir = frame.pause.likely - frame.pause.bare
    cdef int i
    for i in range(points if frame.pause.likely else 0):
        change[i] *= speech + (change[i] < 0) * stir * clamp(i / RUMBLE_POINTS - 1, 0, 1)
    row_add(frame.envelope, change, amount, points)


cdef double read_pitch(Reader* reader) noexcept nogil:
    """A mean pitch in Hz, or 0 for none."""
    cdef double hz = read_number(reader, 0, MAX_F0_HZ)
    return hz if require(reader, not hz or hz >= MIN_F0_HZ) else 0


cdef void cascade_calibrate(
    Transform* first, Transform* transform, double speaker_hz, const float* profile
) noexcept nogil:
    """One person speaks into a cascade, so the first calibration holds for all of it."""
    transform.calibrated = speaker_hz != 0
    if speaker_hz and not first.known.hops:
        first.known = Speaker(log2f(speaker_hz), CERTAIN)
        if profile:
            memcpy(first.profile.bands, profile, sizeof(first.profile.bands))
            first.profile.octaves, first.profile.hops = first.known.octaves, CERTAIN


cdef bint cascade_follows(const Transform* transform) noexcept nogil:
    """Whether, as its parameters are now, it needs the analyser's speaker."""
    cdef double values[MOST_PARAMETERS]
    cdef const Transform* first = transform
    cdef bint known
    cdef int i
    while transform:
        for i in range(transform.control_count):
            values[i] = load_number(transform.controls[i].parameter)
        known = (first.profile.hops if transform.profiles else first.known.hops) != 0
        if transform.follows and not known and transform.follows(values):
            return True
        transform = transform.next
    return False


cdef void cascade_reset(Transform* transform) noexcept nogil:
    while transform:
        if transform.reset:
            transform.reset(transform)
        transform = transform.next


cdef inline float bounded_shift(
    const Transform* transform, const double* values, float octaves, const Speaker* speaker
) noexcept nogil:
    cdef float shift = transform.shift(transform, values, octaves, speaker)
    return clamp(shift, min(-octaves, 0), max(MOST_OCTAVES - octaves, 0))


cdef inline float move(
    const Transform* transform, const double* values, float f0, Speaker* speaker
) noexcept nogil:
    """The F0 that the next transform gets. The speaker's mean is moved for it too."""
    if f0:
        f0 *= exp2f(bounded_shift(transform, values, log2f(f0), speaker))
    if transform.next:
        speaker.octaves += bounded_shift(transform, values, speaker.octaves, speaker)
    return f0


cdef float cascade_pitch(
    Transform* transform, float f0, Speaker speaker, double time
) noexcept nogil:
    """The F0 that is wanted at sample `time`."""
    cdef double values[MOST_PARAMETERS]
    cdef int i
    if transform and transform.known.hops:
        speaker = transform.known
    while transform:
        if transform.shift:
            for i in range(transform.control_count):
                values[i] = control_at(transform.controls + i, time)
            f0 = move(transform, values, f0, &speaker)
        transform = transform.next
    return f0


cdef bint cascade_tune(Transform* transform, double time) noexcept nogil:
    """Give `cascade_reshape` the values of sample `time`. Returns whether any has changed."""
    cdef bint changed = False
    cdef double value
    cdef int i
    while transform:
        for i in range(transform.control_count):
            value = control_at(transform.controls + i, time)
            changed |= value != transform.values[i]
            transform.values[i] = value
        transform = transform.next
    return changed


cdef Frame cascade_reshape(
    Transform* transform, const Analyser* analyser, int64_t index, float* envelope
) noexcept nogil:
    """The wanted frame, whose envelope is put in `envelope`."""
    cdef const Heard* heard = analyser_frame(analyser, index)
    cdef Frame frame
    frame.analyser, frame.profile = analyser, &transform.profile if transform.profile.hops else NULL
    frame.index, frame.f0, frame.speaker, frame.envelope = index, heard.f0, heard.speaker, envelope
    frame.tone, frame.voiced, frame.pause = heard.tone, heard.voiced, heard.pause
    frame.breath = frame.exactness = frame.echo = 0
    if transform.known.hops:
        frame.speaker = transform.known
    memcpy(envelope, heard.envelope, sizeof(heard.envelope))
    while transform:
        if transform.reshape:
            transform.reshape(transform, transform.values, &frame)
        if transform.shift:
            frame.f0 = move(transform, transform.values, frame.f0, &frame.speaker)
        transform = transform.next
    return frame
