"""A learned voice's mapping: hear which sound is being said, and look up how the target says it.

Some of the speaker's own articulation is added where the sound is unlike the target's, and where
that articulation is far from the neighbours': a small difference is mostly the speaker, and a large
one mostly a wrong sound. What the encoder doesn't take for speech keeps its own envelope: a cough
just as it is, and voiced sound with the mean change of the last moments, so that it is still the
target's.
"""

from libc.math cimport logf, sqrtf
from libc.string cimport memcpy, memset

from analysis.content cimport (
    CONTENT_INPUTS, CONTENT_OUTPUTS, MOST_HEADS, SOUNDS, STEP_HOPS, Content, Encoder,
    content_init, content_inputs, content_reset, content_step, content_tell, encoder_read,
)
from analysis.grid cimport FORMANT_REACH, MOST_POINTS, loudness, sharpen
from analysis.person cimport person_profile
from analysis.profile cimport Profile
from base.arena cimport Arena, arena_floats, arena_take
from base.reader cimport read_number, read_room, read_rows
from base.rows cimport (
    clamp, padded, row_add, row_add_line, row_dot, row_scale_line, row_times_matrix
)
from engine.analyser cimport Analyser, Heard, analyser_frame
from engine.transform cimport Frame
from kernels.nearest cimport Table, table_blend, table_read
from transforms.model cimport Mapping

# In a key, beside a sound of length 1. Stored voices' keys were made with these.
cdef const float VOICING = 0.3
cdef const float PITCH = 1.6, MOST_PITCH = 0.3  # for each neper from the usual F0; up to so many
# Levels are in nepers: 1 is 8.7 dB.
cdef const float MOST_BOOST = 1.3, MOST_CUT = 0.8  # of a frame: beyond them, the mapping is lost
cdef const float LEVEL_SHARE = 0.7  # of the way from a sound's own loudness to the target's
cdef const float PAUSE_DOUBT = 0.16  # off a sound's length, away from speech: a cough is like an h
# A held note's neighbours change with its vibrato, which would sound like a changing vowel.
cdef const float SYLLABLE_HOPS = 80  # of voicing, after which it turns into one in as many again
cdef const float HELD_UNLIKE = 0.1  # the share from which it is steadied, in full at twice that
cdef const int STEADY_HOPS = 40  # over which the change is then averaged: a vibrato's period


cdef struct Ramp:  # a share that rises from 0 as a figure falls below `start`
    float start, slope


cdef struct Tuning:  # for one of the encoder's heads
    float contrast
    Ramp unlike  # of a sound's product with its neighbours: the articulation's share
    Ramp astray  # of 1 over the articulation's distance from theirs: more of that share
    Ramp strange  # of the sound's length: the share of the input's own envelope


cdef struct NearestModel:
    Model model
    Encoder encoder
    Table table
    Tuning tunings[MOST_HEADS]
    float* decoder  # (VALUE_WIDTH, band), from values whose first is 1 and last are differences


cdef struct NearestMapping:
    Mapping mapping
    const NearestModel* model
    Content content
    int band
    float* scores
    float level  # of speech
    float shape[MOST_POINTS]  # the last step's envelope, about that level
    float loudness  # that shape's
    float unlike, strange  # its shares
    float steady[MOST_POINTS]  # the mean change of the last `voiced` hops
    int voiced


cdef Ramp read_ramp(Reader* reader) noexcept nogil:
    cdef float start = read_number(reader, 0, 10)
    return Ramp(start, read_number(reader, 0, 100))


cdef inline float ramp_share(Ramp ramp, float figure) noexcept nogil:
    return clamp((ramp.start - figure) * ramp.slope, 0, 1)


cdef Model* nearest_model_read(Reader* reader, int band) noexcept nogil:
    cdef NearestModel* self = <NearestModel*>read_room(reader, sizeof(NearestModel))
    cdef int head
    if not self:
        return NULL
    self.model.open, self.model.adapts = open_mapping, True
    encoder_read(&self.encoder, reader)
    table_read(&self.table, reader, KEY_WIDTH, VALUE_WIDTH)
    for head in range(self.encoder.head_count):
        self.tunings[head].contrast = read_number(reader, 0, 4)
        self.tunings[head].unlike = read_ramp(reader)
        self.tunings[head].astray = read_ramp(reader)
        self.tunings[head].strange = read_ramp(reader)
    self.decoder = read_rows(reader, VALUE_WIDTH, band)
    return &self.model


cdef Mapping* open_mapping(const Model* base, Arena* arena, int band) noexcept nogil:
    cdef const NearestModel* model = <const NearestModel*>base
    cdef NearestMapping* self = <NearestMapping*>arena_take(arena, sizeof(NearestMapping))
    if not self:
        return NULL
    self.mapping = Mapping(predict, reset)
    self.model, self.band = model, band
    self.scores = arena_floats(arena, model.table.keys.outputs)
    content_init(&self.content, arena, &model.encoder)
    return &self.mapping


cdef void reset(Mapping* mapping) noexcept nogil:
    cdef NearestMapping* self = <NearestMapping*>mapping
    content_reset(&self.content)
    memset(self.steady, 0, sizeof(self.steady))
    self.voiced = 0


cdef float make_key(float* key, const float* sounds, float f0, float usual_log_f0) noexcept nogil:
    """Returns the length of `sounds`, which is short where the encoder is unsure."""
    cdef float length = sqrtf(row_dot(sounds, sounds, KEY_SOUNDS) + <float>1e-12)
    cdef int i
    for i in range(KEY_SOUNDS):
        key[i] = sounds[i] / length
    key[KEY_SOUNDS] = key[KEY_SOUNDS + 1] = 0
    if f0:
        key[KEY_SOUNDS] = VOICING
        key[KEY_SOUNDS + 1] = PITCH * clamp(logf(f0) - usual_log_f0, -MOST_PITCH, MOST_PITCH)
    return length


cdef int listen(NearestMapping* self, const Frame* frame) noexcept nogil:
    """Run the encoder as far past the frame as the latency allows, and return the head for that."""
    cdef const Encoder* encoder = &self.model.encoder
    cdef const Analyser* analyser = frame.analyser
    cdef const Heard* heard
    cdef float[CONTENT_INPUTS] inputs
    cdef Profile followed
    cdef int head = encoder.head_count - 1
    while head and frame.index + STEP_HOPS * encoder.heads[head].look > analyser.newest:
        head -= 1
    person_profile(analyser.follower.people, &followed)
    while self.content.steps <= frame.index // STEP_HOPS + encoder.heads[head].look:
        heard = analyser_frame(analyser, STEP_HOPS * self.content.steps)
        self.level = content_inputs(
            &self.content.levels, heard.envelope, analyser.points, heard.f0, heard.tone,
            frame.profile if frame.profile else &followed, inputs,
        )
        content_step(&self.content, inputs)
    return head


cdef float subtract(float* values, const float* heard) noexcept nogil:
    """Turn the values' articulation into the way to the one heard, and return its length."""
    cdef float power = 1e-9
    cdef int i
    for i in range(ARTICULATION):
        values[CEPSTRA + i] = heard[SOUNDS + i] - values[CEPSTRA + i]
        power += (i + 1) * values[CEPSTRA + i] * values[CEPSTRA + i]
    return sqrtf(power)


cdef void look_up(NearestMapping* self, int head, const Frame* frame) noexcept nogil:
    cdef const NearestModel* model = self.model
    cdef const Tuning* tuning = model.tunings + head
    cdef float[CONTENT_OUTPUTS] heard
    cdef float[KEY_WIDTH] key
    cdef float[VALUE_WIDTH] values
    cdef int i, band = model.model.band
    content_tell(&self.content, head, heard)
    cdef float length = make_key(key, heard, frame.f0, model.model.line.source)
    cdef float likeness = table_blend(&model.table, key, values, self.scores)
    likeness -= (row_dot(key, key, KEY_WIDTH) - 1) / 2  # the query's part of the squared distance
    self.unlike = ramp_share(tuning.unlike, length * likeness)
    self.strange = ramp_share(tuning.strange, length - PAUSE_DOUBT * frame.pause.likely)
    cdef float share = self.unlike + ramp_share(tuning.astray, 1 / subtract(values, heard))
    cdef float level = clamp(values[0], -30, 5)
    row_scale_line(values + CEPSTRA, min(share, 1), 0, ARTICULATION)
    values[0] = 1
    row_times_matrix(self.shape, values, model.decoder, VALUE_WIDTH, padded(band))
    for i in range(band):
        self.shape[i] = clamp(self.shape[i], -30, 5)
    sharpen(self.shape, band, FORMANT_REACH, 0, tuning.contrast)
    row_add_line(self.shape, level - loudness(self.shape, band), 0, band)
    self.loudness = loudness(self.shape, self.band) if self.band < band else level


cdef void predict(Mapping* mapping, const Frame* frame, float* wanted) noexcept nogil:
    cdef NearestMapping* self = <NearestMapping*>mapping
    cdef float[MOST_POINTS] change
    cdef int band = self.band
    memcpy(wanted, frame.envelope, band * sizeof(float))
    if frame.index < 0:
        return
    if not frame.index % STEP_HOPS:
        look_up(self, listen(self, frame), frame)
    cdef float now = loudness(frame.envelope, band), own = self.strange
    cdef float gain = clamp(LEVEL_SHARE * (self.loudness + self.level - now), -MOST_CUT, MOST_BOOST)
    memcpy(change, self.shape, sizeof(change))
    row_add(change, frame.envelope, -1, band)
    row_add_line(change, now + gain - self.loudness, 0, band)
    if frame.f0:
        self.voiced = min(self.voiced + 1, STEADY_HOPS)
        row_add(self.steady, self.steady, -1.0 / self.voiced, band)
        row_add(self.steady, change, 1.0 / self.voiced, band)
        own = max(own, held(frame) * clamp(self.unlike / HELD_UNLIKE - 1, 0, 1))
        row_add(wanted, self.steady, own, band)
    row_add(wanted, change, 1 - own, band)


cdef inline float held(const Frame* frame) noexcept nogil:
    return clamp(frame.voiced / SYLLABLE_HOPS - 1, 0, 1)
