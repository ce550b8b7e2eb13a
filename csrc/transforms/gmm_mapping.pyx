"""The `gmm` method's mapping: describe, encode, regress, decode.

`dfw-gmm` is the same, with the reverse of its formant warp before decoding.
"""

from libc.string cimport memcpy, memset

from analysis.description cimport EXTRAS, Levels, describe
from analysis.grid cimport FORMANT_REACH, LEAST_BAND, loudness, sharpen
from base.arena cimport Arena, arena_floats, arena_state_floats, arena_take
from base.reader cimport read_int, read_number, read_numbers, read_room, read_rows, require
from base.rows cimport clamp, padded, row_times_matrix
from engine.transform cimport Frame
from kernels.regression cimport AUDIBLE_MARGIN, Regression, regression_predict, regression_read
from transforms.model cimport Mapping
from transforms.narrowing cimport narrowed_encoder
from transforms.predicted_warp cimport PredictedWarp, predicted_warp_move, predicted_warp_read

# Levels are in nepers: 1 is 8.7 dB.
cdef const float MOST_BOOST = 1.3, MOST_CUT = 0.8  # of a frame: beyond them, the mapping is lost
cdef const double MOST_SCATTER = 1e6


cdef struct GmmModel:
    Model model
    int lags, lag_hops
    float contrast
    Regression regression
    float* encoder  # (lags, band + EXTRAS, inputs): the newest frame, then others `lag_hops` apart
    float* decoder  # (outputs + EXTRAS, band)
    double* scatter  # the mean outer product of the source's descriptions
    bint warps
    PredictedWarp warp


cdef struct GmmMapping:
    Mapping mapping
    const GmmModel* model
    const float* encoder
    int band, width, heard
    Levels levels
    float* history
    float* context
    float* inputs
    float* outputs
    float* scratch
    float* warp_scratch


cdef Model* gmm_model_read(Reader* reader, int band, bint warps) noexcept nogil:
    cdef GmmModel* self = <GmmModel*>read_room(reader, sizeof(GmmModel))
    cdef int width = band + EXTRAS
    if not self:
        return NULL
    self.model.open, self.warps = open_mapping, warps
    self.lags = read_int(reader, 1, MOST_LAGS)
    self.lag_hops = read_int(reader, 1, MOST_LAGS)
    self.contrast = read_number(reader, 0, 2)
    regression_read(&self.regression, reader)
    self.encoder = read_rows(reader, self.lags * width, self.regression.inputs)
    self.decoder = read_rows(reader, self.regression.outputs + EXTRAS, band)
    self.scatter = read_numbers(reader, width * width, MOST_SCATTER)
    if warps:
        predicted_warp_read(&self.warp, reader)
        require(reader, self.warp.size == self.regression.outputs)
        require(reader, self.warp.formants.inputs <= self.regression.inputs)
    return &self.model


cdef Mapping* open_mapping(const Model* base, Arena* arena, int band) noexcept nogil:
    cdef const GmmModel* model = <const GmmModel*>base
    cdef GmmMapping* self = <GmmMapping*>arena_take(arena, sizeof(GmmMapping))
    if not self:
        return NULL
    self.mapping = Mapping(predict, reset)
    self.model, self.band, self.width, self.encoder = model, band, band + EXTRAS, model.encoder
    if band < base.band:
        self.encoder = narrowed_encoder(
            arena, model.encoder, model.lags, padded(model.regression.inputs), model.scatter,
            base.band, band,
        )
    self.history = arena_floats(arena, model.lags * model.lag_hops * self.width)
    self.context = arena_floats(arena, model.lags * self.width)
    self.inputs = arena_floats(arena, model.regression.inputs)
    self.outputs = arena_floats(arena, model.regression.outputs + EXTRAS)
    self.scratch = arena_state_floats(arena, model.regression.scratch_size)
    self.warp_scratch = arena_state_floats(arena, model.warp.scratch_size)
    return &self.mapping


cdef void reset(Mapping* mapping) noexcept nogil:
    cdef GmmMapping* self = <GmmMapping*>mapping
    memset(&self.levels, 0, sizeof(Levels))
    self.heard = -1


cdef void recall(GmmMapping* self) noexcept nogil:
    """Keep the description at the start of `context`, and put the earlier ones after it."""
    cdef int i, width = self.width, lag_hops = self.model.lag_hops
    cdef int kept = self.model.lags * lag_hops
    cdef size_t size = width * sizeof(float)
    if self.heard < 0:
        for i in range(kept):
            memcpy(self.history + i * width, self.context, size)
    self.heard = (self.heard + 1) % kept
    memcpy(self.history + self.heard * width, self.context, size)
    for i in range(1, self.model.lags):
        memcpy(
            self.context + i * width,
            self.history + (self.heard + kept - i * lag_hops) % kept * width,
            size,
        )


cdef void predict(Mapping* mapping, const Frame* frame, float* wanted) noexcept nogil:
    cdef GmmMapping* self = <GmmMapping*>mapping
    cdef const GmmModel* model = self.model
    cdef int i, outputs = model.regression.outputs
    cdef float level = describe(
        &self.levels, frame.envelope, frame.f0, frame.tone, self.band, model.model.line.source,
        self.context,
    )
    recall(self)
    row_times_matrix(
        self.inputs, self.context, self.encoder, model.lags * self.width,
        padded(model.regression.inputs),
    )
    regression_predict(&model.regression, self.inputs, self.outputs, AUDIBLE_MARGIN, self.scratch)
    if model.warps:
        predicted_warp_move(&model.warp, self.inputs, self.outputs, True, self.warp_scratch)
    memcpy(self.outputs + outputs, self.context + self.band, EXTRAS * sizeof(float))
    row_times_matrix(
        wanted, self.outputs, model.decoder, outputs + EXTRAS, padded(model.model.band)
    )
    for i in range(self.band):
        wanted[i] = clamp(wanted[i], -30, 5)
    # A conditional mean fills the valleys between formants, which sounds muffled.
    sharpen(wanted, self.band, FORMANT_REACH, 0, model.contrast)
    level = bounded_level(self, frame, wanted, level)
    for i in range(self.band):
        wanted[i] += level


cdef float bounded_level(
    GmmMapping* self, const Frame* frame, const float* wanted, float level
) noexcept nogil:
    """What to add to `wanted`: the speech level, unless that changes the frame too much."""
    cdef float now = loudness(frame.envelope, self.band), made = loudness(wanted, self.band)
    cdef float gain = clamp(made + level - now, -MOST_CUT, MOST_BOOST)
    # Within 9 dB of the noise floor it is a pause, which is never raised.
    cdef float height = loudness(frame.envelope, LEAST_BAND) - self.levels.floor
    return now + min(gain, MOST_BOOST * clamp((height - 1) / 2, 0, 1)) - made
