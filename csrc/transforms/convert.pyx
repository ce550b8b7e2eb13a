"""Convert, which is what every trained voice does: map log F0, and morph towards an envelope.

Its value is the amount, and its settings are a voice's block: see docs/voice-format.md.
"""

from libc.math cimport INFINITY, M_LN2, exp2f, fabsf, log2f
from libc.stdint cimport INT64_MIN, int64_t
from libc.string cimport memcpy

from analysis.grid cimport LEAST_BAND, MOST_POINTS, SPEECH_POINTS, grid, grid_points, usable_points
from analysis.person cimport Speaker
from base.arena cimport arena_take
from base.header cimport PYVT_NEWER, PYVT_OFFLINE_ONLY
from base.reader cimport read_int, read_number, read_version, refuse
from base.rows cimport clamp, row_sum
from engine.transform cimport Frame, change_speech, insist
from transforms.gmm_mapping cimport gmm_model_read
from transforms.lsp_mapping cimport lsp_model_read
from transforms.model cimport Mapping, Model, PitchLine, line_shift, pitch_line
from transforms.nearest_mapping cimport nearest_model_read

cdef enum:
    KEPT_FRAMES = 8  # more than are smoothed over; a power of two

cdef const float MOST_CHANGE = 100  # nepers: beyond any real voice's, and it stops NaN
cdef const int EDGE_POINTS = 5  # about 1 kHz, whose mean change goes on above the trained band
cdef const float EDGE_RATE = 0.3  # the share of the way to it that each point goes
cdef const float MOST_AIR_BOOST = 0.5  # nepers: training says nothing of that band, mostly hiss
# Below its new fundamental, voiced sound holds only traces of the old one and of uneven grains.
cdef const float UNDERTONE_CUT = 1.5  # nepers, 13 dB
cdef const float UNDERTONE_EDGE = 0.9  # the share of F0 at which the cut starts
cdef const float UNDERTONE_SLOPE = 0.3  # the share of F0 over which it sets in
# A high note's fundamental may fall between the formants, and the note then seem an octave higher.
cdef const float HIGH_F0_HZ = 320  # above nearly all speech
cdef const float MOST_DIP = 0.7, MOST_LACK = 3  # nepers under the second harmonic; made up at most
cdef const float HARMONIC_REACH = 0.15  # the share of F0 within which a harmonic is looked for


cdef struct Convert:
    Transform transform
    const Model* model
    Mapping* mapping
    int points, band  # of the envelope, and how many of those are mapped
    int64_t newest
    float changes[KEPT_FRAMES][MOST_POINTS]


cdef PitchLine read_line(Reader* reader) noexcept nogil:
    cdef double min_hz = read_number(reader, 40, 1000), max_hz = read_number(reader, min_hz, 2000)
    cdef double source = read_number(reader, 3, 8), target = read_number(reader, 3, 8)
    return pitch_line(min_hz, max_hz, source, target, read_number(reader, 0, 4))


cdef const void* convert_read(Reader* reader) noexcept nogil:
    cdef Model* model
    read_version(reader, VOICE_BLOCK_VERSION)
    cdef int method = read_int(reader, 0, 255)
    if not GMM_METHOD <= method <= NEAREST_METHOD:
        refuse(reader, PYVT_OFFLINE_ONLY if method == OFFLINE_METHOD else PYVT_NEWER)
    cdef PitchLine line = read_line(reader)
    cdef int band = read_int(reader, LEAST_BAND, SPEECH_POINTS)
    if method == NEAREST_METHOD:
        model = nearest_model_read(reader, band)
    elif method == LSP_METHOD:
        model = lsp_model_read(reader, band)
    else:
        model = gmm_model_read(reader, band, method == DFW_GMM_METHOD)
    if model:
        model.line, model.band = line, band
    return model


cdef Transform* convert_new(Arena* arena, const void* settings, int sample_rate) noexcept nogil:
    cdef Convert* self = <Convert*>arena_take(arena, sizeof(Convert))
    if not self:
        return NULL
    self.model = <const Model*>settings
    self.points = grid_points(sample_rate)
    self.band = min(self.model.band, usable_points(sample_rate))
    self.mapping = self.model.open(self.model, arena, self.band)
    self.transform.shift, self.transform.reshape, self.transform.reset = shift, reshape, reset
    self.transform.exact = True
    if self.model.adapts:
        self.transform.follows, self.transform.profiles = follows, True
    return &self.transform


cdef bint follows(const double* values) noexcept nogil:
    return values[0] != 0


cdef void reset(Transform* transform) noexcept nogil:
    cdef Convert* self = <Convert*>transform
    self.newest = INT64_MIN
    if self.mapping.reset:
        self.mapping.reset(self.mapping)


cdef inline float to_source(const Convert* self, const Speaker* speaker) noexcept nogil:
    """Octaves from a calibrated or followed speaker's mean to the one that was trained on."""
    cdef bint moves = self.transform.calibrated or self.model.adapts
    return self.model.line.source / M_LN2 - speaker.octaves if moves else 0


cdef float shift(
    const Transform* transform, const double* values, float octaves, const Speaker* speaker
) noexcept nogil:
    cdef const Convert* self = <const Convert*>transform
    cdef Speaker guess = Speaker(speaker.octaves if speaker.hops else octaves, 0)
    cdef float offset = to_source(self, &guess)
    return values[0] * (offset + line_shift(&self.model.line, octaves + offset))


cdef const float* predicted_change(Convert* self, Frame* frame) noexcept nogil:
    cdef float* change = self.changes[frame.index & (KEPT_FRAMES - 1)]
    cdef Frame as_source
    cdef int i
    if frame.index > self.newest:
        self.newest = frame.index
        as_source = frame[0]
        as_source.f0 *= exp2f(to_source(self, &frame.speaker))
        self.mapping.predict(self.mapping, &as_source, change)
        for i in range(self.band):
            change[i] = clamp(change[i] - frame.envelope[i], -MOST_CHANGE, MOST_CHANGE)
    return change


cdef void keep_fundamental(
    const Convert* self, const Frame* frame, float* change, float f0
) noexcept nogil:
    cdef const float* hz = grid().hz
    cdef float[2] levels = [-INFINITY, -INFINITY]  # that are wanted about the first two harmonics
    cdef int i, harmonic
    for i in range(self.band):
        harmonic = <int>(hz[i] / f0 + 0.5)
        if 1 <= harmonic <= 2 and fabsf(hz[i] / f0 - harmonic) < HARMONIC_REACH:
            levels[harmonic - 1] = max(levels[harmonic - 1], frame.envelope[i] + change[i])
    cdef float lack = clamp(levels[1] - levels[0] - MOST_DIP, 0, MOST_LACK)
    lack *= min(f0 / HIGH_F0_HZ - 1, HARMONIC_REACH) / HARMONIC_REACH
    for i in range(self.band if lack else 0):
        change[i] += lack * clamp(2 - 4 * fabsf(hz[i] / f0 - 1.1), 0, 1)


cdef void reshape(Transform* transform, const double* values, Frame* frame) noexcept nogil:
    cdef Convert* self = <Convert*>transform
    cdef const float* hz = grid().hz
    cdef float change[MOST_POINTS]
    cdef float amount = values[0], f0 = frame.f0
    cdef int i
    if f0:
        f0 *= exp2f(shift(transform, values, log2f(f0), &frame.speaker))
    memcpy(change, predicted_change(self, frame), sizeof(change))
    for i in range(self.band):
        if hz[i] >= UNDERTONE_EDGE * f0:
            break
        change[i] -= UNDERTONE_CUT * clamp((UNDERTONE_EDGE - hz[i] / f0) / UNDERTONE_SLOPE, 0, 1)
    if f0 > HIGH_F0_HZ:
        keep_fundamental(self, frame, change, f0)
    cdef float edge = row_sum(&change[self.band - EDGE_POINTS], EDGE_POINTS) / EDGE_POINTS
    edge = min(edge, MOST_AIR_BOOST)
    for i in range(self.band, self.points):
        change[i] = change[i - 1] + EDGE_RATE * (edge - change[i - 1])
    change_speech(frame, change, amount, self.points)
    insist(frame, amount)
