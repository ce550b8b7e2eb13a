"""The content encoder: what is being said, whoever says it. tools/train_content.py makes it.

It is causal, and takes a step every other hop. Each block adds to the state a two-layer network's
view of the normalised state twice `dilation` steps ago, once, and now. Each head is linear.
Stored voices hold weights, so the inputs must keep their meaning.
"""

from libc.math cimport sqrtf
from libc.string cimport memcpy, memset

from analysis.description cimport DEEPEST, EXTRAS, describe
from base.arena cimport arena_floats, arena_state_floats
from base.reader cimport read_int, read_rows
from base.rows cimport clamp, row_add, row_dot, row_scale_line, row_sum, row_times_matrix
from kernels.layer cimport MOST_LAYER_INPUTS, layer_apply, layer_read

cdef enum:
    TAPS = 3
    KEPT_STEPS = 32  # a power of two

cdef const float MIDDLE_LOG_F0 = 5.14, MIDDLE_OCTAVES = 7.41  # 170 Hz
cdef const float DOUBTED_HOPS = 100, TRUSTED_HOPS = 400  # a profile counts by half; at its most
cdef const float MISSING = -1000  # nepers, for points that the sample rate lacks


cdef void encoder_read(Encoder* self, Reader* reader) noexcept nogil:
    cdef int i, look = -1
    self.width = read_int(reader, 1, MOST_LAYER_INPUTS // TAPS)
    self.hidden = read_int(reader, self.width, MOST_LAYER_INPUTS)
    self.block_count = read_int(reader, 1, MOST_BLOCKS)
    self.head_count = read_int(reader, 1, MOST_HEADS)
    self.first = read_rows(reader, CONTENT_INPUTS + 1, self.width)
    for i in range(self.block_count):
        self.blocks[i].dilation = read_int(reader, 1, (KEPT_STEPS - 1) // (TAPS - 1))
        layer_read(&self.blocks[i].widen, reader, TAPS * self.width, self.hidden)
        layer_read(&self.blocks[i].narrow, reader, self.hidden, self.width)
    for i in range(self.head_count):
        self.heads[i].look = look = read_int(reader, look + 1, MOST_LOOK if i else 0)
        layer_read(&self.heads[i].layer, reader, self.width, CONTENT_OUTPUTS)


cdef void content_init(Content* self, Arena* arena, const Encoder* encoder) noexcept nogil:
    self.encoder = encoder
    self.history = arena_state_floats(arena, encoder.block_count * KEPT_STEPS * encoder.width)
    self.state = arena_floats(arena, encoder.width)
    self.taps = arena_floats(arena, TAPS * encoder.width)
    self.hidden = arena_floats(arena, encoder.hidden)


cdef void content_reset(Content* self) noexcept nogil:
    memset(&self.levels, 0, sizeof(Levels))
    self.steps = 0


cdef float content_inputs(
    Levels* levels, const float* envelope, int points, float f0, bint tone, const Profile* profile,
    float* inputs,
) noexcept nogil:
    """Write a frame's description, less its 1. Then the profile times its trust, and the trust.

    Returns the speech level.
    """
    cdef float[PROFILE_POINTS] whole
    cdef float hops = min(profile.hops, TRUSTED_HOPS), trust = hops / (hops + DOUBTED_HOPS)
    cdef int i
    for i in range(PROFILE_POINTS):
        whole[i] = envelope[i] if i < points else MISSING
    cdef float level = describe(levels, whole, f0, tone, PROFILE_POINTS, MIDDLE_LOG_F0, inputs)
    inputs += PROFILE_POINTS + EXTRAS - 1
    for i in range(PROFILE_BANDS):
        inputs[i] = trust * (profile.bands[i] if 4 * i < points else DEEPEST)
    inputs[PROFILE_BANDS] = trust * clamp(profile.octaves - MIDDLE_OCTAVES, -1.2, 1.2)
    inputs[PROFILE_BANDS + 1] = trust
    return level


cdef void normalise(float* y, const float* x, int count) noexcept nogil:
    cdef float mean = row_sum(x, count) / count
    cdef int i
    for i in range(count):
        y[i] = x[i] - mean
    row_scale_line(y, 1 / sqrtf(row_dot(y, y, count) / count + <float>1e-5), 0, count)


cdef void content_step(Content* self, const float* inputs) noexcept nogil:
    cdef const Encoder* encoder = self.encoder
    cdef int b, i, width = encoder.width
    cdef unsigned int step
    cdef float* ring
    row_times_matrix(self.state, inputs, encoder.first, CONTENT_INPUTS, width)
    row_add(self.state, encoder.first + CONTENT_INPUTS * width, 1, width)
    for b in range(encoder.block_count):
        ring = self.history + b * KEPT_STEPS * width
        normalise(ring + self.steps % KEPT_STEPS * width, self.state, width)
        for i in range(TAPS):
            step = self.steps - (TAPS - 1 - i) * encoder.blocks[b].dilation
            memcpy(self.taps + i * width, ring + step % KEPT_STEPS * width, width * sizeof(float))
        layer_apply(&encoder.blocks[b].widen, self.hidden, self.taps)
        for i in range(encoder.hidden):
            self.hidden[i] = max(self.hidden[i], 0)
        layer_apply(&encoder.blocks[b].narrow, self.taps, self.hidden)
        row_add(self.state, self.taps, 1, width)
    normalise(self.state, self.state, width)
    self.steps += 1


cdef void content_tell(const Content* self, int head, float* outputs) noexcept nogil:
    layer_apply(&self.encoder.heads[head].layer, outputs, self.state)
