from libc.stdint cimport int64_t

from analysis.description cimport Levels
from analysis.profile cimport PROFILE_BANDS, PROFILE_POINTS, Profile
from base.arena cimport Arena
from base.reader cimport Reader
from kernels.layer cimport Layer

cdef enum:
    STEP_HOPS = 2
    CONTENT_INPUTS = PROFILE_POINTS + 2 + PROFILE_BANDS + 2
    SOUNDS = 96  # outputs that say which sound it is
    SHAPES = 32  # and after them, how it is articulated: mel-cepstra from 1 on
    CONTENT_OUTPUTS = SOUNDS + SHAPES
    MOST_BLOCKS = 16
    MOST_HEADS = 4
    MOST_LOOK = 8  # steps


cdef struct Residual:
    int dilation
    Layer widen, narrow


cdef struct Head:
    int look  # it tells of the step so many before the newest
    Layer layer


cdef struct Encoder:
    int width, hidden, block_count, head_count
    float* first  # (CONTENT_INPUTS + 1, width): weights, then biases
    Residual blocks[MOST_BLOCKS]
    Head heads[MOST_HEADS]  # by rising `look`, from 0


cdef struct Content:  # one stream's use of an encoder
    const Encoder* encoder
    int64_t steps
    Levels levels
    float* history  # each block's last inputs, as a ring
    float* state  # normalised, after a step
    float* taps
    float* hidden


cdef extern nogil:
    void encoder_read(Encoder* self, Reader* reader) noexcept
    void content_init(Content* self, Arena* arena, const Encoder* encoder) noexcept
    void content_reset(Content* self) noexcept
    float content_inputs(
        Levels* levels, const float* envelope, int points, float f0, bint tone,
        const Profile* profile, float* inputs,
    ) noexcept
    void content_step(Content* self, const float* inputs) noexcept
    void content_tell(const Content* self, int head, float* outputs) noexcept
